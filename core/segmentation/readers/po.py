"""Reading sentence pairs from gettext's PO files."""

import re
from collections.abc import Iterator
from pathlib import Path

import polib

from core.chinese import has_chinese
from core.errors import UserError
from core.formats.decoding import OnProgress
from core.formats.grids.grid import check_file_size
from core.i18n import _
from core.segmentation.readers.pairs import SentencePair, checked_pair, is_english
from core.segmentation.readers.text import naming, text_blocks
from core.segmentation.report import SkippedRow


def _invalid(path: Path, line: int) -> UserError:
    message = _("{name} is not valid PO at line {line}. Mend that line, or export it again.")
    return UserError(message.format(name=path.name, line=line))


def po_pairs(path: Path, on_progress: OnProgress) -> Iterator[SentencePair | SkippedRow]:
    """Yield a PO file's pairs, numbered by their first lines. Either language may be the source."""
    with naming(path):
        check_file_size(path.stat().st_size)
    text = "".join(text_blocks(path, on_progress))
    try:
        # The line break keeps polib from taking a short text for the name of a file.
        entries = polib.pofile(text + "\n", encoding="utf-8")
    except OSError as error:
        line = re.search(r"line (\d+)", str(error))
        raise _invalid(path, int(line[1]) if line else 1) from error
    # polib accepts a file that was cut off in mid-string, and silently drops its last character.
    *before, last = text.rstrip().split("\n")
    if not (last.endswith('"') or last.lstrip().startswith("#")):
        raise _invalid(path, len(before) + 1)
    for entry in entries:
        source, translation = (
            " ".join(each.split()) for each in (entry.msgid, entry.msgstr or entry.msgstr_plural.get(0, ""))
        )
        number = entry.linenum or 1
        if entry.obsolete or not source:
            continue
        if not translation:
            yield SkippedRow(path.name, number, _("The entry is not translated."))
        elif entry.fuzzy:
            yield SkippedRow(path.name, number, _("The translation is marked fuzzy."))
        elif has_chinese(source) and is_english(translation):
            yield checked_pair(path.name, number, source, translation)
        else:
            yield checked_pair(path.name, number, translation, source)
