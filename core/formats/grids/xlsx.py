"""Excel's xlsx workbooks."""

import datetime
import html
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import IO, Any

from lxml import etree
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from core.formats.grids.grid import (
    Cell,
    Grid,
    GridRow,
    Merge,
    NoValue,
    check_size,
    unreadable_workbook,
    whole_number,
    with_merges,
)
from core.formats.grids.packages import WORKBOOK_PART, opened_package, read_xml, sheet_parts

_FILLED = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d+)["'][^>/]*>""")
_ROW = re.compile(rb"""row r=["'](\d+)["'][^>/]*><(?:\w+:)?c(?! r=)""")
_MERGE = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)""")
# A result of type "str" may rightly be empty.
_FORMULA_WITHOUT_VALUE = re.compile(
    rb"""<c r="([A-Z]{1,3})(\d+)"(?![^>]*t="str")[^>]*><f\b[^>]*?(?:/>|>([^<]*)</f>)(?:<v ?/>|<v></v>)?</c>"""
)


class XlsxWorkbook:
    def __init__(self, data: bytes) -> None:
        self.data = data
        with opened_package(data) as archive:
            self._parts = sheet_parts(archive)
            readable = _without_partless_sheets(archive, self._parts) or data
        try:
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(readable))
        except CalamineError as error:
            raise unreadable_workbook() from error
        self.sheets = {
            sheet.name: sheet.visible == SheetVisibleEnum.Visible
            for sheet in self._book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }

    def grid(self, sheet: str) -> Grid:
        with opened_package(self.data) as archive, archive.open(self._parts[sheet]) as xml:
            merges, formulas = _survey(xml)
        try:
            found = self._book.get_sheet_by_name(sheet, load_merged_cells=False)
        except CalamineError as error:
            raise unreadable_workbook() from error
        # The library leaves out empty columns on the left, but not empty rows above.
        margin: list[Cell] = [""] * (found.start[1] if found.start else 0)

        def rows() -> Iterator[GridRow]:
            values: Iterator[list[Any]] = found.iter_rows(preserve_errors=True) if found.start else iter(())
            for number, listed in enumerate(values, 1):
                cells = margin + [cell if type(cell) is str else _as_seen(cell) for cell in listed]
                for column, formula in formulas.get(number, ()):
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = formula
                yield GridRow(number, cells)

        return Grid(
            (lambda: with_merges(rows(), merges)) if merges else rows,
            height=found.end[0] + 1 if found.end else 0,
        )


def _without_partless_sheets(archive: zipfile.ZipFile, parts: dict[str, str]) -> bytes | None:
    """Return a copy without the sheets that old macro modules leave, which the library refuses.

    None if none do.
    """
    book = read_xml(archive, WORKBOOK_PART)
    if not (partless := [each for each in book.iterfind("*/{*}sheet") if each.get("name") not in parts]):
        return None
    for sheet in partless:
        next(sheet.iterancestors()).remove(sheet)
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as copy:
        for name in archive.namelist():
            copy.writestr(name, etree.tostring(book) if name == WORKBOOK_PART else archive.read(name))
    return saved.getvalue()


def _as_seen(cell: Any) -> Cell:
    if isinstance(cell, float):
        return whole_number(cell)
    if isinstance(cell, CellError):
        return NoValue(cell.value)
    return str(cell) if isinstance(cell, datetime.timedelta) else cell


def _survey(xml: IO[bytes]) -> tuple[list[Merge], dict[int, list[tuple[int, NoValue]]]]:
    """Return the merged ranges, and by row the formulas with no value, which the library reads as empty.

    The size is checked here, since the library allocates the whole rectangle up to the farthest cell.
    """
    merges, formulas = set(), defaultdict(list)
    height = width = 0
    tail = b""
    while chunk := xml.read(1 << 20):
        chunk, tail = tail + chunk, chunk[-10_000:]
        if cells := _FILLED.findall(chunk):
            letters, numbers = map(set, zip(*cells, strict=True))
            height, width = max(height, *map(int, numbers)), max(width, *map(column_index, letters))
        height = max([height, *map(int, _ROW.findall(chunk))])
        check_size(height, width + 1)
        merges |= {
            Merge(int(top), column_index(left), int(bottom), column_index(right))
            for left, top, right, bottom in _MERGE.findall(chunk)
        }
        for column, number, formula in _FORMULA_WITHOUT_VALUE.findall(chunk) if b"<f" in chunk else ():
            formulas[int(number)].append(
                (column_index(column), NoValue("=" + html.unescape(formula.decode())))
            )
    return list(merges), formulas


def column_index(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1
