"""Parallel text in any of its formats."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from pathlib import Path

from core.chinese import has_chinese
from core.errors import UserError
from core.formats.decoding import OnProgress, unwatched
from core.i18n import _, run_on
from core.segmentation.readers.pair_table import SEPARATORS, count_pairs, table_pairs
from core.segmentation.readers.pairs import SentencePair, checked_pair, with_lengths_checked
from core.segmentation.readers.po import po_pairs
from core.segmentation.readers.tables import SAMPLE_ROWS, open_tables
from core.segmentation.readers.text import is_workbook, text_blocks, text_lines
from core.segmentation.readers.tmx import tmx_pairs
from core.segmentation.recipe import ParallelCorpus
from core.segmentation.report import SkippedRow
from core.terms import trim

_TMX = re.compile(r"\s*(<[?!][^>]*>\s*)*<tmx", re.IGNORECASE)
_PO = re.compile(r'^\s*msgid\s*"', re.MULTILINE)


def read_parallel(
    corpus: ParallelCorpus, on_progress: OnProgress = unwatched
) -> Iterator[SentencePair | SkippedRow]:
    """Yield each sentence pair, and each skipped row. Raise UserError if there is no pair at all."""
    if corpus.other_side:
        rows = _aligned_pairs(corpus.path, corpus.other_side, on_progress)
    else:
        rows = file_pairs(corpus.path, SEPARATORS, on_progress)
    has_pair, first_skipped = False, None
    for row in rows:
        checked = with_lengths_checked(row) if isinstance(row, SentencePair) else row
        if isinstance(checked, SentencePair):
            has_pair = True
        else:
            first_skipped = first_skipped or checked
        yield checked
    if not has_pair:
        message = _(
            "{name} holds no Chinese sentence with its English. Give a table with a column for each, "
            "two aligned files, TMX or PO."
        ).format(name=corpus.path.name)
        raise UserError(run_on(message, first_skipped.describe()) if first_skipped else message)


def file_pairs(
    path: Path, separators: Sequence[str], on_progress: OnProgress
) -> Iterator[SentencePair | SkippedRow]:
    start = "" if is_workbook(path) else next(text_blocks(path), "")
    if path.suffix.lower() == ".tmx" or _TMX.match(start):
        yield from tmx_pairs(path, on_progress)
    elif path.suffix.lower() in (".po", ".pot") or _PO.search(start):
        yield from po_pairs(path, on_progress)
    else:
        for table in open_tables(path, count_pairs, separators):
            # Any text has a few lines with a comma between Chinese and English, so a third must.
            if table.separator in (None, "\t") or 3 * count_pairs(table.sample_cells) >= len(table.sample):
                yield from table_pairs(table, on_progress)


def _aligned_pairs(first: Path, second: Path, on_progress: OnProgress) -> Iterator[SentencePair | SkippedRow]:
    lengths = _length(first), _length(second)
    if lengths[0] != lengths[1]:
        raise UserError(
            _(
                "{first} has {first_lines:,} lines but {second} has {second_lines:,}. "
                "Each line must translate the same line of the other file."
            ).format(first=first.name, first_lines=lengths[0], second=second.name, second_lines=lengths[1])
        )
    chinese, english = sorted((first, second), key=_chinese_lines, reverse=True)
    lines = zip_longest(text_lines(chinese, on_progress), text_lines(english), fillvalue="")
    for number, (chinese_line, english_line) in enumerate(islice(lines, lengths[0]), 1):
        yield checked_pair(chinese.name, number, trim(chinese_line), trim(english_line))


def _length(path: Path) -> int:
    """Return a file's number of lines, without the blank ones at its end."""
    return max((number for number, line in enumerate(text_lines(path), 1) if trim(line)), default=0)


def _chinese_lines(path: Path) -> int:
    return sum(bool(has_chinese(line)) for line in islice(text_lines(path), SAMPLE_ROWS))
