"""Word files: the paragraphs, tables, text boxes and notes that show with tracked changes accepted."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from core.documents.document import Document, check_characters
from core.documents.readers.plain_text import read_plain_text
from core.documents.readers.source import SourceFile
from core.documents.readers.structure import NO_PAGE, PAGE
from core.documents.readers.web_page import is_web_page, read_web_page
from core.errors import UserError
from core.files import OLD_OFFICE, ZIP
from core.i18n import _

if TYPE_CHECKING:
    from zipfile import ZipFile

ENDINGS = (".docx", ".doc", ".wps", ".rtf")
# In one part of the file. Each takes over a hundred bytes of memory, and far less than one in the file.
MAX_ELEMENTS = 4_000_000
MAX_PARAGRAPHS = 500_000
_PARAGRAPH = re.compile(rb"<(?:\w+:)?p[ />]")
_DEEPEST_EMBEDDING = 3
_EMBEDDED_DOCUMENTS = ("Word.", "Excel.", "PowerPoint.", "Acro", "Package", "WPS", "KWPS", "ET.", "KET.")


class _TooLarge(UserError):
    def __init__(self) -> None:
        super().__init__(_("The Word file has too many paragraphs or too much formatting. Split it up."))


def read_word(source: SourceFile, depth: int = 0) -> Document | None:
    """Read a Word file, or return None if it is none. `depth` is how many others it is embedded in."""
    from core.formats.grids.packages import opened_package

    _refuse_other_kinds(source.data)
    is_word = source.data.startswith(ZIP) and b"word/document" in source.data
    if not is_word and (not source.has_ending(".docx") or is_web_page(source)):
        return None
    gaps: list[str] = []
    try:
        with opened_package(source.data) as archive:
            pieces = list(_pieces(archive, source, gaps))
    except _TooLarge:
        raise
    except UserError as error:
        raise UserError(_("The Word file is damaged. Open it in Word, and save it again.")) from error
    embedded_text = cache(partial(_embedded_text, depth=depth + 1))
    texts, length = [], 0
    for piece in pieces:
        texts.append(piece if isinstance(piece, str) else embedded_text(piece) + "\n")
        check_characters(length := length + len(texts[-1]))
    return Document(source.name, "".join(texts).strip("\n"), gaps=tuple(gaps))


def _refuse_other_kinds(data: bytes) -> None:
    def has_stream(name: str) -> bool:
        return data.startswith(OLD_OFFICE) and name.encode("utf-16-le") in data

    if has_stream("EncryptedPackage"):
        raise UserError(_("The file has a password. Save a copy without one."))
    is_one_xml_file = b'<?mso-application progid="Word.Document"' in data[:300]
    if (
        data.startswith(b"{\\rtf")
        or is_one_xml_file
        or (has_stream("WordDocument") and not has_stream("Workbook"))
    ):
        raise UserError(_("This is an old Word format. Open it in Word, and save it as docx."))


def _embedded_text(part: SourceFile, depth: int) -> str:
    """Return the text of a whole file that a report generator put in, for Word to convert on opening."""
    if depth <= _DEEPEST_EMBEDDING and not part.data.startswith(b"{\\rtf"):
        if document := read_word(part, depth) or read_web_page(part):
            return document.text.replace(PAGE, "").replace(NO_PAGE, "")
        if part.has_ending(".txt"):
            return read_plain_text(part).text
    message = _("The Word file embeds {name}, which cannot be read. Open it in Word, and save it again.")
    raise UserError(message.format(name=posixpath.basename(part.name)))


def _pieces(archive: "ZipFile", source: SourceFile, gaps: list[str]) -> Iterator[str | SourceFile]:
    """Yield the text and the embedded files in order: the body, then the notes that it visibly refers to.

    What cannot be read is described in `gaps`.
    """
    from core.documents.readers.word_blocks import Blocks, heading_styles
    from core.documents.readers.word_hiding import Styles, attribute, remove_hidden, white_runs

    main = relations(archive, "").get("officeDocument", "word/document.xml")
    related = relations(archive, main)
    styles_name = related.get("styles", "word/styles.xml")
    styles_data = archive.read(styles_name) if styles_name in archive.namelist() else b""
    body = _part(archive, main)
    # The styles are often far longer than the document, so they are parsed only if they bear on hiding.
    can_hide = any("vanish".encode(encoding) in styles_data for encoding in ("utf-8", "utf-16-le"))
    styles = Styles(_part(archive, styles_name) if styles_data and (can_hide or white_runs(body)) else None)
    embedded = cache(lambda name: replace(source, name=name, data=archive.read(name)))
    running_on = remove_hidden(body, styles)
    if objects := sum(
        each.get("ProgID", "").startswith(_EMBEDDED_DOCUMENTS) for each in body.iter("{*}OLEObject")
    ):
        gaps.append(
            _("Files that are embedded in it were not read: {count:,}. Add them by themselves.").format(
                count=objects
            )
        )
    # Only a file that Word itself has laid out says where its pages begin.
    if next(body.iter("{*}lastRenderedPageBreak"), None) is not None:
        yield PAGE
    for piece in Blocks(body, running_on, heading_styles(styles_data)):
        if isinstance(piece, str):
            yield piece
        else:
            [key] = (value for name, value in piece.items() if name.endswith("}id"))
            yield embedded(related[key])
    for kind in ("footnote", "endnote"):
        cited = {attribute(each, "id") for each in body.iter(f"{{*}}{kind}Reference")}
        name = related.get(f"{kind}s", f"word/{kind}s.xml")
        if cited and (notes := _optional_part(archive, name)) is not None:
            notes[:] = [note for note in notes.iterchildren(f"{{*}}{kind}") if attribute(note, "id") in cited]
            text = "".join(
                each for each in Blocks(notes, remove_hidden(notes, styles)) if isinstance(each, str)
            )
            yield text and NO_PAGE + text.replace(PAGE, "")


def relations(archive: "ZipFile", part: str) -> dict[str, str]:
    """Return the names of the parts that a part refers to, both by the reference's id and by its kind."""
    folder, name = posixpath.split(part)
    listing = _optional_part(archive, posixpath.join(folder, "_rels", f"{name}.rels"))
    return {
        key: posixpath.normpath(posixpath.join("/", folder, unquote(each.attrib["Target"]))).lstrip("/")
        for each in (() if listing is None else listing.iter("{*}Relationship"))
        for key in (each.get("Id"), posixpath.basename(each.get("Type", "")))
    }


def _optional_part(archive: "ZipFile", name: str) -> Any:
    return _part(archive, name) if name in archive.namelist() else None


def _part(archive: "ZipFile", name: str) -> Any:
    from core.formats.grids.packages import read_xml

    # No element is shorter than <a/>, so a small part need not be counted.
    if archive.getinfo(name).file_size > 4 * min(MAX_ELEMENTS, MAX_PARAGRAPHS):
        elements = paragraphs = 0
        with archive.open(name) as stream:
            while chunk := stream.read(1 << 20):
                elements += chunk.count(b"<") - chunk.count(b"</")
                paragraphs += len(_PARAGRAPH.findall(chunk))
                if elements > MAX_ELEMENTS or paragraphs > MAX_PARAGRAPHS:
                    raise _TooLarge
    return read_xml(archive, name)
