"""Word files: paragraphs, tables, text boxes and notes, as they read with tracked changes accepted."""

from collections.abc import Iterator
from typing import Any

from core.documents.document import Document
from core.documents.readers.source import Source
from core.errors import UserError
from core.files import OLD_OFFICE, ZIP
from core.i18n import _

ENDINGS = (".docx", ".doc", ".wps", ".rtf")
_PARTS = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_word(source: Source) -> Document | None:
    from core.formats.grids.packages import opened_package, read_xml

    _refuse_other_kinds(source.data)
    is_word = source.data.startswith(ZIP) and _PARTS[0].encode() in source.data
    if not is_word and not source.has_ending(".docx"):
        return None
    try:
        with opened_package(source.data) as archive:
            names = [_PARTS[0], *(name for name in _PARTS[1:] if name in archive.namelist())]
            lines = [line for name in names for line in _paragraphs(read_xml(archive, name))]
    except UserError as error:
        raise UserError(_("The Word file is damaged. Open it in Word, and save it again.")) from error
    return Document(source.name, "\n".join(filter(None, lines)))


def _refuse_other_kinds(data: bytes) -> None:
    def has_stream(name: str) -> bool:
        return data.startswith(OLD_OFFICE) and name.encode("utf-16-le") in data

    if has_stream("EncryptedPackage"):
        raise UserError(_("The file has a password. Save a copy without one."))
    if data.startswith(b"{\\rtf") or (has_stream("WordDocument") and not has_stream("Workbook")):
        raise UserError(_("This is an old Word format. Open it in Word, and save it as docx."))


def _paragraphs(part: Any) -> Iterator[str]:
    from lxml import etree

    # These repeat text that stands elsewhere, or spell out its sound.
    etree.strip_elements(part, "{*}Fallback", "{*}moveFrom", "{*}del", "{*}rt", "{*}pPr")
    for paragraph in part.iter("{*}p"):
        yield "".join(
            _MARKS.get(etree.QName(piece).localname) or piece.text or ""
            for piece in paragraph.iter("{*}t", *(f"{{*}}{mark}" for mark in _MARKS))
            if next(piece.iterancestors("{*}p")) is paragraph
        )
