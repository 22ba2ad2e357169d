"""Rows of cells from delimited text or a workbook. What the caller looks for picks the separator."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from core.chinese import folded
from core.errors import UserError
from core.formats.grid import MAX_FILE_BYTES, SEPARATOR_HINT, WORKBOOK_SIGNATURES, Grid, cell_text
from core.i18n import _
from core.segmentation.readers.text import OnProgress, first_bytes, naming, text_lines
from core.terms import trim

SAMPLE_ROWS = 1000
# A header stands among the first rows, under a title at most.
HEADER_ROWS = 20
_MAX_LINES_IN_ROW = 50
_MAX_QUOTED_LENGTH = csv.field_size_limit()

Cells = list[str]
Row = tuple[int, Cells]
# How many of these rows are of the kind that the caller wants.
Merit = Callable[[list[Cells]], int]


@dataclass(frozen=True)
class Table:
    name: str
    rows: Callable[[OnProgress], Iterator[Row]]
    # The first rows that are not blank.
    sample: list[Row]
    # None for a sheet of a workbook.
    separator: str | None = None

    @property
    def sample_cells(self) -> list[Cells]:
        return [cells for _number, cells in self.sample]


def is_workbook(path: Path) -> bool:
    return first_bytes(path, 4) in WORKBOOK_SIGNATURES


def open_tables(path: Path, merit: Merit, separators: Sequence[str]) -> list[Table]:
    """Every sheet with some merit, or the text cut at the best separator. The first wins a near tie."""
    if is_workbook(path):
        return [sheet for sheet in _sheets(path) if merit(sheet.sample_cells)]
    filled = ((number, line) for number, line in enumerate(text_lines(path), 1) if trim(line))
    last_sampled = max((number for number, _line in islice(filled, SAMPLE_ROWS)), default=0)
    lines = list(islice(text_lines(path), last_sampled))
    tables = [_delimited(path, lines, separator) for separator in separators]
    merits = [merit(table.sample_cells) for table in tables]
    if not max(merits):
        return []
    return [tables[0 if 2 * merits[0] > max(merits) else merits.index(max(merits))]]


def cell_at(cells: Cells, column: int) -> str:
    return cells[column] if column < len(cells) else ""


def is_named(pattern: re.Pattern[str], cell: str) -> bool:
    """Whether a cell is a column name, in any script or letter case, and with any punctuation."""
    return len(cell) < 40 and bool(pattern.fullmatch(re.sub(r"[\W_]", "", folded(cell))))


def _sample(rows: Iterable[Row]) -> list[Row]:
    return list(islice((row for row in rows if any(row[1])), SAMPLE_ROWS))


def _sheets(path: Path) -> Iterator[Table]:
    from core.formats.workbook_grid import Workbook

    def rows(grid: Grid, on_progress: OnProgress) -> Iterator[Row]:
        for number, cells, _problem in grid.rows():
            if number % 1000 == 0:
                on_progress(number / grid.height)
            yield number, [trim(cell_text(cell)) for cell in cells]

    with naming(path):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError(_("The workbook is too large. Save it as CSV, which can be of any size."))
        book = Workbook(path.read_bytes())
        for sheet in book.sheet_names:
            name = f"{path.name} [{sheet}]" if len(book.sheet_names) > 1 else path.name
            sheet_rows = partial(rows, book.grid(sheet))
            yield Table(name, sheet_rows, _sample(sheet_rows(lambda _share: None)))


def _delimited(path: Path, first_lines: list[str], separator: str) -> Table:
    splitter = _Splitter(separator)
    if separator == "\t":
        # Most tab-separated text is not quoted, and then a quotation mark belongs to its sentence.
        splitter.quoting = not any('"' in line and not splitter.may_be_quoted(line) for line in first_lines)
    return Table(
        path.name,
        lambda on_progress: splitter.rows(text_lines(path, on_progress)),
        _sample(splitter.rows(first_lines)),
        separator,
    )


class _Splitter:
    """Reads CSV quoting where it is well formed. A stray quotation mark never swallows the next rows."""

    def __init__(self, separator: str) -> None:
        self._separator = separator
        self.quoting = len(separator) == 1
        mark = re.escape(separator[0])
        opened = r' *"(?:[^"\t]|"")*+'
        cell = rf'(?:{opened}"|[^"{mark}\n]*+)'
        self._is_whole = re.compile(rf"(?:{cell}{mark})*+{cell}").fullmatch
        self._is_open = re.compile(rf"(?:{cell}{mark})*+{opened}").fullmatch

    def may_be_quoted(self, line: str) -> bool:
        """Whether the line could be a quoted row, or the start or the end of one."""
        return any(check(text) for check in (self._is_whole, self._is_open) for text in (line, '"' + line))

    def rows(self, lines: Iterable[str]) -> Iterator[Row]:
        numbered = enumerate(lines, 1)
        ahead: deque[tuple[int, str]] = deque()
        while first := ahead.popleft() if ahead else next(numbered, None):
            number, line = first
            cells = [] if number == 1 and SEPARATOR_HINT.fullmatch(line) else line.split(self._separator)
            if self.quoting and '"' in line:
                ahead.extend(islice(numbered, _MAX_LINES_IN_ROW - len(ahead)))
                cells = self._quoted_cells(line, ahead) or cells
            yield number, [trim(cell) for cell in cells]

    def _quoted_cells(self, text: str, ahead: deque[tuple[int, str]]) -> Cells | None:
        used = 0
        while used < len(ahead) and self._is_open(text):
            text += "\n" + ahead[used][1]
            used += 1
        if len(text) >= _MAX_QUOTED_LENGTH or not self._is_whole(text):
            return None
        for _line in range(used):
            ahead.popleft()
        return next(csv.reader([text], delimiter=self._separator, skipinitialspace=True))
