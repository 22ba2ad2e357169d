"""Web pages, alone or in an MHT archive: what a browser would show, with a line for each block or row."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.chinese import HAN
from core.documents.document import Document
from core.documents.readers.plain_text import read_plain_text
from core.documents.readers.source import SourceFile
from core.documents.readers.structure import HEADING, row_text
from core.errors import UserError
from core.i18n import _

ENDINGS = (".html", ".htm", ".xhtml", ".mht", ".mhtml")
_PAGE_START = re.compile(rb"(?is)[^\w<]{0,99}(?:(?><!--.*?-->|<\?xml.*?>)\s*)*<(?:!doctype html|html)").match
_ARCHIVE_START = re.compile(rb"(?i)\W{0,3}(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?MIME-Version:").match
# Scripts, what stands in for other content, ruby readings, and text that is marked as deleted.
_UNSEEN = (
    "script,style,noscript,template,svg,rt,rp,del,iframe,noembed,noframes,datalist,audio,video,canvas,"
    "annotation,dialog:not([open]),[hidden]"
)
_BLOCKS = (
    "address,article,aside,blockquote,br,button,caption,center,dd,details,dialog,dir,div,dl,dt,fieldset,"
    "figcaption,figure,footer,form,h1,h2,h3,h4,h5,h6,header,hgroup,hr,legend,li,listing,main,marquee,menu,"
    "nav,ol,option,p,pre,search,section,summary,table,textarea,title,ul,xmp"
)
_BLOCK_END = "\u2029"
_ROW_START, _CELL_END, _ROW_END = "\ufdd3", "\ufdd4", "\ufdd5"
_INNERMOST_ROW = re.compile(f"{_ROW_START}([^{_ROW_START}{_ROW_END}]*){_ROW_END}")
_TABLE_MARK = re.compile(f"[{_ROW_START}-{_ROW_END}]")
_WRAP_IN_CHINESE = re.compile(rf"\n(?<=[{HAN}，。、；：）]\n)[ \t\n]*(?=[{HAN}，。、；：（])")


def is_web_page(source: SourceFile) -> bool:
    """Say whether the file starts as a page or an archive does. Many a .doc is one."""
    start = source.data[:4000].replace(b"\0", b"")  # In UTF-16, half of the markup's bytes are zero.
    return bool(_PAGE_START(start) or _ARCHIVE_START(start)) or (
        source.has_ending(".doc") and bool(re.match(rb"[^\w<]{0,99}<[\w!]", start))
    )


def read_web_page(source: SourceFile) -> Document | None:
    if not source.has_ending(*ENDINGS) and not is_web_page(source):
        return None
    if source.has_ending(".mht", ".mhtml") or _ARCHIVE_START(source.data[:4000]):
        return Document(source.name, _archived_page(source))
    return Document(source.name, _page_text(source))


def _archived_page(source: SourceFile) -> str:
    """Return the text of the archive's first page.

    Later ones are its frames, or Word's headers and footers.
    """
    import email

    parts = [
        (part.get_content_type(), data)
        for part in email.message_from_bytes(source.data.removeprefix(b"\xef\xbb\xbf")).walk()
        if isinstance(data := part.get_payload(decode=True), bytes)
    ]
    page = next((data for kind, data in parts if kind == "text/html"), None)
    if page is None:
        raise UserError(_("This archive holds no web page. Open it, and save it as docx or html."))
    sheets = [data.decode(errors="replace") for kind, data in parts if kind == "text/css"]
    return _page_text(replace(source, data=page), sheets)


def _page_text(source: SourceFile, linked_sheets: Sequence[str] = ()) -> str:
    text = visible_text(read_plain_text(source).text, linked_sheets)
    return with_rows(
        " ".join(_WRAP_IN_CHINESE.sub("", text).replace(_BLOCK_END, "\0").split()).replace("\0", "\n")
    )


def with_rows(text: str) -> str:
    """Return what `visible_text` gave, with each row made one line, and without empty lines."""

    def tidied(lines: str) -> str:
        return "\n".join(filter(None, (line.strip(" \u3000\xa0\r") for line in lines.splitlines())))

    def row(found: re.Match[str]) -> str:
        return "\n" + row_text([tidied(cell) for cell in found[1].split(_CELL_END)[:-1]]) + "\n"

    if _ROW_START in text:
        # A row that holds a table only arranges the page, so its cells become paragraphs.
        text = _TABLE_MARK.sub("\n", _INNERMOST_ROW.sub(row, text))
    if HEADING in text:
        text = re.sub(rf"{HEADING}\s*", HEADING, text).rstrip(HEADING)
    return tidied(text)


def visible_text(html: str, linked_sheets: Sequence[str] = ()) -> str:
    """Return the text that a browser shows, with spaces as written, marks, and U+2029 around each block."""
    from selectolax.lexbor import LexborHTMLParser

    from core.documents.readers.style_sheets import hidden_nodes

    page = LexborHTMLParser(html)
    try:
        hidden = hidden_nodes(page, linked_sheets)
    except RecursionError as error:
        raise UserError(
            _("The page's styles are damaged, so its hidden text cannot be told apart.")
        ) from error
    for node in (*hidden, *page.css(_UNSEEN)):
        if node.tag not in ("html", "body"):
            node.decompose(recursive=False)
    for block in page.css(_BLOCKS):
        block.insert_before(_BLOCK_END)
        block.insert_after(_BLOCK_END)
    for tags, before, after in (
        ("tr", _ROW_START, _ROW_END),
        ("td,th", "", _CELL_END),
        ("h1,h2,h3,h4,h5,h6", HEADING, ""),
    ):
        for node in page.css(tags):
            if before:
                node.insert_before(before)
            if after:
                node.insert_after(after)
    for block in page.css("pre:not(pre pre)"):
        block.replace_with(block.text().replace("\n", _BLOCK_END))
    return page.root.text() if page.root else ""
