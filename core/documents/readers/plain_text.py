"""Text files."""

from core.documents.document import Document, check_characters
from core.documents.readers.source import Source


def read_plain_text(source: Source) -> Document:
    blocks, length = [], 0
    for block in source.text.blocks():
        blocks.append(block)
        check_characters(length := length + len(block))
    return Document(source.name, "".join(blocks))
