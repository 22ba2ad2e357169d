"""Markdown, without the marks that would stand inside a term or between it and its definition."""

import re

from core.documents.document import Document
from core.documents.readers.plain_text import read_plain_text
from core.documents.readers.source import Source

ENDINGS = (".md", ".markdown")
# The one group of an alternative is the text to keep.
_MARKUP = re.compile(
    r"^ {0,3}(?:#{1,6} +|> ?)|<!--[^<]{0,2000}?-->"
    r"|!?\[([^\[\]\n]{0,300})\]\([^()\s]{0,2000}\)"
    r"|\*{1,3}([^*\s](?:[^*\n]{0,300}[^*\s])?)\*{1,3}|__([^_\n]{1,300})__|`([^`\n]{1,300})`",
    re.MULTILINE,
)


def read_markdown(source: Source) -> Document | None:
    if not source.has_ending(*ENDINGS):
        return None
    return Document(source.name, _without_markup(read_plain_text(source).text))


def _without_markup(text: str) -> str:
    return _MARKUP.sub(lambda found: _without_markup(found[found.lastindex]) if found.lastindex else "", text)
