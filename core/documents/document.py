"""A document's text and structure, and the limits on it."""

import hashlib
import re
import sys
from bisect import bisect
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from core.chinese import ordinary, simplified
from core.code_points import code_points
from core.errors import UserError
from core.i18n import _

if TYPE_CHECKING:
    import numpy as np

# For all of a project's documents together, since their index is held in memory.
MAX_CHARACTERS = 30_000_000
MAX_FILES = 50_000
# How far a quoted sentence reaches on each side of what it shows.
SENTENCE_REACH = 100

# From this length, converting through an array is quicker than str.translate.
_LONG_TEXT = 1000

_SENTENCE_END = re.compile("[。！？!?\n]")
_CLAUSE_END = re.compile("[，；]")


class Layout(NamedTuple):
    """Where in a document's text its pages and headings begin."""

    # Position and number, from 1. Page 0 is text whose page is not known, such as a Word file's notes.
    pages: tuple[tuple[int, int], ...] = ()
    headings: tuple[int, ...] = ()

    def page_at(self, position: int) -> int | None:
        passed = bisect(self.pages, position, key=itemgetter(0))
        return (self.pages[passed - 1][1] or None) if passed else None


class BlockKind(StrEnum):
    PARAGRAPH = "paragraph"
    HEADING = "heading"
    ROW = "row"


class Block(NamedTuple):
    kind: BlockKind
    start: int
    text: str
    page: int | None

    @property
    def cells(self) -> list[str]:
        return self.text.split("\t")


class Document(NamedTuple):
    """A file's text and layout.

    Each line of the text is a paragraph, a heading, or a table's row with tabs between its cells.
    """

    # The file's path.
    name: str
    text: str
    # For a query log: how often each line was asked.
    counts: tuple[int, ...] = ()
    layout: Layout = Layout()
    # A message for each part of the file that could not be read.
    gaps: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return title_of(self.name)

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.text}\0{self.counts}".encode()).hexdigest()

    @property
    def has_prose(self) -> bool:
        """Whether it has sentences, unlike a log of queries or a bare list."""
        return not self.counts and "。" in self.text

    def heading_at(self, position: int) -> str:
        """Return the last heading that begins at or before the position, or "" if there is none."""
        if not (passed := bisect(self.layout.headings, position)):
            return ""
        start = self.layout.headings[passed - 1]
        return self.text[start : start + SENTENCE_REACH].partition("\n")[0]

    def blocks(self) -> Iterator[Block]:
        headings = set(self.layout.headings)
        for line in re.finditer(".+", self.text):
            start, text = line.start(), line[0]
            kind = BlockKind.ROW if "\t" in text.strip() else BlockKind.PARAGRAPH
            yield Block(
                BlockKind.HEADING if start in headings else kind, start, text, self.layout.page_at(start)
            )


def title_of(name: str) -> str:
    """Return the file's own name, whichever system the path came from."""
    return re.split(r"[\\/]", name)[-1]


def search_key(text: str) -> str:
    """Return the text in one script and one character width. Positions stay as they are."""
    if len(text) < _LONG_TEXT:
        return simplified(ordinary(text))
    import numpy as np

    points = code_points(text)
    table = _key_table()
    # Each character is converted once, when it is first met.
    if len(unseen := np.unique(points[table[points] == 0])):
        table[unseen] = [ord(simplified(ordinary(chr(each)))) for each in unseen.tolist()]
    return table[points].tobytes().decode("utf-32-le", "surrogatepass")


@cache
def _key_table() -> "np.ndarray":
    import numpy as np

    return np.zeros(sys.maxunicode + 1, np.uint32)


def sentence_span(text: str, start: int, end: int) -> tuple[int, int]:
    """Find the sentence around text[start:end]. One that is too long is cut between clauses."""
    left, right = max(start - SENTENCE_REACH, 0), min(end + SENTENCE_REACH, len(text))
    if stops := [found.end() for found in _SENTENCE_END.finditer(text, left, start)]:
        left = stops[-1]
    elif left and (pause := _CLAUSE_END.search(text, left, start)):
        left = pause.end()
    while left < start and text[left].isspace():
        left += 1
    if stop := _SENTENCE_END.search(text, end, right):
        right = stop.end() - (stop[0] == "\n")
    elif right < len(text):
        right = max((found.end() for found in _CLAUSE_END.finditer(text, end, right)), default=right)
    return left, right


def check_characters(count: int) -> None:
    if count > MAX_CHARACTERS:
        raise UserError(
            _("A project's documents may hold {limit:,} characters in all. Add fewer of them.").format(
                limit=MAX_CHARACTERS
            )
        )
