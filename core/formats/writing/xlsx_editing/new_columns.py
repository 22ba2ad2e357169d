"""Adding columns to a sheet: where they are free and visible, and are sorted along with the terms."""

import copy
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from lxml import etree

from core.errors import UserError
from core.formats.export_columns import unused_name
from core.formats.grids.grid import Cell, cell_text
from core.formats.writing.references import LAST_COLUMN, Area, Place, column_letters
from core.formats.writing.xlsx import xml_text
from core.formats.writing.xlsx_editing.sheet import SheetEditor
from core.i18n import _

_LEAST_WIDTH, _MOST_WIDTH = 12, 40
_ONE_AREA = re.compile(
    r"(?P<sheet>(?:'(?:[^']|'')*'|[^'!]*)!)(?P<start>\$[A-Z]+[$\d]*:\$)(?P<right>[A-Z]+)(?P<bottom>[$\d]*)"
)


@dataclass(frozen=True)
class NewColumns:
    titles: Sequence[str]
    header_row: int | None
    term_rows: Sequence[int]
    term_column: int
    # The last column that holds terms or is meant for answers.
    last_column: int


class ColumnAdder:
    """Finds free columns to the right of the terms, and prepares them.

    No column is ever inserted, since that would move the cells that formulas, charts and macros refer to.
    """

    def __init__(self, sheet: SheetEditor, tables: Sequence[etree._Element], new: NewColumns) -> None:
        self.sheet, self.new = sheet, new
        # Some programs give only the header row as a filter's area.
        terms = Area(
            new.header_row or min(new.term_rows), new.term_column, max(new.term_rows), new.term_column
        )
        self._table = next((each for each in tables if _area_of(each).overlaps(terms)), None)
        self._filters = [each for each in sheet.xml.iter("{*}autoFilter") if _area_of(each).overlaps(terms)]
        # Areas that cannot share a cell with a new column, nor with a table.
        self._obstacles = [area for area, _merge in sheet.merges()]
        self._obstacles += [_area_of(each) for each in tables if each is not self._table]
        self._obstacles += [_area_of(each) for each in sheet.xml.iter("{*}f") if each.get("t") == "array"]
        self._rows = terms
        self._edge = new.last_column
        if self._table is not None:
            table = _area_of(self._table)
            self._rows = Area(min(table.top, self._rows.top), 0, max(table.bottom, terms.bottom), 0)
            self._edge = table.right
        self.columns = self._free_columns()
        self.styles = self._styles()

    def _free_columns(self) -> list[int]:
        rows = self._rows._replace(left=self._edge + 1, right=LAST_COLUMN)
        taken = {column for area in self._obstacles if area.overlaps(rows) for column in area.columns}
        for number in self.sheet.rows.keys() & rows.rows:
            taken.update(column for column, cell in self.sheet.cells_in(number).items() if len(cell))
        free = [column for column in rows.columns if column not in taken][: len(self.new.titles)]
        if len(free) < len(self.new.titles):
            raise UserError(_("The sheet has no free column for the answers. Export all terms instead."))
        return free

    def _styles(self) -> dict[Place, int]:
        """Return the new cells' styles: the font, colour and borders of the term in their row."""
        styles: dict[Place, int] = {}
        for number in filter(None, (self.new.header_row, *self.new.term_rows)):
            cell = self.sheet.cells_in(number).get(self.new.term_column)
            if cell is not None and (style := int(cell.get("s", 0))):
                style = self.sheet.styles.without_number_format(style)
                styles |= {(number, column): style for column in self.columns}
        return styles

    def show(self, cells: Mapping[Place, Cell]) -> None:
        """Make the new columns visible, and wide enough for their cells."""
        xml, prefix = self.sheet.xml, self.sheet.prefix
        if (widths := xml.find(prefix + "cols")) is None:
            xml.findall(prefix + "sheetData")[0].addprevious(widths := xml.makeelement(prefix + "cols"))
        for column in self.columns:
            # In this encoding, a character has as many bytes as it is wide.
            texts = (cell_text(cell).encode("gb18030") for (_row, at), cell in cells.items() if at == column)
            needed = min(max(map(len, texts), default=0) + 2, _MOST_WIDTH)
            own = _split_off(widths, column + 1)
            etree.strip_attributes(own, "hidden", "outlineLevel", "bestFit")
            width = max(float(own.get("width", 0)), needed, _LEAST_WIDTH)
            own.attrib.update({"width": str(width), "customWidth": "1"})

    def widen_filters(self, names: Sequence[etree._Element]) -> None:
        """Extend the sheet's filter and its print area. `names` are the sheet's defined names."""
        for each in self._filters:
            if _area_of(each).right < self.columns[-1]:
                _widen(each, self.columns[-1])
        if self._filters:
            for each in self.sheet.xml.findall("{*}sortState"):
                _widen(each, self.columns[-1])
        for name in names:
            if found := _ONE_AREA.fullmatch(name.text or ""):
                area = Area.of(found["start"] + found["right"])
                is_wanted = (name.get("name") == "_xlnm._FilterDatabase" and self._filters) or (
                    name.get("name") == "_xlnm.Print_Area" and area.right + 1 >= self.columns[0]
                )
                if is_wanted and area.right < self.columns[-1]:
                    right = column_letters(self.columns[-1])
                    name.text = found["sheet"] + found["start"] + right + found["bottom"]

    def widen_table(self, text_at: Callable[[Place], str]) -> dict[Place, Cell] | None:
        """Extend the terms' table over the new columns, and any that lie between.

        Returns the header cells that this needs, or None if the table cannot grow.
        """
        if self._table is None:
            return {}
        table, area = self._table, _area_of(self._table)
        added = area._replace(left=area.right + 1, right=self.columns[-1])
        # A query or an XML map defines the columns of its table.
        if table.get("tableType", "worksheet") != "worksheet" or any(map(added.overlaps, self._obstacles)):
            return None
        [listed] = table.findall("{*}tableColumns")
        titles, header = dict(zip(self.columns, self.new.titles, strict=True)), {}
        for column in added.columns:
            # Excel takes the file for damaged unless each name is unique, and is the text of its header cell.
            place, taken = (area.top, column), {each.get("name", "").casefold() for each in listed}
            title = titles.get(column) or text_at(place) or _("Column {number}").format(number=column + 1)
            title += unused_name(title.casefold(), taken, column).removeprefix(title.casefold())
            number = max(int(each.attrib["id"]) for each in listed) + 1
            name = xml_text(title).replace("\n", "_x000a_")
            etree.SubElement(listed, listed.tag.removesuffix("s"), id=str(number), name=name)
            header[place] = title
        listed.set("count", str(len(listed)))
        _widen(table, added.right)
        return {} if table.get("headerRowCount") == "0" else dict(header)


def _area_of(element: etree._Element) -> Area:
    return Area.of(element.get("ref", "A1"))


def _widen(element: etree._Element, right: int) -> None:
    """Extend a table or a filter, with the filter and the last sorting that it holds."""
    for each in element.iter("{*}table", "{*}autoFilter", "{*}sortState"):
        area = _area_of(each)
        each.set("ref", area._replace(right=max(area.right, right)).reference)


def _split_off(widths: etree._Element, number: int) -> etree._Element:
    """Give a column, counted from 1, an entry of its own among entries for runs of columns."""
    for entry in widths:
        first, last = int(entry.attrib["min"]), int(entry.attrib["max"])
        if first <= number <= last:
            for start, end in ((first, number - 1), (number + 1, last)):
                if start <= end:
                    widths.append(rest := copy.deepcopy(entry))
                    rest.attrib.update({"min": str(start), "max": str(end)})
            break
    else:
        entry = etree.SubElement(widths, widths.tag.removesuffix("s"))
    entry.attrib.update({"min": str(number), "max": str(number)})
    widths[:] = sorted(widths, key=lambda each: int(each.attrib["min"]))
    return entry
