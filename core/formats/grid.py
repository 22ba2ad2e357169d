"""What every kind of file is first turned into: numbered rows of cells."""

import datetime
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from core.errors import UserError
from core.i18n import _

MAX_ROWS = 2_000_000
MAX_CELLS = 20_000_000
MAX_COLUMNS = 500
MAX_FILE_BYTES = 256 << 20
MAX_UNPACKED_BYTES = 1 << 30
SAMPLE_ROWS = 300
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Excel's way for the first line to name the separator.
SEPARATOR_HINT = re.compile(r"sep=(.)", re.IGNORECASE)

Cell = str | int | float | bool | datetime.date | datetime.time


class GridRow(NamedTuple):
    number: int
    cells: list[Cell]
    problem: str = ""


@dataclass(frozen=True)
class Grid:
    rows: Callable[[], Iterator[GridRow]]
    height: int
    # In typed text a row can spill over its header, which means a stray separator.
    separator: str | None = None
    # Formats with named fields put those names in a row numbered 0.
    has_field_names: bool = False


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


_FORMULA = re.compile(r"['\s]*[=+\-@]")
_NUMBER = re.compile(r"[+-]\d+(\.\d+)?")


def guard_formula(text: str) -> str:
    """Spreadsheets run a CSV cell such as =1+1 unless an apostrophe stands before it."""
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and guard_formula(text[1:]) == text else text
