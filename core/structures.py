"""A term's word structure: the lengths of its words, as in 2+2, or their parts of speech, as in n+v."""

import re
from collections.abc import Callable, Sequence

from core.chinese import folded
from core.terms import Word

_SLOT = re.compile(r"\*|([a-z]{1,4}|\?)?([0-9]{1,2})?")
_UNKNOWN = "?"


def lengths_of(words: Sequence[Word]) -> str:
    return "+".join(str(len(word.text)) for word in words)


def classes_of(words: Sequence[Word]) -> str:
    """A tag's first letter is its main class: ns, a place name, is a noun."""
    return "+".join((word.pos[:1] or _UNKNOWN).lower() for word in words)


def structure_of(words: Sequence[Word]) -> str:
    """Both at once, as in ns:2+n:2, for `structure_test` to look at."""
    return "+".join(f"{word.pos.lower() or _UNKNOWN}:{len(word.text)}" for word in words)


def structure_test(query: str) -> Callable[[str], object] | None:
    """None if the query is no structure. Each word is a length, the start of a tag, both (n2), or *."""
    slots = []
    for slot in folded(query).split("+"):
        if not (match := _SLOT.fullmatch(slot.strip())) or not match[0]:
            return None
        slots.append(f"{re.escape(match[1] or '')}[^:+]*:{match[2] or '[0-9]+'}")
    return re.compile(r"\+".join(slots)).fullmatch
