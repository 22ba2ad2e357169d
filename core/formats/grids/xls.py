"""Excel's old xls workbooks. xlrd loads one sheet at a time, and only as far as each row is filled."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import xlrd

from core.errors import UserError
from core.formats.grids.grid import (
    Cell,
    Grid,
    GridRow,
    Merge,
    NoValue,
    check_size,
    locked_workbook,
    unreadable_workbook,
    whole_number,
    with_merges,
)

# The stream in which Office wraps a newer workbook that has a password.
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


class XlsWorkbook:
    def __init__(self, data: bytes) -> None:
        if _ENCRYPTED in data:
            raise locked_workbook()
        with _plain_errors():
            self._book = xlrd.open_workbook(
                file_contents=data,
                logfile=io.StringIO(),
                formatting_info=True,
                on_demand=True,
                ragged_rows=True,
            )
        # The public way to a sheet's visibility would load the sheet.
        hidden = self._book._sheet_visibility
        self.sheets = {name: not hidden[index] for index, name in enumerate(self._book.sheet_names())}

    def grid(self, sheet: str) -> Grid:
        with _plain_errors():
            found = self._book.sheet_by_name(sheet)
        self._book.unload_sheet(sheet)
        check_size(found.nrows, found.ncols)
        merges = [Merge(top + 1, left, bottom, right - 1) for top, bottom, left, right in found.merged_cells]

        def rows() -> Iterator[GridRow]:
            for index in range(found.nrows):
                yield GridRow(index + 1, [self._as_seen(cell) for cell in found.row(index)])

        return Grid(lambda: with_merges(rows(), merges), height=found.nrows)

    def hidden_in(self, sheet: str) -> tuple[list[int], list[int]]:
        """Return a sheet's hidden columns, counted from 0, and its hidden rows, counted from 1."""
        with _plain_errors():
            found = self._book.sheet_by_name(sheet)
        return (
            [at for at, column in found.colinfo_map.items() if column.hidden or not column.width],
            [at + 1 for at, row in found.rowinfo_map.items() if row.hidden],
        )

    def _as_seen(self, cell: xlrd.sheet.Cell) -> Cell:
        if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_900_000:
            moment = xlrd.xldate_as_datetime(cell.value, self._book.datemode)
            return moment.time() if cell.value < 1 else moment.date() if cell.value.is_integer() else moment
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return NoValue(xlrd.error_text_from_code.get(cell.value, "#N/A"))
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        return whole_number(cell.value) if isinstance(cell.value, float) else cell.value


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # xlrd fails on a damaged file with errors of every kind.
        raise (locked_workbook() if "encrypted" in str(error) else unreadable_workbook()) from error
