"""Pinyin keys for sorting and searching."""

from functools import lru_cache

from core.chinese import simplified


@lru_cache(maxsize=200_000)
def _word_syllables(word: str) -> tuple[str, ...]:
    from pypinyin import lazy_pinyin

    return tuple(syllable.casefold() for syllable in lazy_pinyin(word, errors=list))  # type: ignore[arg-type]


def syllables(text: str) -> list[str]:
    """One lower-case syllable for each character; other characters stand for themselves."""
    from pypinyin.constants import PHRASES_DICT

    text = simplified(text)
    found: list[str] = []
    start = 0
    while start < len(text):
        # The longest listed phrase settles characters with several readings: 长沙, 厦门.
        size = next((n for n in (4, 3, 2) if text[start : start + n] in PHRASES_DICT), 1)
        found += _word_syllables(text[start : start + size])
        start += size
    return found
