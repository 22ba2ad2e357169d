"""Finding the tables in a segmenter's input file. The caller's `Merit` chooses sheets and separator."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from core.errors import UserError
from core.formats.decoding import OnProgress, Text
from core.formats.grids.catalogue import sheets_to_read, structured_grid
from core.formats.grids.delimited import delimited_grid
from core.formats.grids.grid import Grid, Workbook, cell_text
from core.formats.ranking import likeliest
from core.formats.vocabulary import is_word, letters
from core.segmentation.readers.text import naming, open_file
from core.terms import trim

SAMPLE_ROWS = 1000
# A header stands among the first rows, under a title at most.
HEADER_ROWS = 20

Cells = list[str]
Row = tuple[int, Cells]
# How many of these rows are of the kind that the caller wants.
Merit = Callable[[list[Cells]], int]


@dataclass(frozen=True)
class SampledGrid:
    name: str
    rows: Callable[[OnProgress], Iterator[Row]]
    # The first rows that are not blank.
    sample: list[Row]
    # None unless it is delimited text.
    separator: str | None = None

    @property
    def sample_cells(self) -> list[Cells]:
        return [cells for _number, cells in self.sample]


def open_tables(path: Path, merit: Merit, separators: Sequence[str]) -> list[SampledGrid]:
    """Return every visible sheet with some merit, or the text cut at the likeliest separator."""
    source = open_file(path)
    with naming(path):
        if not isinstance(source, Text):
            return [sheet for sheet in _sheets(path, source) if merit(sheet.sample_cells)]
        grid = structured_grid(source, path.name)
        tables = (
            [_whole(path, path.name, grid)]
            if grid
            else [_delimited(path, source, each) for each in separators]
        )
    merits = [merit(table.sample_cells) for table in tables]
    if not (most := max(merits)):
        return []
    # The first separator is the expected one, and needs only half the merit.
    return [tables[likeliest(range(len(tables)), lambda at: [(10, merits[at] / most), (4.9, at == 0)])[0]]]


def cell_at(cells: Cells, column: int) -> str:
    return cells[column] if column < len(cells) else ""


def is_named(cell: str, kind: str) -> bool:
    """Say whether a cell is a heading of this kind, whatever its script, letter case and punctuation."""
    return is_word(letters(cell), kind)


def _rows(grid: Grid) -> Iterator[Row]:
    return (
        (row.number, [trim(cell_text(cell)) for cell in row.cells]) for row in grid.rows() if not row.aside
    )


def _sample(grid: Grid) -> list[Row]:
    return list(islice((row for row in _rows(grid) if any(row[1])), SAMPLE_ROWS))


def _sheets(path: Path, book: Workbook) -> list[SampledGrid]:
    """Return the sheets that can be read. One past the limits is an error only if no other has rows."""
    found, refusal = [], None
    for sheet in sheets_to_read(book):
        try:
            found.append(
                _whole(
                    path, f"{path.name} [{sheet}]" if len(book.sheets) > 1 else path.name, book.grid(sheet)
                )
            )
        except UserError as error:
            refusal = error
    if refusal and not any(each.sample for each in found):
        raise refusal
    return found


def _whole(path: Path, name: str, grid: Grid) -> SampledGrid:
    def rows(on_progress: OnProgress) -> Iterator[Row]:
        with naming(path):
            for number, cells in _rows(grid):
                if number % 1000 == 0:
                    on_progress(number / max(grid.height, number + 1))
                yield number, cells

    return SampledGrid(name, rows, _sample(grid))


def _delimited(path: Path, text: Text, separator: str) -> SampledGrid:
    def rows(on_progress: OnProgress) -> Iterator[Row]:
        with naming(path):
            yield from _rows(delimited_grid(partial(text.lines, on_progress), text.head, separator))

    return SampledGrid(
        path.name, rows, _sample(delimited_grid(lambda: text.head, text.head, separator)), separator
    )
