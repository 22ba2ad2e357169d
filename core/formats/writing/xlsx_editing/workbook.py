"""Editing all the sheets of a workbook in one pass, and saving it as xlsx or xlsm."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from core.errors import UserError
from core.formats.grids.grid import Cell
from core.formats.grids.packages import WORKBOOK_PART, opened_package, sheet_parts
from core.formats.writing.references import Place, column_letters
from core.formats.writing.xlsx_editing.new_columns import ColumnAdder, NewColumns
from core.formats.writing.xlsx_editing.package import CONTENT_TYPES, Package
from core.formats.writing.xlsx_editing.sheet import SheetEditor
from core.formats.writing.xlsx_editing.styles import Styles
from core.i18n import _

# Excel refuses a file whose extension does not fit this type.
_CONTENT_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml",
    "xlsm": "application/vnd.ms-excel.sheet.macroEnabled.main+xml",
}
_BEFORE_CALCULATION = ("{*}sheets", "{*}functionGroups", "{*}externalReferences", "{*}definedNames")


@dataclass(frozen=True)
class SheetEdits:
    cells: Mapping[Place, Cell]
    # A cell's present text.
    text_at: Callable[[Place], str]
    # In `cells`, the new columns are numbered from `first_new`. The sheet decides where they really go.
    first_new: int
    new_columns: NewColumns


def edit_workbook(data: bytes, edits: Mapping[str, SheetEdits], path: Path, kind: str) -> list[str]:
    """Save the workbook as "xlsx" or "xlsm", with each sheet's edits. Returns remarks for the user."""
    with opened_package(data) as archive:
        book = _Workbook(Package(archive))
        for name, each in edits.items():
            if each.cells or each.new_columns.titles:
                book.edit_sheet(name, each)
        book.set_kind(kind)
        book.package.save(path)
    return book.remarks


def has_macros(data: bytes) -> bool:
    with opened_package(data) as archive:
        return b"macroEnabled.main" in archive.read(CONTENT_TYPES)


class _Workbook:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.remarks: list[str] = []
        self._xml = package.edit(WORKBOOK_PART)
        self._styles = Styles(next(map(package.edit, package.related(WORKBOOK_PART, "styles")), None))

    def edit_sheet(self, name: str, edits: SheetEdits) -> None:
        part = sheet_parts(self.package.archive)[name]
        sheet = SheetEditor(self.package.edit(part), self._styles)
        if edits.new_columns.titles:
            tables = [self.package.edit(each) for each in self.package.related(part, "table")]
            self._edit_with_new_columns(name, ColumnAdder(sheet, tables, edits.new_columns), edits)
        else:
            sheet.apply(edits.cells, edits.text_at, {})
        if sheet.removed_formula:
            # It lists every formula, and Excel rebuilds it when it is missing.
            for chain in self.package.related(WORKBOOK_PART, "calcChain"):
                self.package.remove(WORKBOOK_PART, chain)
        self._calculate_on_load()

    def _edit_with_new_columns(self, name: str, adder: ColumnAdder, edits: SheetEdits) -> None:
        position = [each.get("name") for each in self._xml.iter("{*}sheet")].index(name)
        adder.widen_filters(self._xml.findall(f"{{*}}definedNames/*[@localSheetId='{position}']"))
        header = adder.widen_table(edits.text_at)
        if header is None:
            remark = _(
                "The table on the sheet “{name}” could not be extended to column {column}. "
                "Sorting the table will not move that column."
            )
            self.remarks.append(remark.format(name=name, column=column_letters(adder.columns[-1])))
        columns = dict(enumerate(adder.columns, edits.first_new))
        cells = {(number, columns.get(at, at)): cell for (number, at), cell in edits.cells.items()}
        adder.show(cells)
        adder.sheet.apply(
            dict.fromkeys(adder.styles, "") | cells | (header or {}), edits.text_at, adder.styles
        )

    def _calculate_on_load(self) -> None:
        """Have the formulas calculated again, since they may count the answers."""
        if (settings := self._xml.find("{*}calcPr")) is None:
            settings = self._xml.makeelement(etree.QName(self._xml, "calcPr").text)
            [*self._xml.iterchildren(*_BEFORE_CALCULATION)][-1].addnext(settings)
        settings.set("fullCalcOnLoad", "1")

    def set_kind(self, kind: str) -> None:
        types = self.package.edit(CONTENT_TYPES)
        if kind == "xlsx":
            if any(
                self.package.related(WORKBOOK_PART, each) for each in ("xlMacrosheet", "xlIntlMacrosheet")
            ):
                raise UserError(_("The workbook has sheets of macros. End the name with .xlsm."))
            for macros in self.package.related(WORKBOOK_PART, "vbaProject"):
                self.package.remove(WORKBOOK_PART, macros)
                self.remarks.append(_("The macros were left out. To keep them, end the name with .xlsm."))
            types[:] = [each for each in types if "vbaProject" not in each.get("ContentType", "")]
        # Some programs give the workbook's type as the default for all XML parts.
        for each in types:
            if each.get("ContentType", "").endswith(".main+xml"):
                each.set("ContentType", _CONTENT_TYPES[kind])
