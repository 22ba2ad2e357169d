"""Pinyin keys for sorting."""

from collections.abc import Sequence
from functools import cache
from operator import add

from core.chinese import ordinary, simplified
from core.tags import PRODUCE, tags_of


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


@cache
def _usual_reading(character: str) -> str:
    character = ordinary(character)
    # A character that simplified writing has too keeps its own reading: 乾 is qian, though it folds to 干.
    is_simplified = character.encode("gb2312", "ignore")
    return _READINGS[character if is_simplified else simplified(character)][0]


def sort_key(text: str, full_form: str = "", own_tags: Sequence[str] = ()) -> str:
    """An abbreviation reads as its full form does: 厦航 is xia hang, not sha hang."""
    if full_form and (tags := tags_of(full_form, text, own_tags)):
        return " ".join(
            sound for sound, tag in zip(syllables(full_form), tags, strict=True) if tag == PRODUCE
        )
    return " ".join(syllables(text))


def syllables(text: str) -> list[str]:
    """One lower-case syllable for each character; other characters stand for themselves."""
    found = list(map(_usual_reading, text))
    text = simplified(ordinary(text))
    settled = 0
    # A listed phrase settles characters with several readings: 长沙, 厦门.
    for start, phrases in enumerate(map(_phrases().get, map(add, text, text[1:]))):
        for phrase in phrases if phrases and start >= settled else ():
            if text.startswith(phrase, start):
                settled = start + len(phrase)
                found[start:settled] = _READINGS[phrase]
                break
    return found
