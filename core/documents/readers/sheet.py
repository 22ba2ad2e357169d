"""One column of a sheet, such as a query log, with a count for each row if another column gives one."""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from core.chinese import HAN
from core.documents.document import Document, check_characters
from core.documents.readers.source import Columns, SourceFile
from core.errors import UserError
from core.files import OLD_OFFICE, ZIP
from core.formats.decoding import Text
from core.formats.grids.catalogue import open_source, sheets_to_read
from core.formats.grids.delimited import SEPARATOR_HINT, delimited_grid
from core.formats.grids.grid import Grid, cell_text, check_size
from core.formats.hidden_cells import HiddenCells, find_hidden_cells
from core.formats.ranking import Clue, likeliest, score, share
from core.formats.vocabulary import has_word
from core.i18n import _

ENDINGS = (".xlsx", ".xls", ".ods", ".csv", ".tsv")
_ROWS_SURVEYED = 200
_MOST_ROWS_ABOVE = 5
_COUNT = re.compile(r"(\d{1,9}|\d{1,3}(?:,\d{3}){1,2})(?:\.0*)?").fullmatch
_LOG_LINE = re.compile(r"[^\t]+\t\d+\s*|\d+\t[^\t]+").fullmatch
_CHINESE = re.compile(f"[{HAN}]")


class _Reading(NamedTuple):
    # How many of the rows are titles or the header.
    top: int
    columns: Columns


def read_sheet(source: SourceFile) -> Document | None:
    lines: list[str] = []
    counts: list[int] = []
    length = 0
    if (sheets := _sheets(source)) is None:
        return None
    for rows in sheets:
        if not (head := list(islice(rows(), _ROWS_SURVEYED))):
            continue
        top, columns = _likeliest_reading(head)
        columns = columns if source.columns.text is None else source.columns
        if max(columns.text or 0, columns.counts or 0) >= max(map(len, head)):
            raise UserError(_("The sheet has no such column."))
        for cells in islice(rows(), top, None):
            if line := " ".join(_cell(cells, columns.text).split()):
                count = _COUNT(_cell(cells, columns.counts))
                lines.append(line)
                counts.append(max(int(count[1].replace(",", "")), 1) if count else 1)
                check_size(len(lines))
                check_characters(length := length + len(line))
    return Document(source.name, "\n".join(lines), tuple(counts) if max(counts, default=1) > 1 else ())


def first_row_and_columns(source: SourceFile) -> tuple[list[str], Columns]:
    """Return a sheet's first row and likeliest columns. The row is empty if the file is no sheet."""
    for rows in _sheets(source) or ():
        if head := list(islice(rows(), _ROWS_SURVEYED)):
            top, columns = _likeliest_reading(head)
            return [_cell(head[max(top - 1, 0)], at) for at in range(max(map(len, head)))], columns
    return [], Columns()


def _sheets(source: SourceFile) -> Iterator[Callable[[], Iterator[list[str]]]] | None:
    """Return a function for each sheet that gives its rows, or None if the file is no spreadsheet."""
    if source.data.startswith((ZIP, OLD_OFFICE)):
        book = open_source(partial(io.BytesIO, source.data))
        assert not isinstance(book, Text)
        return (
            partial(_rows, book.grid(name), find_hidden_cells(source.data, name), source.columns)
            for name in sheets_to_read(book)
        )
    if not source.has_ending(".csv", ".tsv") and not (b"\t" in source.data and source.text.mostly(_LOG_LINE)):
        return None
    head = source.text.head
    hint = SEPARATOR_HINT.fullmatch(head[0] if head else "")
    separator = (
        hint[1] if hint else likeliest("\t,;", lambda mark: [(1, share(mark in line for line in head))])[0]
    )
    return iter(
        [
            partial(
                _rows, delimited_grid(source.text.lines, head, separator), HiddenCells([], []), source.columns
            )
        ]
    )


def _rows(grid: Grid, hidden: HiddenCells, chosen: Columns) -> Iterator[list[str]]:
    """Yield the visible cells. A hidden column is read only if the user chose it."""
    hidden_rows, hidden_columns = set(hidden.rows), set(hidden.columns) - {chosen.text, chosen.counts}
    for row in grid.rows():
        cells = ["" if at in hidden_columns else cell_text(cell).strip() for at, cell in enumerate(row.cells)]
        # A merged cell that opens the sheet is its title.
        is_title = row.spans and row.number == 1
        if any(cells) and not (row.aside or is_title or row.number in hidden_rows):
            yield cells


def _cell(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def _likeliest_reading(head: list[list[str]]) -> _Reading:
    """Return the column with the most Chinese, and the column of counts with its header, if there is one."""
    columns = [[_cell(cells, at) for cells in head] for at in range(max(map(len, head)))]
    texts = ["".join(set(cells)) for cells in columns]
    text = likeliest(
        range(len(texts)), lambda at: [(1, len(_CHINESE.findall(texts[at]))), (1e-6, len(texts[at]))]
    )[0]
    readings = [_Reading(0, Columns(text))]
    for at, cells in enumerate(columns):
        # A column's numbers start under its heading.
        top = next((row for row, cell in enumerate(cells[: _MOST_ROWS_ABOVE + 1]) if _COUNT(cell)), None)
        if at != text and top is not None and share(bool(_COUNT(cell)) for cell in cells[top:]) > 0.5:
            readings.append(_Reading(top if top and cells[top - 1] else 0, Columns(text, at)))

    def clues(reading: _Reading) -> Iterator[Clue]:
        if reading.columns.counts is None:
            return
        cells = columns[reading.columns.counts]
        name = cells[reading.top - 1] if reading.top else ""
        numbers = [int(found[1].replace(",", "")) for cell in cells if (found := _COUNT(cell))]
        yield 3, True
        yield 12, has_word(name, "count")
        yield -5, has_word(name, "other_number")
        yield -5, len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))

    best, *close = likeliest(readings, clues)
    # Of two columns of numbers that nothing tells apart, neither is taken.
    return readings[0] if close and score(clues(best)) < 10 else best
