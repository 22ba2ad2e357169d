"""What every kind of file is first turned into: numbered rows of cells."""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from core.errors import UserError
from core.formats.export_columns import ANSWERS_FIELD, TERM_FIELD, own_column_titles
from core.i18n import _

MAX_ROWS = 2_000_000
MAX_CELLS = 20_000_000
MAX_COLUMNS = 500
MAX_FILE_BYTES = 256 << 20
MAX_UNPACKED_BYTES = 1 << 30

Cell = str | int | float | bool | datetime.date | datetime.time


class NoValue(str):
    """A spreadsheet error such as #N/A, or a formula that was saved without its result."""


class Guarded(str):
    """Text that stood behind an apostrophe in delimited text."""


class GridRow(NamedTuple):
    """A row of cells with its number in the file. Several entries on one line share its number."""

    number: int
    cells: list[Cell]
    # Why the row cannot be read.
    problem: str = ""
    # What the row is, if it is no part of the table, such as a code fence.
    aside: str = ""
    # The columns that its only cell is merged across, as titles and headings are.
    spans: range = range(0)


@dataclass(frozen=True)
class Grid:
    rows: Callable[[], Iterator[GridRow]]
    # In typed text a row can spill over its header, which means a stray separator.
    separator: str | None = None
    # Formats with named fields put those names in a row numbered 0.
    has_field_names: bool = False
    # The number of a sheet's last row.
    height: int = 0
    hidden_columns: Sequence[int] = ()


class Merge(NamedTuple):
    """A merged range. Rows count from 1, columns from 0, and both ends are included."""

    top: int
    left: int
    bottom: int
    right: int


class Workbook(Protocol):
    # By name, in the workbook's order: whether each sheet is visible.
    sheets: dict[str, bool]

    def grid(self, sheet: str) -> Grid: ...


def with_merges(rows: Iterable[GridRow], merges: Sequence[Merge]) -> Iterator[GridRow]:
    """Repeat the value of a cell that is merged downwards in each of its rows."""
    waiting = sorted(merges, reverse=True)
    running: list[tuple[Merge, Cell]] = []
    for row in rows:
        running = [each for each in running if each[0].bottom >= row.number]
        if any(cell != "" for cell in row.cells):
            for merge, cell in running:
                row.cells.extend([""] * (merge.left + 1 - len(row.cells)))
                row.cells[merge.left] = cell
        while waiting and waiting[-1].top <= row.number:
            merge = waiting.pop()
            if merge.top == row.number and merge.left < len(row.cells) and row.cells[merge.left] != "":
                running.append((merge, row.cells[merge.left]))
                if merge.right > merge.left and sum(cell != "" for cell in row.cells) == 1:
                    row = row._replace(spans=range(merge.left, merge.right + 1))
        yield row


def one_cell_a_row(grid: Grid) -> Grid:
    def rows() -> Iterator[GridRow]:
        for row in grid.rows():
            yield from (row._replace(cells=[cell]) for cell in row.cells)

    return replace(grid, rows=rows)


def users_field(name: str) -> str:
    """Return the field for a user's own column in an export, unlike the names of the export's fields."""
    return name + "_" * (name in {TERM_FIELD, ANSWERS_FIELD, "split", "conflict", *own_column_titles()})


def whole_number(number: float) -> int | float:
    """Drop the fraction of a whole number, since workbooks store 985 as 985.0."""
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def cell_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else str(cell)


def check_size(rows: int, columns: int = 1) -> None:
    if rows > MAX_ROWS:
        raise UserError(_("The file has more than {limit:,} rows. Split it up.").format(limit=MAX_ROWS))
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise UserError(
            _(
                "The table is over {columns} columns or {cells:,} cells. "
                "Delete stray cells far from the terms, or split it up."
            ).format(columns=MAX_COLUMNS, cells=MAX_CELLS)
        )


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UserError(
            _("The file is larger than {limit} MB. Split it up.").format(limit=MAX_FILE_BYTES >> 20)
        )


def unreadable_workbook() -> UserError:
    return UserError(
        _("This is not a readable workbook. Open it in a spreadsheet program and save it as xlsx.")
    )


def locked_workbook() -> UserError:
    return UserError(_("The workbook has a password. Save a copy without one."))


_FORMULA = re.compile(r"['\s]*[=+\-@]")
_NUMBER = re.compile(r"[+-]\d+(\.\d+)?")


def guard_formula(text: str) -> str:
    """Put an apostrophe before a CSV cell such as =1+1, which a spreadsheet would otherwise run."""
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguard_formula(text: str) -> str:
    return Guarded(text[1:]) if text.startswith("'") and guard_formula(text[1:]) == text else text
