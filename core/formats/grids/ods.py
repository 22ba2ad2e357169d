"""OpenDocument spreadsheets.

They are read as a stream, because a few bytes can repeat a cell a billion times, and libraries expand every
sheet on opening.
"""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree

from core.errors import UserError
from core.formats.grids.grid import (
    MAX_COLUMNS,
    Cell,
    Grid,
    GridRow,
    Merge,
    NoValue,
    check_size,
    locked_workbook,
    whole_number,
    with_merges,
)
from core.formats.grids.packages import opened_package

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_MANIFEST = "META-INF/manifest.xml"
_MOST_SPACES = 1000


@dataclass
class _Sheet:
    # The first row's number, how often it repeats, and its cells.
    runs: list[tuple[int, int, list[Cell]]] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    height: int = 0
    width: int = 0
    # Raised only if the sheet is read.
    refusal: UserError | None = None

    def add(self, row: etree._Element) -> None:
        first, repeats = self.height + 1, _count(row, "number-rows-repeated")
        self.height += repeats
        cells: list[Cell] = []
        column = 0
        for element in row.iterchildren(f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
            count = _count(element, "number-columns-repeated")
            if (value := _value(element)) != "":
                self.width = max(self.width, column + count)
                check_size(self.height, self.width)
                cells += [""] * (column - len(cells)) + [value] * count
                down, across = (
                    _count(element, "number-rows-spanned"),
                    _count(element, "number-columns-spanned"),
                )
                if down * across > 1:
                    self.merges.append(
                        Merge(first, column, first + down - 1, min(column + across - 1, MAX_COLUMNS))
                    )
            column += count
        if cells:
            self.runs.append((first, repeats, cells))

    def rows(self) -> Iterator[GridRow]:
        for first, repeats, cells in self.runs:
            yield from (GridRow(number, list(cells)) for number in range(first, first + repeats))


class OdsWorkbook:
    def __init__(self, data: bytes) -> None:
        self.sheets: dict[str, bool] = {}
        self._sheets: dict[str, _Sheet] = {}
        hiding_styles = set()
        sheet = _Sheet()
        with opened_package(data) as archive:
            if _MANIFEST in archive.namelist() and b"encryption-data" in archive.read(_MANIFEST):
                raise locked_workbook()
            wanted = (f"{_STYLE}table-properties", f"{_TABLE}table-row", f"{_TABLE}table")
            for _event, element in etree.iterparse(
                archive.open("content.xml"), tag=wanted, resolve_entities=False
            ):
                if element.tag == f"{_TABLE}table":
                    name = element.get(f"{_TABLE}name", "")
                    self.sheets[name] = element.get(f"{_TABLE}style-name") not in hiding_styles
                    self._sheets[name], sheet = sheet, _Sheet()
                elif element.get(f"{_TABLE}display") == "false":
                    hiding_styles.add(element.getparent().get(f"{_STYLE}name"))
                elif element.tag == f"{_TABLE}table-row" and not sheet.refusal:
                    try:
                        sheet.add(element)
                    except UserError as error:
                        sheet = _Sheet(refusal=error)
                element.clear()

    def grid(self, sheet: str) -> Grid:
        found = self._sheets[sheet]
        if found.refusal:
            raise found.refusal
        return Grid(
            lambda: with_merges(found.rows(), found.merges),
            height=sum(found.runs[-1][:2]) - 1 if found.runs else 0,
        )


def _count(element: etree._Element, attribute: str) -> int:
    return max(int(element.get(_TABLE + attribute, 1)), 1)


def _value(cell: etree._Element) -> Cell:
    kind = cell.get(f"{_OFFICE}value-type")
    if kind in ("float", "percentage", "currency"):
        return whole_number(float(cell.get(f"{_OFFICE}value", 0)))
    if kind == "date":
        moment = datetime.datetime.fromisoformat(cell.get(f"{_OFFICE}date-value", ""))
        return moment if moment.time() != datetime.time() else moment.date()
    if kind == "boolean":
        return cell.get(f"{_OFFICE}boolean-value") == "true"
    text = "\n".join(map(_text, cell.iterchildren(f"{_TEXT}p")))
    if not kind and not text and (formula := cell.get(f"{_TABLE}formula")) and not len(cell):
        return NoValue("=" + formula.partition("=")[2])
    return text


def _text(element: etree._Element) -> str:
    if element.tag == f"{_TEXT}s":
        return " " * min(int(element.get(f"{_TEXT}c", 1)), _MOST_SPACES)
    own = {f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}.get(element.tag, element.text or "")
    return own + "".join(_text(child) + (child.tail or "") for child in element)
