"""Which reader a file needs. A new format is one module and one line in a table here."""

import re
from collections.abc import Callable
from typing import BinaryIO

from core.errors import UserError
from core.files import DATABASE, OLD_OFFICE, ZIP
from core.formats.decoding import Text
from core.formats.grids.grid import Grid, Workbook, check_file_size, unreadable_workbook
from core.formats.grids.json_data import read_json
from core.formats.grids.markdown import read_markdown
from core.formats.grids.synonyms import read_synonym_rules
from core.formats.grids.tagged import read_character_tags, read_pku
from core.formats.grids.tbx import read_tbx
from core.formats.grids.web_page import read_web_page
from core.i18n import _

# Each takes the text and the file's name in lower case, and gives None if the format is not its own.
TEXT_FORMATS: tuple[Callable[[Text, str], Grid | None], ...] = (
    read_tbx,
    read_json,
    read_web_page,
    read_pku,
    read_character_tags,
    read_markdown,
    read_synonym_rules,
)
_SQL = re.compile(
    r"(?im)^ *((insert|replace) (ignore )?into \S+[^\n]*(values|\(|$)|create table \S+[^\n]*\()"
)


class ProseError(UserError):
    """The file is a document to read, not a table."""


def open_source(open_bytes: Callable[[], BinaryIO], encoding: str | None = None) -> Text | Workbook:
    with open_bytes() as stream:
        start = stream.read(len(DATABASE))
        if start.startswith((ZIP, OLD_OFFICE)):
            check_file_size(stream.seek(0, 2))
            stream.seek(0)
            return _workbook(stream.read())
    if start == DATABASE:
        raise UserError(_("This is a project, not a list of terms. Merge it instead."))
    if start.startswith((b"%PDF", b"{\\rtf")):
        raise ProseError(_("This is a document, not a list of terms. Put the terms in a spreadsheet."))
    return Text(open_bytes, encoding)


def _workbook(data: bytes) -> Workbook:
    from core.formats.grids.ods import OdsWorkbook
    from core.formats.grids.packages import WORKBOOK_PART, opened_package
    from core.formats.grids.xls import XlsWorkbook
    from core.formats.grids.xlsx import XlsxWorkbook

    if data.startswith(OLD_OFFICE):
        return XlsWorkbook(data)
    with opened_package(data) as archive:
        parts = set(archive.namelist())
    for part, reader in ((WORKBOOK_PART, XlsxWorkbook), ("content.xml", OdsWorkbook)):
        if part in parts:
            return reader(data)
    if "word/document.xml" in parts:
        raise ProseError(_("This is a document, not a list of terms. Put the terms in a spreadsheet."))
    if "root" in parts:
        raise UserError(_("This is a Jiancheng model or segmenter, not a list of terms."))
    raise unreadable_workbook()


def structured_grid(text: Text, name: str) -> Grid | None:
    """Return the grid of a text in a structured format, such as JSON, or None for plain lines."""
    if _SQL.search(text.start):
        raise UserError(_("This is an SQL script. Export the table from the database as CSV or xlsx."))
    return next(filter(None, (read(text, name.lower()) for read in TEXT_FORMATS)), None)


def sheets_to_read(book: Workbook) -> list[str]:
    """Return the visible sheets."""
    return [name for name, visible in book.sheets.items() if visible] or list(book.sheets)
