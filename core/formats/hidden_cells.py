"""Which columns and rows of a workbook's sheet are hidden."""

import io
import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from core.files import OLD_OFFICE, ZIP
from core.formats.grids.grid import MAX_COLUMNS, MAX_ROWS

_XLSX_TAG = re.compile(rb"<(?:\w+:)?(col|row)(\s[^>]*)?>")
_XLSX_HIDES = re.compile(rb"""\s(?:hidden=["'](?:1|true)|(?:width|ht)=["']0(?:\.0*)?["'])""").search
_XLSX_NUMBER = re.compile(rb"""\s(r|min|max)=["'](\d+)""")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class HiddenCells(NamedTuple):
    """A sheet's hidden columns, from 0, and rows, from 1. Rows that a filter hides are among them."""

    columns: list[int]
    rows: list[int]


def find_hidden_cells(data: bytes, sheet: str | None) -> HiddenCells:
    """Look in the bytes of an xlsx, xls or ods workbook that was read before. Other files hide nothing."""
    if sheet is None or not data.startswith((ZIP, OLD_OFFICE)):
        return HiddenCells([], [])
    if data.startswith(OLD_OFFICE):
        from core.formats.grids.xls import XlsWorkbook

        return HiddenCells(*XlsWorkbook(data).hidden_in(sheet))
    from core.formats.grids.packages import opened_package, sheet_parts

    with opened_package(data) as archive:
        if "content.xml" in archive.namelist():
            return _in_ods(archive.read("content.xml"), sheet)
        with archive.open(sheet_parts(archive)[sheet]) as xml:
            return _in_xlsx(xml)


def _in_xlsx(xml: IO[bytes]) -> HiddenCells:
    hidden = HiddenCells([], [])
    row = 0
    for tag, attributes in _columns_and_rows(xml):
        numbers = {name: int(value) for name, value in _XLSX_NUMBER.findall(attributes)}
        if tag == b"row":
            row = numbers.get(b"r", row + 1)
            if _XLSX_HIDES(attributes):
                hidden.rows.append(row)
        elif _XLSX_HIDES(attributes):
            hidden.columns.extend(range(numbers[b"min"] - 1, min(numbers[b"max"], MAX_COLUMNS)))
    return hidden


def _columns_and_rows(xml: IO[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Yield each tag's name and attributes. An XML parser would spend its time on the cells."""
    rest = b""
    while chunk := xml.read(1 << 20):
        whole, bracket, rest = (rest + chunk).rpartition(b">")
        yield from _XLSX_TAG.findall(whole + bracket)


def _in_ods(content: bytes, sheet: str) -> HiddenCells:
    from lxml import etree

    hidden = HiddenCells([], [])
    if b":visibility=" not in content and b":display=" not in content:
        return hidden
    column, row = 0, 1
    tags = (f"{_TABLE}table-column", f"{_TABLE}table-row")
    for _event, element in etree.iterparse(io.BytesIO(content), tag=tags, resolve_entities=False):
        if any(table.get(f"{_TABLE}name") == sheet for table in element.iterancestors(f"{_TABLE}table")):
            is_hidden = element.get(f"{_TABLE}visibility", "visible") != "visible" or any(
                group.get(f"{_TABLE}display") == "false" for group in element.iterancestors()
            )
            if element.tag == tags[0]:
                first, column = column, column + int(element.get(f"{_TABLE}number-columns-repeated", 1))
                hidden.columns.extend(range(first, min(column, MAX_COLUMNS)) if is_hidden else ())
            else:
                first, row = row, row + int(element.get(f"{_TABLE}number-rows-repeated", 1))
                # One empty row may stand for all the rest of the sheet.
                is_filled = element.find("*/*") is not None
                hidden.rows.extend(range(first, min(row, MAX_ROWS + 1)) if is_hidden and is_filled else ())
        element.clear()
    return hidden
