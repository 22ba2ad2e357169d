"""English-Chinese glossaries: any parallel format, typed lists, or CC-CEDICT's format."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from core.chinese import HAN
from core.errors import UserError
from core.formats.decoding import unwatched
from core.i18n import _
from core.segmentation.english import senses_of
from core.segmentation.readers.pair_table import SEPARATORS
from core.segmentation.readers.pairs import SentencePair, is_english
from core.segmentation.readers.parallel import file_pairs
from core.segmentation.readers.tables import SAMPLE_ROWS
from core.segmentation.readers.text import is_workbook, text_lines
from core.segmentation.readers.word_lists import chinese_words
from core.segmentation.report import SkippedRow
from core.terms import trim

_CEDICT_LINE = re.compile(r"(\S+) (\S+) \[\[?[^\]]*\]\]? /(.+)/")
_GAP = r"[\s:：=,，;；|→—-]+"
_ENGLISH_FIRST = re.compile(
    rf"(?P<english>[^{HAN}]*[^\W{HAN}][.)]?)(?:{_GAP})(?P<chinese>[^\s{HAN}]*[{HAN}].*)"
)
_CHINESE_FIRST = re.compile(rf"(?P<chinese>.*[{HAN}][)）]?)(?:{_GAP})?(?P<english>[^{HAN}]+)")
_MAX_TYPED_LENGTH = 300
_BETWEEN_PHRASES = re.compile("[;,/|；，、]")
_ASIDE = re.compile(r"[(（][^)）]*[)）]")


def read_glossary(path: Path) -> tuple[list[tuple[str, str]], list[SkippedRow]]:
    """Return a glossary's (English, Chinese) entries, and the rows that gave none."""
    entries, skipped = [], []
    for row in _rows(path):
        if isinstance(row, SkippedRow):
            skipped.append(row)
        else:
            phrases = filter(is_english, map(trim, _BETWEEN_PHRASES.split(_ASIDE.sub("", row.english))))
            entries += [(phrase, word) for phrase in phrases for word in chinese_words(row.chinese)]
    if not entries:
        raise UserError(
            _("{name} holds no glossary. Put an English term and its Chinese on each line.").format(
                name=path.name
            )
        )
    return entries, skipped


def _rows(path: Path) -> list[SentencePair | SkippedRow]:
    if is_workbook(path):
        return list(file_pairs(path, SEPARATORS, unwatched))
    if any(_CEDICT_LINE.fullmatch(trim(line)) for line in islice(text_lines(path), SAMPLE_ROWS)):
        return list(_typed_rows(path))
    rows = list(file_pairs(path, SEPARATORS, unwatched))
    if not rows:
        return list(_typed_rows(path))
    # A typed list often mixes separators, so skipped rows are tried again as typed lines.
    missed = {row.row for row in rows if isinstance(row, SkippedRow)}
    typed = {row.row: row for row in _typed_rows(path) if row.row in missed and isinstance(row, SentencePair)}
    return [typed.get(row.row, row) for row in rows]


def _typed_rows(path: Path) -> Iterator[SentencePair | SkippedRow]:
    for number, line in enumerate(map(trim, text_lines(path)), 1):
        if entry := _CEDICT_LINE.fullmatch(line):
            english = ";".join(senses_of(tuple(entry[3].split("/"))))
            yield SentencePair(path.name, number, f"{entry[1]} {entry[2]}", english)
        elif line and not line.startswith("#"):
            is_short = len(line) <= _MAX_TYPED_LENGTH and not line.startswith("<")
            match = is_short and (_ENGLISH_FIRST.fullmatch(line) or _CHINESE_FIRST.fullmatch(line))
            if match and is_english(match["english"]):
                yield SentencePair(path.name, number, match["chinese"], match["english"])
            else:
                yield SkippedRow(path.name, number, _("The row is not an English term with its Chinese."))
