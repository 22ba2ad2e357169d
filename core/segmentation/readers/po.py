"""gettext catalogues. polib would hold the whole file in memory, so entries are read one by one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import polib

from core.errors import UserError
from core.i18n import _
from core.segmentation.readers.pairs import Pair, checked_pair, is_english
from core.segmentation.readers.text import OnProgress, text_lines
from core.segmentation.report import SkippedRow
from core.segmentation.units import has_chinese
from core.terms import trim

_LINE = re.compile(r'(msgctxt|msgid|msgid_plural|msgstr(?:\[\d+\])?)?\s*"((?:[^"\\]|\\.)*+)"')


@dataclass
class _Entry:
    line: int = 0
    is_fuzzy: bool = False
    fields: dict[str, list[str]] = field(default_factory=dict)

    def text(self, *names: str) -> str:
        return " ".join("".join(piece for name in names for piece in self.fields.get(name, ())).split())


def po_pairs(path: Path, on_progress: OnProgress) -> Iterator[Pair | SkippedRow]:
    """Rows are the lines of the msgids. The source language may be either."""
    for entry in _entries(path, on_progress):
        source, translation = entry.text("msgid"), entry.text("msgstr", "msgstr[0]")
        if not source:
            continue  # The catalogue's header.
        if not translation:
            yield SkippedRow(path.name, entry.line, _("The entry is not translated."))
        elif entry.is_fuzzy:
            yield SkippedRow(path.name, entry.line, _("The translation is marked fuzzy."))
        elif has_chinese(source) and is_english(translation):
            yield checked_pair(path.name, entry.line, source, translation)
        else:
            yield checked_pair(path.name, entry.line, translation, source)


def _entries(path: Path, on_progress: OnProgress) -> Iterator[_Entry]:
    entry, name = _Entry(), ""
    for number, line in enumerate(map(trim, text_lines(path, on_progress)), 1):
        if line.startswith(("#", "msgctxt", "msgid")) and name.startswith("msgstr"):
            yield entry
            entry, name = _Entry(), ""
        if line.startswith("#~"):
            entry.is_fuzzy = False  # The flag belonged to this obsolete entry.
        elif line.startswith("#,"):
            entry.is_fuzzy |= "fuzzy" in line
        elif line and not line.startswith("#"):
            match = _LINE.fullmatch(line)
            if not match or match[1] in entry.fields or not (name := match[1] or name):
                raise UserError(
                    _("{name} is not valid PO at line {line}. Mend that line, or export it again.").format(
                        name=path.name, line=number
                    )
                )
            entry.fields.setdefault(name, []).append(polib.unescape(match[2]))
            if match[1] == "msgid":
                entry.line = number
    yield entry
