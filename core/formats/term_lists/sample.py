"""The rows by which a grid's readings are judged."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from core.formats.grids.grid import Grid, GridRow, cell_text, check_size
from core.formats.headers import Heading, Role, heading, is_plain_header
from core.formats.term_lists.cues import is_total, kind_of_aside
from core.terms import trim

SAMPLE_ROWS = 200
HEADER_WITHIN = 30


class SampleRow(NamedTuple):
    """A row that is not blank, trimmed and padded to the table's width."""

    number: int
    cells: list[str]
    filled: list[str]
    # How many cells it had before padding.
    length: int
    spans: range


def sample_rows(grid: Grid, kept_row: int = 0) -> list[SampleRow]:
    """Return the first rows, without comments and remarks, and any fuller rows after them.

    `kept_row` is the number of a row that the user chose as the header.
    """
    remaining = (row for row in grid.rows() if not (row.problem or row.aside))
    rows = list(islice((row for row in map(_trimmed, remaining) if row.filled), SAMPLE_ROWS + kept_row))
    if rows and not any(is_plain_header(row.cells) for row in rows[:HEADER_WITHIN]):
        # With no header to say so, answers that start far down must still be found.
        usual = max(len(row.filled) for row in rows[len(rows) // 2 :])
        fuller = (row for row in remaining if len(row.cells) - row.cells.count("") > usual)
        rows += (row for row in map(_trimmed, islice(fuller, SAMPLE_ROWS)) if row.filled)
    rows = [
        row
        for row in rows
        if row.number == kept_row
        or grid.has_field_names
        or not kind_of_aside(row.filled[0], len(row.filled) == 1)
    ] or rows[:1]
    width = max((row.length for row in rows), default=0)
    check_size(0, width)
    return [row._replace(cells=row.cells + [""] * (width - row.length)) for row in rows]


def _trimmed(row: GridRow) -> SampleRow:
    cells = [trim(cell_text(cell)) for cell in row.cells]
    return SampleRow(row.number, cells, list(filter(None, cells)), len(cells), row.spans)


@dataclass(frozen=True, eq=False)
class Frame:
    """A sample, divided into titles, a header and a body."""

    grid: Grid
    rows: list[SampleRow]
    # The number of the last row that is a title or the header; 0 if there is none.
    last_row: int = 0
    # For a reading in which every cell is a term: the rows before they were taken apart.
    side_by_side: list[SampleRow] | None = None

    @cached_property
    def top(self) -> int:
        """How many of the rows are titles or the header. Field names stand in row 0."""
        return sum(row.number <= self.last_row for row in self.rows)

    @cached_property
    def header(self) -> SampleRow | None:
        """The last row of the top, unless that is a lone cell which names no column."""
        row = next((row for row in self.rows if row.number == self.last_row), None)
        is_header = row and (len(row.filled) > 1 or heading(row.filled[0]).names_either or not row.number)
        return row if is_header else None

    @cached_property
    def titles(self) -> list[SampleRow]:
        return self.rows[: self.top - bool(self.header)]

    @cached_property
    def names(self) -> list[str]:
        return self.header.cells if self.header else [""] * len(self.rows[0].cells)

    @cached_property
    def headings(self) -> list[Heading]:
        return list(map(heading, self.names))

    @cached_property
    def roles(self) -> list[Role]:
        """The roles of the headings that are known."""
        return [each.role for each in self.headings if each.role is not Role.UNKNOWN]

    @cached_property
    def body(self) -> list[SampleRow]:
        return [
            row for row in self.rows[self.top :] if row.cells != self.names and not is_total(row.filled[0])
        ]

    @cached_property
    def columns(self) -> list[list[str]]:
        """The body's cells that are not empty, by column."""
        return [[row.cells[at] for row in self.body if row.cells[at]] for at in range(len(self.names))]
