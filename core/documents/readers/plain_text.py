"""Text files."""

from core.documents.document import Document, check_characters
from core.documents.readers.source import SourceFile
from core.documents.readers.structure import PAGE
from core.documents.readers.wrapping import unwrapped


def read_plain_text(source: SourceFile) -> Document:
    """Return the file's text as it is written."""
    blocks, length = [], 0
    for block in source.text.blocks():
        blocks.append(block)
        check_characters(length := length + len(block))
    return Document(source.name, "".join(blocks))


def read_prose(source: SourceFile) -> Document:
    """Return the file's text with wrapped lines joined. Form feeds, if it has any, divide its pages."""
    text = read_plain_text(source).text.replace("\r\n", "\n")
    if "\f" in text:
        text = PAGE + text.replace("\n\f", "\f").replace("\f", "\n" + PAGE)
    return Document(source.name, unwrapped(text))
