"""Grids from xlsx, xls and ods workbooks."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetVisibleEnum

from core.errors import UserError
from core.formats.grid import MAX_UNPACKED_BYTES, Cell, Grid, GridRow, check_size
from core.i18n import _

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d+)"[^>/]*>')


class Workbook:
    def __init__(self, data: bytes) -> None:
        with _plain_errors():
            if data.startswith(b"PK"):
                _check_extent(data)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = sorted(
            self._book.sheets_metadata, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible
        )
        self.sheet_names = [sheet.name for sheet in sheets]

    def grid(self, name: str) -> Grid:
        if name not in self.sheet_names:
            raise UserError(
                _("There is no sheet “{name}”. The sheets are: {sheets}").format(
                    name=name, sheets=", ".join(self.sheet_names)
                )
            )
        with _plain_errors():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is None or sheet.end is None:
            return Grid(lambda: iter(()), 0)
        check_size(sheet.end[0], sheet.end[1] + 1)
        # The library leaves out empty columns on the left, but not empty rows above.
        margin: list[Cell] = [""] * sheet.start[1]

        def rows() -> Iterator[GridRow]:
            found: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
            for number, cells in enumerate(found, 1):
                yield GridRow(number, margin + [_as_seen(cell) for cell in cells])

        return Grid(rows, sheet.end[0] + 1)


def _as_seen(cell: Any) -> Cell:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    if isinstance(cell, CellError):
        return cell.value
    return str(cell) if isinstance(cell, datetime.timedelta) else cell


def _check_extent(data: bytes) -> None:
    """The library allocates a sheet's whole rectangle, so one far-off cell could exhaust memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UserError(
                _("The workbook unpacks to more than {limit} MB. Split it up, or save it as CSV.").format(
                    limit=MAX_UNPACKED_BYTES >> 20
                )
            )
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                height = width = 0
                tail = b""
                with archive.open(name) as sheet:
                    while chunk := sheet.read(1 << 20):
                        if cells := _FILLED_CELL.findall(tail + chunk):
                            height = max(height, int(cells[-1][1]))
                            width = max(width, *map(_column_number, {letters for letters, _row in cells}))
                            check_size(height, width)
                        tail = chunk[-200:]


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except PasswordError as error:
        raise UserError(_("The workbook has a password. Save a copy without one.")) from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise UserError(
            _("This is not a readable workbook. Open it in a spreadsheet program and save it as xlsx.")
        ) from error
