"""The words by which files are read, from resources/vocabulary.toml."""

import re
import tomllib
from functools import cache

from core.chinese import folded
from resources import FOLDER

_LONGEST_CUE = 100


@cache
def _entries() -> dict[str, list[str]]:
    return tomllib.loads((FOLDER / "vocabulary.toml").read_text("utf-8"))


def any_of(*kinds: str) -> str:
    """Return a regular expression for any entry of these kinds."""
    return f"(?:{'|'.join(entry for kind in kinds for entry in _entries()[kind])})"


@cache
def pattern(*kinds: str) -> re.Pattern[str]:
    return re.compile(any_of(*kinds))


def has_word(text: str, *kinds: str) -> bool:
    """Say whether an entry of these kinds occurs in the text."""
    return bool(pattern(*kinds).search(folded(text[:_LONGEST_CUE])))


def is_word(text: str, *kinds: str) -> bool:
    """Say whether the whole text is an entry of these kinds."""
    return len(text) < _LONGEST_CUE and bool(pattern(*kinds).fullmatch(folded(text)))


def letters(text: str) -> str:
    """Return the folded text without spaces and punctuation, which is how headings are compared."""
    return re.sub(r"[\W_]", "", folded(text[:_LONGEST_CUE]))
