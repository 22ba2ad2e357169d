"""Seeing a text without the line breaks that fall in mid-sentence, while keeping its own positions."""

import re
from bisect import bisect, bisect_left

from core.chinese import HAN

# After a short line, a break may end a title or an item of a list.
_SOFT_BREAK = re.compile(rf"\n(?<=[^\n]{{12}}[{HAN}]\n)(?=[{HAN}])")


class Joined:
    """A text without its soft line breaks, which maps positions to and from the written text.

    In `key`, 中国 at the end of a line and 证监会 on the next are one name.
    """

    def __init__(self, key: str) -> None:
        self.key = _SOFT_BREAK.sub("", key)
        self._breaks = [found.start() for found in _SOFT_BREAK.finditer(key)]
        self._seams = [at - earlier for earlier, at in enumerate(self._breaks)]

    def from_written(self, position: int) -> int:
        return position - bisect_left(self._breaks, position)

    def to_written(self, position: int) -> int:
        return position + bisect(self._seams, position)
