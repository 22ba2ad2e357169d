"""The pieces that no segmenter cuts: a Chinese character, a foreign word, a number or a punctuation mark."""

import re
from itertools import accumulate

from core.chinese import HAN, has_chinese, simplified

_MARKS = "\u0300-\u036f\ufe00-\ufe0f\U000e0100-\U000e01ef"
_FOREIGN = rf"[^\W{HAN}]"
_UNIT = re.compile(
    rf"[{HAN}][{_MARKS}]*"
    # A joining mark stays inside os.path, 3.14, A-AVG and 1,000.
    rf"|{_FOREIGN}(?:{_FOREIGN}|[{_MARKS}]|[.'\-](?={_FOREIGN})|(?<=\d),(?=\d{{3}}(?!\d)))*+(?:(?<=\d)[%％])?"
    rf"|\s+|…+|—+|.[{_MARKS}]*"
)

Span = tuple[int, int]


def keys_of(text: str) -> list[str]:
    """Split a text into units, in simplified characters for look-up. A run of white space is one unit."""
    return _UNIT.findall(simplified(text))


def symbol_of(key: str) -> str:
    """Return the character that stands for a unit in a model: 0 for any number, A for any foreign word."""
    first = key[0]
    if has_chinese(first):
        return first
    if first.isdigit():
        return "0"
    return "A" if first.isalnum() or first == "_" else first


def offsets_of(keys: list[str]) -> list[int]:
    """Return where each unit begins in the text, and where the last ends."""
    return list(accumulate(map(len, keys), initial=0))


def words_at(text: str, keys: list[str], ends: list[int]) -> list[str]:
    """Return the words, in the text's own characters, that end at the given positions among its units."""
    offsets = offsets_of(keys)
    return [text[offsets[start] : offsets[end]] for start, end in zip([0, *ends], ends, strict=False)]
