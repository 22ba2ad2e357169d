"""Writing cells in one sheet's XML, without breaking its merged cells or its formulas."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping

from lxml import etree

from core.formats.grids.grid import Cell, cell_text
from core.formats.writing.references import (
    Area,
    Place,
    column_letters,
    column_number,
    moved_formula,
)
from core.formats.writing.xlsx import Changed, xml_text
from core.formats.writing.xlsx_editing.styles import Styles

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class SheetEditor:
    def __init__(self, xml: etree._Element, styles: Styles) -> None:
        self.xml, self.styles = xml, styles
        self.prefix = f"{{{etree.QName(xml).namespace}}}"
        self.removed_formula = False
        # Rows and cells may leave out their numbers, and then follow the one before.
        self.rows: dict[int, etree._Element] = {}
        number = 0
        for row in xml.iterfind(f"{self.prefix}sheetData/{self.prefix}row"):
            number = int(row.get("r", number + 1))
            self.rows[number] = row
        self._column_styles = [
            (range(int(each.attrib["min"]) - 1, int(each.attrib["max"])), each.attrib["style"])
            for each in xml.iterfind(f"{self.prefix}cols/*[@style]")
        ]

    def cells_in(self, number: int) -> dict[int, etree._Element]:
        """Return the cells that a row has, by column."""
        found, column = {}, -1
        for cell in self.rows[number].iterchildren(self.prefix + "c") if number in self.rows else ():
            if reference := cell.get("r"):
                column = column_number(reference.rstrip("0123456789"))
            else:
                column += 1
                cell.set("r", f"{column_letters(column)}{number}")
            found[column] = cell
        return found

    def merges(self) -> list[tuple[Area, etree._Element]]:
        return [
            (Area.of(each.attrib["ref"]), each) for each in self.xml.iterfind("{*}mergeCells/{*}mergeCell")
        ]

    def apply(
        self, edits: Mapping[Place, Cell], text_at: Callable[[Place], str], styles: Mapping[Place, int]
    ) -> None:
        """Write the cells. They keep their style, unless `styles` has another for them.

        `text_at` gives a cell's present text, for merged cells that an edit has to part.
        """
        edits = self._around_merges(edits, text_at)
        edited = _by_row(edits)
        self._free_formulas(edits, edited)
        for number in edited.keys() & self.rows.keys():
            cells = self.cells_in(number)
            for column in edited[number]:
                if column not in cells:
                    cells[column] = self._new_cell(number, column, sum(at < column for at in cells))
                self._write(cells[column], edits[number, column], styles.get((number, column)))
        for extent in self.xml.findall(self.prefix + "dimension") if edits else ():
            area = Area.of(extent.attrib["ref"])
            extent.set("ref", area._replace(right=max(area.right, *(at for _row, at in edits))).reference)

    def _around_merges(
        self, edits: Mapping[Place, Cell], text_at: Callable[[Place], str]
    ) -> dict[Place, Cell]:
        """Part the merged cells whose rows come to differ. Returns the edits that are then needed."""
        result, edited = dict(edits), _by_row(edits)
        for area, merge in self.merges():
            if inside := _inside(area, edited):
                first = (area.top, area.left)
                places = {*inside, *((number, area.left) for number in area.rows)}
                wanted = {place: edits.get(place, text_at(place)) for place in places}
                if len(set(wanted.values())) == 1 and first in edits:
                    for place in places - {first}:
                        result.pop(place, None)
                else:
                    result |= {place: text for place, text in wanted.items() if place != first}
                    merge.getparent().remove(merge)
        for merges in self.xml.findall(self.prefix + "mergeCells"):
            merges.set("count", str(len(merges)))
            if not len(merges):
                self.xml.remove(merges)
        return result

    def _free_formulas(self, edits: Collection[Place], edited: Mapping[int, list[int]]) -> None:
        """Give cells their own formula if the cell that held it for them is edited.

        An array formula cannot lose one of its cells, so it leaves its results.
        """
        formulas = [
            (number, column, formula)
            for number, row in self.rows.items()
            if next(row.iter(self.prefix + "f"), None) is not None
            for column, cell in self.cells_in(number).items()
            for formula in cell.iterchildren(self.prefix + "f")
        ]
        shared = {}
        for number, column, formula in formulas:
            if formula.get("t") == "shared":
                if formula.text and (number, column) in edits:
                    shared[formula.get("si")] = number, column, formula.text
            elif formula.get("ref") and _inside(Area.of(formula.attrib["ref"]), edited):
                formula.getparent().attrib.pop("cm", None)
                formula.getparent().remove(formula)
                self.removed_formula = True
        for number, column, formula in formulas:
            if formula.get("t") == "shared" and formula.get("si") in shared:
                top, left, text = shared[formula.get("si")]
                etree.strip_attributes(formula, "t", "si", "ref")
                formula.text = moved_formula(text, number - top, column - left)

    def _new_cell(self, number: int, column: int, position: int) -> etree._Element:
        row = self.rows[number]
        row.attrib.pop("spans", None)
        cell = row.makeelement(self.prefix + "c", r=f"{column_letters(column)}{number}")
        # An empty cell looks as its row or its column does.
        of_column = (style for columns, style in self._column_styles if column in columns)
        if style := row.get("s") or next(of_column, None):
            cell.set("s", style)
        row.insert(position, cell)
        return cell

    def _write(self, cell: etree._Element, value: Cell, style: int | None) -> None:
        self.removed_formula |= any(child.tag == self.prefix + "f" for child in cell)
        reference, style = cell.attrib["r"], int(cell.get("s", 0)) if style is None else style
        cell.clear(keep_tail=True)
        cell.set("r", reference)
        cell.set("s", str(self.styles.marked(style) if isinstance(value, Changed) else style))
        if isinstance(value, int | float):
            etree.SubElement(cell, self.prefix + "v").text = str(value)
        elif text := cell_text(value):
            cell.set("t", "inlineStr")
            element = etree.SubElement(etree.SubElement(cell, self.prefix + "is"), self.prefix + "t")
            element.text = xml_text(text)
            if text != text.strip() or "\n" in text:
                element.set(_SPACE, "preserve")


def _by_row(places: Collection[Place]) -> dict[int, list[int]]:
    found = defaultdict(list)
    for number, column in places:
        found[number].append(column)
    return found


def _inside(area: Area, edited: Mapping[int, list[int]]) -> list[Place]:
    return [(number, at) for number in area.rows for at in edited.get(number, ()) if at in area.columns]
