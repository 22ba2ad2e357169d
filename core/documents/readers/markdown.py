"""Markdown: the text that shows when it is rendered."""

import re
from html import unescape

from core.documents.document import Document
from core.documents.readers.plain_text import read_plain_text
from core.documents.readers.source import SourceFile
from core.documents.readers.structure import HEADING
from core.documents.readers.web_page import visible_text, with_rows
from core.documents.readers.wrapping import unwrapped

ENDINGS = (".md", ".markdown")
# CommonMark would show a comment that starts in mid-line and runs over a blank one.
# Code keeps its `<!--`, and so does a style sheet, which is the group.
_COMMENT = re.compile(r"(?s)<!--(?<!`<!--).*?(?:-->|\Z)|(<style\b.*?(?:</style>|\Z))")
# These three match the renderer's own HTML.
_ADDRESS_OR_FOOTNOTE_MARK = re.compile(
    r'<a href="[^"]*">(?:[a-zA-Z]+://|mailto:|www\.)[^\s<]*</a>|<sup class="footnote-.*?</sup>'
)
_TAG = re.compile("<[^>]*>")
_HEADING_TAG = re.compile("<h[1-6]>")
# CommonMark finds no emphasis in **环评（简称）**的, where Chinese leaves no space after the punctuation.
_LEFTOVER_EMPHASIS = re.compile(r"\*(\*{0,2})([^*\s](?:[^*\n]{0,300}[^*\s])?)\*\1")


def read_markdown(source: SourceFile) -> Document | None:
    from pyromark import Options, html

    if not source.has_ending(*ENDINGS):
        return None
    extensions = (
        Options.ENABLE_TABLES
        | Options.ENABLE_FOOTNOTES
        | Options.ENABLE_STRIKETHROUGH
        | Options.ENABLE_TASKLISTS
        | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    )
    head, last_end, tail = read_plain_text(source).text.removeprefix("\ufeff").rpartition("-->")
    written = _COMMENT.sub(r"\1", head + last_end) + tail
    page = _ADDRESS_OR_FOOTNOTE_MARK.sub("", html(written, options=extensions))
    # Only the author's own HTML can hide anything. Without it or a table, the page need not be parsed.
    if "<" in written or "<table>" in page:
        text = visible_text(page)
    else:
        text = unescape(_TAG.sub("", _HEADING_TAG.sub(HEADING, page)))
    return Document(source.name, unwrapped(with_rows(_LEFTOVER_EMPHASIS.sub(r"\2", text))))
