"""One column of a sheet, such as a query log, with a count for each row if another column gives one."""

import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from core.chinese import HAN
from core.documents.document import Document, check_characters, search_key
from core.documents.readers.source import Columns, Source
from core.errors import UserError
from core.files import OLD_OFFICE, ZIP
from core.formats.decoding import Text
from core.formats.grids.catalogue import open_source, sheets_to_read
from core.formats.grids.delimited import SEPARATOR_HINT, delimited_grid
from core.formats.grids.grid import Grid, cell_text, check_size
from core.i18n import _

ENDINGS = (".xlsx", ".xls", ".ods", ".csv", ".tsv")
_ROWS_SURVEYED = 200
_MOST_ROWS_ABOVE = 5
_COUNT = re.compile(r"(\d{1,9}|\d{1,3}(?:,\d{3}){1,2})(?:\.0*)?").fullmatch
_COUNT_TITLE = re.compile(r"(?i)次数|频|数量|[索询问击]量|热度|计数|count|freq|hits|times|^(pv|n)$").search
_OTHER_NUMBER_TITLE = re.compile(r"(?i)号|码|年|日期|时间|龄|价|额|排名|id$|^no|year|date|rank").search
_LOG_LINE = re.compile(r"[^\t]+\t\d+\s*|\d+\t[^\t]+").fullmatch
_CHINESE = re.compile(f"[{HAN}]")


def read_sheet(source: Source) -> Document | None:
    lines: list[str] = []
    counts: list[int] = []
    length = 0
    if (grids := _grids(source)) is None:
        return None
    for grid in grids:
        if not (head := list(islice(_rows(grid), _ROWS_SURVEYED))):
            continue
        above = _rows_above_header(head)
        found = _likely_columns(head := head[above:])
        columns = found if source.columns.text is None else source.columns
        if max(columns.text or 0, columns.counts or 0) >= max(map(len, head)):
            raise UserError(_("The sheet has no such column."))
        has_header = found.counts is not None and not _COUNT(_cell(head[0], found.counts))
        for cells in islice(_rows(grid), above + has_header, None):
            if line := " ".join(_cell(cells, columns.text).split()):
                count = _COUNT(_cell(cells, columns.counts))
                lines.append(line)
                counts.append(max(int(count[1].replace(",", "")), 1) if count else 1)
                check_size(len(lines))
                check_characters(length := length + len(line))
    return Document(source.name, "\n".join(lines), tuple(counts) if max(counts, default=1) > 1 else ())


def first_row_and_columns(source: Source) -> tuple[list[str], Columns]:
    """For asking which columns to read. The row is empty if the file is no sheet."""
    for grid in _grids(source) or ():
        if head := list(islice(_rows(grid), _ROWS_SURVEYED)):
            head = head[_rows_above_header(head) :]
            return [_cell(head[0], at) for at in range(max(map(len, head)))], _likely_columns(head)
    return [], Columns()


def _grids(source: Source) -> Iterator[Grid] | None:
    if source.data.startswith((ZIP, OLD_OFFICE)):
        book = open_source(partial(io.BytesIO, source.data))
        assert not isinstance(book, Text)
        return map(book.grid, sheets_to_read(book))
    if not source.has_ending(".csv", ".tsv") and not (b"\t" in source.data and source.text.mostly(_LOG_LINE)):
        return None
    head = source.text.head
    hint = SEPARATOR_HINT.fullmatch(head[0] if head else "")
    separator = hint[1] if hint else max("\t,;", key=lambda mark: sum(mark in line for line in head))
    return iter([delimited_grid(source.text.lines, head, separator)])


def _rows(grid: Grid) -> Iterator[list[str]]:
    for row in grid.rows():
        cells = [cell_text(cell).strip() for cell in row.cells]
        if any(cells) and not row.aside and not row.spans:
            yield cells


def _cell(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def _rows_above_header(head: list[list[str]]) -> int:
    """Titles and remarks, where a later row names a column of counts."""
    for at, cells in enumerate(head[:_MOST_ROWS_ABOVE]):
        if any(map(_COUNT, cells)):
            break
        if sum(map(bool, cells)) > 1 and any(
            _COUNT_TITLE(search_key(cell)) for cell in cells if len(cell) < 12
        ):
            return at
    return 0


def _likely_columns(head: list[list[str]]) -> Columns:
    """The column with the most Chinese, and the column of whole numbers that is most plainly a count."""
    columns = [[_cell(cells, at) for cells in head] for at in range(max(map(len, head)))]
    sizes = [(len(_CHINESE.findall(text := "".join(set(each)))), len(text)) for each in columns]
    text_column = sizes.index(max(sizes))
    named, unnamed = [], []
    for at, (title, *cells) in enumerate(columns):
        numbers = [int(found[1].replace(",", "")) for cell in cells if (found := _COUNT(cell))]
        if at == text_column or 2 * len(numbers) <= len(cells):
            continue
        is_serial = len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        if _COUNT_TITLE(search_key(title)):
            named.append(at)
        elif not is_serial and not _OTHER_NUMBER_TITLE(search_key(title)):
            unnamed.append(at)
    return Columns(text_column, named[0] if named else unnamed[0] if len(unnamed) == 1 else None)
