"""Pinyin keys for sorting and searching."""

from functools import cache
from operator import add

from core.chinese import ordinary, simplified


class _Readings(dict[str, list[str]]):
    def __missing__(self, word: str) -> list[str]:
        from pypinyin import lazy_pinyin

        self[word] = [each.casefold() for each in lazy_pinyin(word, errors=list)]  # type: ignore[arg-type]
        return self[word]


_READINGS = _Readings()


@cache
def _phrases() -> dict[str, list[str]]:
    """Listed phrases by their first two characters, longest first."""
    from pypinyin.constants import PHRASES_DICT

    found: dict[str, list[str]] = {}
    for phrase in sorted(PHRASES_DICT, key=len, reverse=True):
        found.setdefault(phrase[:2], []).append(phrase)
    return found


def syllables(text: str) -> list[str]:
    """One lower-case syllable for each character; other characters stand for themselves."""
    text = simplified(ordinary(text))
    found = [_READINGS[character][0] for character in text]
    settled = 0
    # A listed phrase settles characters with several readings: 长沙, 厦门.
    for start, phrases in enumerate(map(_phrases().get, map(add, text, text[1:]))):
        for phrase in phrases if phrases and start >= settled else ():
            if text.startswith(phrase, start):
                settled = start + len(phrase)
                found[start:settled] = _READINGS[phrase]
                break
    return found
