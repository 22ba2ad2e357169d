"""Segmented text: one sentence a line, a column of a table, word/POS tokens, or CoNLL-U."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

from core.chinese import HAN, has_chinese
from core.errors import UserError
from core.formats import pku
from core.formats.decoding import OnProgress, unwatched
from core.formats.ranking import likeliest
from core.i18n import _
from core.segmentation.readers.tables import (
    HEADER_ROWS,
    SAMPLE_ROWS,
    Cells,
    SampledGrid,
    cell_at,
    is_named,
    open_tables,
)
from core.segmentation.readers.text import is_workbook, text_lines
from core.terms import trim

# In segmented text a comma stands between spaces, so one that touches a word divides cells.
_CELL_SEPARATORS = {"\t": re.compile("\t")} | {
    mark: re.compile(rf"[^\s\d]{mark}|{mark}[^\s\d]") for mark in ",;|"
}
_CONLLU_WORD = re.compile(r"\d+\t([^\t]+)(?:\t[^\t]*){8}")
_TAGGED = re.compile(r"\[?(.+)[/_][A-Za-z]+\d?(?:\][a-z]+)?")
_SPACED = re.compile(rf"[{HAN}]\S*\s+\S*[{HAN}]")
_CHINESE_CHARACTER = re.compile(f"[{HAN}]")
# Chinese words average under two characters, and clauses far more.
_MAX_MEAN_WORD_LENGTH = 4.5


def read_segmented(path: Path, on_progress: OnProgress = unwatched) -> Iterator[list[str]]:
    """Return the words of each sentence. Raise UserError if the file is not segmented Chinese."""
    sentences = filter(None, _sentences(path, on_progress))
    sample = list(islice(sentences, SAMPLE_ROWS))
    lengths = [
        len(_CHINESE_CHARACTER.findall(word)) for words in sample for word in words if has_chinese(word)
    ]
    is_cut = 5 * sum(len(list(filter(has_chinese, words))) > 1 for words in sample) > len(sample)
    if not is_cut or sum(lengths) > _MAX_MEAN_WORD_LENGTH * len(lengths):
        raise UserError(
            _(
                "{name} is not segmented Chinese. Put one sentence on a line, with spaces between words."
            ).format(name=path.name)
        )
    return chain(sample, sentences)


def _sentences(path: Path, on_progress: OnProgress) -> Iterator[list[str]]:
    lines = [] if is_workbook(path) else list(filter(trim, islice(text_lines(path), SAMPLE_ROWS)))
    if _mostly(_CONLLU_WORD.fullmatch, [line for line in lines if not line.startswith("#")]):
        return _conllu_sentences(path, on_progress)
    if _mostly(pku.parse_line, lines):
        parsed = map(pku.parse_line, map(trim, text_lines(path, on_progress)))
        return ([word.text for word in row[1]] for row in parsed if row)
    separators = [mark for mark, divides in _CELL_SEPARATORS.items() if _mostly(divides.search, lines)]
    if not lines or separators:
        tables = open_tables(path, lambda rows: _spaced_column(rows)[0], separators or "\t")
        if tables or not lines:
            return (words for table in tables for words in _table_sentences(table, on_progress))
    split = _splitter(lines)
    return map(split, text_lines(path, on_progress))


def _mostly(fits: Callable[[str], object], texts: list[str]) -> bool:
    return 2 * sum(bool(fits(text)) for text in texts) > len(texts)


def _splitter(sample: list[str]) -> Callable[[str], list[str]]:
    if _mostly(_TAGGED.fullmatch, [token for line in sample for token in line.split() if has_chinese(token)]):
        return lambda line: [
            tagged[1] if (tagged := _TAGGED.fullmatch(each)) else each for each in line.split()
        ]
    for mark in "/|／":
        marks = sum(line.count(mark) for line in sample)
        if marks and 3 * marks > sum(len(line.split()) for line in sample):
            return lambda line: line.replace(mark, " ").split()
    return lambda line: trim(line).split()


def _spaced_column(rows: list[Cells]) -> tuple[int, int]:
    """Return how strongly the rows look like spaced Chinese, and the first column that is well spaced."""
    width = min(max(map(len, rows), default=0), 50)
    gaps = [sum(len(_SPACED.findall(cell_at(cells, column))) for cells in rows) for column in range(width)]
    column = min(likeliest(range(width), lambda at: [(4, gaps[at] / (max(gaps) or 1))]), default=0)
    is_table = any(len(cells) > 1 for cells in rows)
    return sum(bool(_SPACED.search(cell_at(cells, column))) for cells in rows) * (1 + 2 * is_table), column


def _table_sentences(table: SampledGrid, on_progress: OnProgress) -> Iterator[list[str]]:
    column = _spaced_column(table.sample_cells)[1]
    start = 0
    for number, cells in table.sample[:HEADER_ROWS]:
        if _SPACED.search(cell_at(cells, column)):
            break
        if is_named(cell_at(cells, column), "segmented") or not has_chinese(cell_at(cells, column)):
            start = number
    split = _splitter([cell_at(cells, column) for cells in table.sample_cells])
    return (split(cell_at(cells, column)) for number, cells in table.rows(on_progress) if number > start)


def _conllu_sentences(path: Path, on_progress: OnProgress) -> Iterator[list[str]]:
    words: list[str] = []
    for line in text_lines(path, on_progress):
        if match := _CONLLU_WORD.fullmatch(line):
            words += match[1].split()
        elif not trim(line):
            yield words
            words = []
    yield words
