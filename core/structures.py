"""A term's word structure: the lengths of its words, as in 2+2, or their parts of speech, as in n+v."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from core.chinese import folded
from core.terms import MAX_TERM_LENGTH, Word

_SLOT = re.compile(r"\*|([a-z]{1,4}|\?)?([0-9]{1,2})?")
_UNKNOWN = "?"


def lengths_of(words: Sequence[Word]) -> str:
    return "+".join(str(len(word.text)) for word in words)


def classes_of(words: Sequence[Word]) -> str:
    """Return the words' main classes, as in n+v. That is a tag's first letter: ns, a place, is a noun."""
    return "+".join((word.pos[:1] or _UNKNOWN).lower() for word in words)


def structure_of(words: Sequence[Word]) -> str:
    """Return each word's part of speech and length, as in ns:2+n:2."""
    return "+".join([f"{pos.lower() or _UNKNOWN}:{len(text)}" for text, pos in words])


class StructureQuery(NamedTuple):
    # Tests what `structure_of` returns.
    fits: Callable[[str], object]
    # The lengths that a term which fits may have.
    lengths: range


def parse_structure(query: str) -> StructureQuery | None:
    """Read a query in which each word is a length, the start of a tag, both (n2), or *. None if it is not."""
    slots = [_SLOT.fullmatch(slot.strip()) for slot in folded(query).split("+")]
    words = [match.groups("") for match in slots if match and match[0]]
    if len(words) < len(slots):
        return None
    pattern = r"\+".join(f"{re.escape(tag)}[^:+]*:{length or '[0-9]+'}" for tag, length in words)
    shortest = sum(int(length or 1) for _tag, length in words)
    longest = shortest if all(length for _tag, length in words) else MAX_TERM_LENGTH
    return StructureQuery(re.compile(pattern).fullmatch, range(shortest, longest + 1))
