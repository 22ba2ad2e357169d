"""Bring the Chinese catalogue in line with the source: add new messages, and drop unused ones."""

from pathlib import Path

import polib
from babel.messages.extract import extract_from_dir

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = ROOT / "resources" / "translations" / "zh_CN.po"


def source_messages() -> list[str]:
    found = (
        message
        for package in ("core", "db", "cli", "gui")
        for _file, _line, message, _comments, _context in extract_from_dir(
            ROOT / package, keywords={"_": None}
        )
    )
    return list(dict.fromkeys(found))


def main() -> None:
    catalogue = polib.pofile(str(CATALOGUE), wrapwidth=0)
    known = {entry.msgid: entry.msgstr for entry in catalogue}
    catalogue[:] = [polib.POEntry(msgid=each, msgstr=known.get(each, "")) for each in source_messages()]
    catalogue.save(str(CATALOGUE))
    print(f"{len(catalogue.untranslated_entries())} messages to translate in {CATALOGUE.name}")


if __name__ == "__main__":
    main()
