"""A document's text, and the limits on it."""

import hashlib
import re
from typing import NamedTuple

from core.chinese import ordinary, simplified
from core.errors import UserError
from core.i18n import _

# For all of a project's documents together, since their index is held in memory.
MAX_CHARACTERS = 30_000_000
MAX_FILES = 50_000
# How far a quoted sentence reaches on each side of what it shows.
SENTENCE_REACH = 100

_SENTENCE_END = re.compile("[。！？!?\n]")


class Document(NamedTuple):
    # The file's path.
    name: str
    text: str
    # For a query log: how often each line was asked.
    counts: tuple[int, ...] = ()

    @property
    def title(self) -> str:
        return title_of(self.name)

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.text}\0{self.counts}".encode()).hexdigest()


def title_of(name: str) -> str:
    """The file's own name, whichever system the path came from."""
    return re.split(r"[\\/]", name)[-1]


def search_key(text: str) -> str:
    """The text in one script and one character width. Positions stay as they are."""
    return simplified(ordinary(text))


def sentence_span(text: str, start: int, end: int) -> tuple[int, int]:
    """The sentence around text[start:end]."""
    left = max(start - SENTENCE_REACH, 0)
    left = max((found.end() for found in _SENTENCE_END.finditer(text, left, start)), default=left)
    while left < start and text[left].isspace():
        left += 1
    stop = _SENTENCE_END.search(text, end, end + SENTENCE_REACH)
    return left, stop.end() - (stop[0] == "\n") if stop else min(end + SENTENCE_REACH, len(text))


def check_characters(count: int) -> None:
    if count > MAX_CHARACTERS:
        raise UserError(
            _("A project's documents may hold {limit:,} characters in all. Add fewer of them.").format(
                limit=MAX_CHARACTERS
            )
        )
