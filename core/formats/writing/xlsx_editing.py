"""Changing some cells of an xlsx workbook, and leaving everything else as it is.

Libraries that load and save a workbook drop what they do not know: charts, pictures and formulas' results.
So the sheet's own XML is edited, and the other parts are copied byte for byte.
"""

import copy
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from lxml import etree
from openpyxl.formula.translate import Translator
from openpyxl.utils import coordinate_to_tuple, get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from core.formats.grids.packages import (
    RELATIONS_PART,
    WORKBOOK_PART,
    opened_package,
    read_xml,
    related_part,
    sheet_parts,
)
from core.formats.writing.spreadsheet import CHANGED_COLOUR, Changed

# A row's number from 1, and a column's from 0.
Place = tuple[int, int]
_CONTENT_TYPES = "[Content_Types].xml"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def edit_workbook(
    data: bytes, sheet: str, edits: Mapping[Place, str | float], text_at: Callable[[Place], str], path: Path
) -> None:
    """`text_at` gives a cell's present text, for merged cells that an edit has to part."""
    with opened_package(data) as archive:
        part = sheet_parts(archive)[sheet]
        trees = {
            name: read_xml(archive, name) for name in (part, WORKBOOK_PART, RELATIONS_PART, _CONTENT_TYPES)
        }
        related = {each.get("Type", "").rpartition("/")[2]: each for each in trees[RELATIONS_PART]}
        styles = None
        if "styles" in related:
            styles = trees[related_part(related["styles"])] = read_xml(
                archive, related_part(related["styles"])
            )
        editor = _SheetEditor(trees[part], styles)
        editor.apply(editor.around_merges(edits, text_at))
        dropped = None
        if editor.removed_formula and "calcChain" in related:
            # It lists every formula, and Excel rebuilds it when it is missing.
            dropped = related_part(related["calcChain"])
            trees[RELATIONS_PART].remove(related["calcChain"])
            for each in trees[_CONTENT_TYPES].findall(f"*[@PartName='/{dropped}']"):
                trees[_CONTENT_TYPES].remove(each)
        for settings in trees[WORKBOOK_PART].iter("{*}calcPr"):
            settings.set("fullCalcOnLoad", "1")  # Formulas may count the answers.
        contents = {name: archive.read(name) for name in archive.namelist() if name != dropped}
    if edits:
        contents |= {
            name: etree.tostring(tree, encoding="UTF-8", standalone=True) for name, tree in trees.items()
        }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as edited:
        for name, content in contents.items():
            edited.writestr(name, content)


def _places(reference: str) -> Iterator[Place]:
    return ((row, column - 1) for row, column in CellRange(reference).cells)


def _covers(reference: str, edited: Mapping[int, set[int]]) -> bool:
    """`edited` has the edited columns of each row."""
    area = CellRange(reference)
    rows = range(area.min_row, area.max_row + 1)
    return any(area.min_col <= column + 1 <= area.max_col for row in rows for column in edited.get(row, ()))


def _by_row(places: Mapping[Place, object]) -> dict[int, set[int]]:
    found: dict[int, set[int]] = {}
    for row, column in places:
        found.setdefault(row, set()).add(column)
    return found


class _SheetEditor:
    def __init__(self, sheet: etree._Element, styles: etree._Element | None) -> None:
        self.sheet, self.styles = sheet, styles
        self.prefix = f"{{{etree.QName(sheet).namespace}}}"
        self.removed_formula = False
        self._marked_styles: dict[int, int] = {}
        self._fill: int | None = None

    def around_merges(
        self, edits: Mapping[Place, str | float], text_at: Callable[[Place], str]
    ) -> dict[Place, str | float]:
        """A merged cell stays merged while all its rows say the same."""
        result, edited = dict(edits), _by_row(edits)
        for merge in list(self.sheet.iter(self.prefix + "mergeCell")):
            if _covers(merge.attrib["ref"], edited):
                first, *rest = _places(merge.attrib["ref"])
                wanted = {
                    place: edits.get(place, text_at(place))
                    for place in (first, *rest)
                    if place[1] == first[1] or place in edits
                }
                if len(set(wanted.values())) == 1 and first in edits:
                    for place in rest:
                        result.pop(place, None)
                else:
                    result |= {place: text for place, text in wanted.items() if place != first}
                    merges = merge.getparent()
                    merges.remove(merge)
                    merges.set("count", str(len(merges)))
                    if not len(merges):
                        self.sheet.remove(merges)
        return result

    def apply(self, edits: Mapping[Place, str | float]) -> None:
        edited = _by_row(edits)
        self._free_formulas(edited)
        number = 0
        for row in self.sheet.iter(self.prefix + "row"):
            number = int(row.get("r", number + 1))
            for column in sorted(edited.get(number, ())):
                self._write(self._cell(row, number, column), edits[number, column])
        for extent in self.sheet.findall(self.prefix + "dimension") if edits else ():
            area = CellRange(extent.attrib["ref"])
            area.max_col = max(area.max_col, *(column + 1 for _row, column in edits))
            extent.set("ref", area.coord)

    def _free_formulas(self, edited: Mapping[int, set[int]]) -> None:
        """Cells that share an edited cell's formula get their own; an array formula leaves its results."""
        formulas = list(self.sheet.iter(self.prefix + "f"))
        translators = {}
        for formula in formulas:
            if formula.get("ref") and _covers(formula.attrib["ref"], edited):
                if formula.get("t") == "shared":
                    translators[formula.get("si")] = Translator(
                        "=" + (formula.text or ""), formula.getparent().get("r")
                    )
                else:
                    formula.getparent().attrib.pop("cm", None)
                    formula.getparent().remove(formula)
                    self.removed_formula = True
        for formula in formulas:
            if formula.get("t") == "shared" and (translator := translators.get(formula.get("si"))):
                formula.attrib.clear()
                formula.text = translator.translate_formula(formula.getparent().get("r"))[1:]

    def _cell(self, row: etree._Element, number: int, column: int) -> etree._Element:
        at, place = -1, 0
        for cell in row.iterchildren(self.prefix + "c"):
            at = coordinate_to_tuple(cell.attrib["r"])[1] - 1 if cell.get("r") else at + 1
            cell.set("r", f"{get_column_letter(at + 1)}{number}")
            if at == column:
                return cell
            place += at < column
        row.attrib.pop("spans", None)
        cell = row.makeelement(self.prefix + "c", r=f"{get_column_letter(column + 1)}{number}")
        # An empty cell looks as its row or its column does.
        columns = self.sheet.iterfind(f"{self.prefix}cols/*")
        styled = (
            each.get("style")
            for each in columns
            if int(each.attrib["min"]) <= column + 1 <= int(each.attrib["max"])
        )
        if style := row.get("s") or next(styled, None):
            cell.set("s", style)
        row.insert(place, cell)
        return cell

    def _write(self, cell: etree._Element, value: str | float) -> None:
        self.removed_formula |= cell.find(self.prefix + "f") is not None
        reference, style = cell.attrib["r"], int(cell.get("s", 0))
        cell.clear(keep_tail=True)
        cell.attrib.update(
            {"r": reference, "s": str(self._marked(style) if isinstance(value, Changed) else style)}
        )
        if not isinstance(value, str):
            etree.SubElement(cell, self.prefix + "v").text = str(value)
        elif value:
            cell.set("t", "inlineStr")
            text = etree.SubElement(etree.SubElement(cell, self.prefix + "is"), self.prefix + "t")
            # Excel reads _x0041_ as an escape for A.
            text.text = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", _NOT_XML.sub("", value))

    def _marked(self, style: int) -> int:
        """The same style with the colour of a changed cell."""
        fills, formats = (
            None if self.styles is None else self.styles.find(self.prefix + name)
            for name in ("fills", "cellXfs")
        )
        if fills is None or formats is None or style >= len(formats):
            return style
        if self._fill is None:
            self._fill = len(fills)
            pattern = etree.SubElement(
                etree.SubElement(fills, self.prefix + "fill"),
                self.prefix + "patternFill",
                patternType="solid",
            )
            etree.SubElement(pattern, self.prefix + "fgColor", rgb="FF" + CHANGED_COLOUR)
            fills.set("count", str(len(fills)))
        if style not in self._marked_styles:
            self._marked_styles[style] = len(formats)
            formats.append(copy.deepcopy(formats[style]))
            formats[-1].attrib.update({"fillId": str(self._fill), "applyFill": "1"})
            formats.set("count", str(len(formats)))
        return self._marked_styles[style]
