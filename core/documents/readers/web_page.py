"""Web pages: what a browser would show, with a line for each block."""

import re

from core.chinese import HAN
from core.documents.document import Document
from core.documents.readers.plain_text import read_plain_text
from core.documents.readers.source import Source

ENDINGS = (".html", ".htm", ".xhtml")
_UNSEEN = ("script", "style", "noscript", "template", "svg", "rt", "rp")
_BLOCKS = re.compile(
    "p|div|br|hr|li|d[td]|t[rdh]|h[1-6]|title|caption|figcaption|blockquote|pre|section|article|header|footer"
    "|nav|aside|option"
).fullmatch
_BLOCK_END = "\u2029"
_WRAP_IN_CHINESE = re.compile(f"(?<=[{HAN}，。、；：）]) (?=[{HAN}，。、；：（])")


def read_web_page(source: Source) -> Document | None:
    from lxml import etree

    if not source.has_ending(*ENDINGS) and not re.match(rb"(?i)\W{0,99}<(!doctype html|html)", source.data):
        return None
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = etree.fromstring(read_plain_text(source).text.encode() or b" ", parser)
    if page is None:
        return Document(source.name, "")
    etree.strip_elements(page, *_UNSEEN, with_tail=False)
    for element in page.iter("pre"):
        element.text = (element.text or "").replace("\n", _BLOCK_END)
    pieces = []
    for event, element in etree.iterwalk(page, ("start", "end")):
        pieces += [
            _BLOCK_END * bool(_BLOCKS(element.tag)),
            element.text if event == "start" else element.tail,
        ]
    lines = (" ".join(block.split()) for block in "".join(filter(None, pieces)).split(_BLOCK_END))
    return Document(source.name, _WRAP_IN_CHINESE.sub("", "\n".join(filter(None, lines))))
