"""Writing rows of cells as a new workbook of one sheet.

The XML is put together as text, since xlsxwriter and openpyxl take five times as long over the same cells.
"""

import datetime
import math
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import IO

from core.errors import UserError
from core.formats.grids.grid import Cell, cell_text
from core.formats.writing.references import LAST_ROW, Area, column_letters
from core.i18n import _

CHANGED_COLOUR = "FFF2B3"
_LONGEST_CELL = 32_767
_ROWS_THAT_SET_WIDTHS = 200
# What XML cannot hold, and what Excel would take for an escape of such a character.
_UNSPELLABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_MAY_NEED_ESCAPING = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff_&<>]").search
_IS_SHEET_NAME = re.compile(r"(?!')[^\[\]:*?/\\\x00-\x1f]{1,31}(?<!')").fullmatch
# Excel counts a 29 February 1900, so its days match the calendar only from 1 March.
_DAY_ZERO, _FIRST_DAY = datetime.datetime(1899, 12, 30), datetime.date(1900, 3, 1)

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_FONT = '<sz val="11"/><name val="Calibri"/><family val="2"/>'
# Places in `cellXfs` below.
_PLAIN, _HEADER, _CHANGED, _DATE, _DATE_AND_TIME, _TIME = "", *(f' s="{each}"' for each in range(1, 6))
_FIXED_PARTS = {
    "[Content_Types].xml": f"""<Types xmlns="{_PACKAGE}/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>
<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/>
</Types>""",
    "_rels/.rels": f"""<Relationships xmlns="{_PACKAGE}/relationships">
<Relationship Id="rId1" Type="{_RELATION}/officeDocument" Target="xl/workbook.xml"/>
</Relationships>""",
    "xl/_rels/workbook.xml.rels": f"""<Relationships xmlns="{_PACKAGE}/relationships">
<Relationship Id="rId1" Type="{_RELATION}/worksheet" Target="worksheets/sheet1.xml"/>
<Relationship Id="rId2" Type="{_RELATION}/styles" Target="styles.xml"/>
</Relationships>""",
    "xl/styles.xml": f"""<styleSheet xmlns="{_MAIN}">
<numFmts count="3"><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/>
<numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/><numFmt numFmtId="166" formatCode="hh:mm:ss"/>
</numFmts>
<fonts count="2"><font>{_FONT}</font><font><b/>{_FONT}</font></fonts>
<fills count="3"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill>
<fill><patternFill patternType="solid"><fgColor rgb="FF{CHANGED_COLOUR}"/></patternFill></fill></fills>
<borders count="2"><border><left/><right/><top/><bottom/><diagonal/></border>
<border><left/><right/><top/><bottom style="thin"><color auto="1"/></bottom><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="6"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="1" fillId="0" borderId="1" xfId="0" applyFont="1" applyBorder="1"/>
<xf numFmtId="0" fontId="0" fillId="2" borderId="0" xfId="0" applyFill="1"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="166" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>""",
}


class Changed(str):
    """A cell to mark, where the format has colours."""


def xml_text(text: str) -> str:
    """Return a text with Excel's escapes, such as _x0001_, for the characters that XML cannot hold."""
    return _UNSPELLABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def write_xlsx(path: Path, rows: Iterable[Sequence[Cell]], header_index: int, title: str | None) -> None:
    """Write a workbook whose header row is bold and stays in view. A `header_index` of -1 means none."""
    name = escape(title if title and _IS_SHEET_NAME(title) else "Sheet1")
    workbook = (
        f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATION}"><bookViews><workbookView/></bookViews>'
        f'<sheets><sheet name="{name}" sheetId="1" r:id="rId1"/></sheets></workbook>'
    )
    # The sheet's size comes before its rows, so those wait in a file.
    with tempfile.TemporaryFile() as spool:
        used, widths = _write_rows(spool, rows, header_index + 1)
        is_huge = spool.tell() > zipfile.ZIP64_LIMIT // 2
        spool.seek(0)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for part, xml in (_FIXED_PARTS | {"xl/workbook.xml": workbook}).items():
                archive.writestr(part, _DECLARATION + xml.replace(">\n", ">"))
            with archive.open("xl/worksheets/sheet1.xml", "w", force_zip64=is_huge) as sheet:
                sheet.write(_sheet_start(used, widths, header_index + 1).encode())
                shutil.copyfileobj(spool, sheet)
                sheet.write(b"</sheetData></worksheet>")


def _write_rows(
    file: IO[bytes], rows: Iterable[Sequence[Cell]], header_row: int
) -> tuple[Area, dict[int, int]]:
    """Write the rows' XML. Return the area that they take up, and the width that each column needs."""
    widths: dict[int, int] = {}
    letters = ["A"]
    number = 1
    for number, row in enumerate(rows, 1):
        if number > LAST_ROW:
            raise UserError(
                _("An xlsx sheet holds {limit:,} rows at most. Export as CSV.").format(limit=LAST_ROW)
            )
        if len(row) > len(letters):
            letters = list(map(column_letters, range(len(row))))
        for column, cell in enumerate(row) if number <= _ROWS_THAT_SET_WIDTHS else ():
            # In this encoding, a character has as many bytes as it is wide.
            widths[column] = max(widths.get(column, 8), len(cell_text(cell).encode("gb18030", "replace")) + 2)
        digits, style = str(number), _HEADER if number == header_row else _PLAIN
        cells = [
            _cell_xml(cell, letter, digits, style)
            for letter, cell in zip(letters, row, strict=False)
            if cell != "" or type(cell) is Changed
        ]
        file.write(f'<row r="{digits}">{"".join(cells)}</row>'.encode(errors="replace"))
    return Area(1, 0, number, len(letters) - 1), widths


def _cell_xml(cell: Cell, letter: str, number: str, style: str) -> str:
    if isinstance(cell, str):
        if len(cell) > _LONGEST_CELL:
            raise UserError(
                _("Row {number} has a cell too long for xlsx. Export as CSV.").format(number=number)
            )
        text = escape(xml_text(cell), quote=False) if _MAY_NEED_ESCAPING(cell) else cell
        style = _CHANGED if type(cell) is Changed else style
        return f'<c r="{letter}{number}"{style} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
    if (found := _as_number(cell)) is None:
        return _cell_xml(str(cell), letter, number, style)
    return f'<c r="{letter}{number}"{found[0]}><v>{found[1]!r}</v></c>'


def _as_number(cell: Cell) -> tuple[str, float] | None:
    """Return a cell's attributes and the number that a workbook stores for it, or None if none would do."""
    if isinstance(cell, bool):
        return ' t="b"', int(cell)
    if isinstance(cell, int | float):
        return (_PLAIN, cell) if abs(cell) < 1e15 and math.isfinite(cell) else None
    if isinstance(cell, datetime.datetime):
        style, moment = _DATE_AND_TIME, cell
    elif isinstance(cell, datetime.date):
        style, moment = _DATE, datetime.datetime.combine(cell, datetime.time())
    else:
        assert isinstance(cell, datetime.time)
        style, moment = _TIME, datetime.datetime.combine(_DAY_ZERO, cell)
    if style != _TIME and moment.date() < _FIRST_DAY:
        return None
    return style, (moment.replace(tzinfo=None) - _DAY_ZERO) / datetime.timedelta(days=1)


def _sheet_start(used: Area, widths: dict[int, int], header_row: int) -> str:
    below = f"A{header_row + 1}"
    pane = f'<pane ySplit="{header_row}" topLeftCell="{below}" activePane="bottomLeft" state="frozen"/>'
    columns = "".join(
        f'<col min="{column + 1}" max="{column + 1}" width="{min(width, 50) + 0.7}" customWidth="1"/>'
        for column, width in widths.items()
    )
    return (
        f'{_DECLARATION}<worksheet xmlns="{_MAIN}"><dimension ref="{used.reference}"/><sheetViews>'
        f'<sheetView tabSelected="1" workbookViewId="0">{pane if header_row else ""}</sheetView></sheetViews>'
        f"{columns and f'<cols>{columns}</cols>'}<sheetData>"
    )
