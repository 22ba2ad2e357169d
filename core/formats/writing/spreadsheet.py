"""Writing rows of cells as xlsx, CSV or TSV. Text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from core.files import replacing
from core.formats.grids.grid import Cell, cell_text, guard_formula
from core.formats.writing.xlsx import Changed as Changed
from core.formats.writing.xlsx import write_xlsx

SHEET_FORMATS = ("xlsx", "csv", "tsv")


class Verbatim(str):
    """A cell of the user's own delimited text, which goes back as it came even if it looks like a formula."""


def write_cells(
    path: Path, kind: str, rows: Iterable[Sequence[Cell]], header_index: int = 0, title: str | None = None
) -> None:
    """Write rows in the format `kind`, which is one of SHEET_FORMATS."""
    if kind == "xlsx":
        write_xlsx(path, rows, header_index, title)
    else:
        _write_delimited(path, rows, "\t" if kind == "tsv" else ",")


def write_sheet(path: Path, kind: str, rows: Iterable[Sequence[Cell]]) -> None:
    with replacing(path) as temporary:
        write_cells(temporary, kind, rows)


def _write_delimited(path: Path, rows: Iterable[Sequence[Cell]], separator: str) -> None:
    # Without the byte-order mark, Excel on Chinese Windows reads UTF-8 as GBK.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerows(
            [cell if cell == "" or type(cell) is Verbatim else guard_formula(cell_text(cell)) for cell in row]
            for row in rows
        )


def clipboard_text(rows: Iterable[Sequence[str]]) -> str:
    """Return rows as the text that spreadsheets expect when cells are pasted."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(guard_formula, row) for row in rows)
    return text.getvalue()
