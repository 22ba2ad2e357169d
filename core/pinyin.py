"""Pinyin keys for sorting, from pypinyin's tables. Many texts at once take far less time than one by one."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, compress, pairwise
from typing import TYPE_CHECKING

from core.chinese import ordinary, simplified
from core.code_points import CODE_POINT_COUNT, code_points
from core.tags import PRODUCE, tags_of

if TYPE_CHECKING:
    import numpy as np

# Phrases are found by a 64-bit rolling hash. Its top bits index a table of the hashes worth extending.
_MULTIPLIER, _TABLE_BITS = 0x9E3779B97F4A7C15, 22


@cache
def _toneless(syllable: str) -> str:
    from pypinyin.contrib.tone_convert import to_normal

    return to_normal(syllable)


class _Tables:
    """The readings of characters and phrases, as arrays. Characters are filled in as they are met."""

    def __init__(self) -> None:
        import numpy as np
        from pypinyin.constants import PHRASES_DICT, PINYIN_DICT

        self._character_readings = PINYIN_DICT
        self._phrase_readings = list(PHRASES_DICT.values())
        self._toneless_phrases: dict[int, list[str]] = {}
        # By code point: the usual reading, and one more than the code point of the simplified character.
        self._usual = np.empty(CODE_POINT_COUNT, object)
        self._plain = np.zeros(CODE_POINT_COUNT, np.uint32)
        self._may_begin_phrase = np.zeros(1 << _TABLE_BITS, bool)
        phrases = np.array(list(PHRASES_DICT))
        hashes = np.zeros(len(phrases), np.uint64)
        for codes in phrases.view(np.uint32).reshape(len(phrases), -1).T:
            hashes = np.where(codes, _extended(hashes, codes + 1), hashes)
            self._may_begin_phrase[hashes >> (64 - _TABLE_BITS)] = True
        self._phrase_order = np.argsort(hashes)
        self._phrase_hashes = hashes[self._phrase_order]

    def syllables(self, text: str) -> list[str]:
        import numpy as np

        codes = code_points(text).astype(np.intp)
        for code in set(codes[self._plain[codes] == 0].tolist()):
            self._learn(code)
        found = self._usual[codes].tolist()
        settled = 0
        # The longest listed phrase settles characters with several readings: 长沙, 厦门.
        for start, phrase in self._longest_phrases(self._plain[codes]):
            if start >= settled:
                reading = self._toneless_phrases.get(phrase) or self._read_phrase(phrase)
                settled = start + len(reading)
                found[start:settled] = reading
        return found

    def _learn(self, code: int) -> None:
        character = ordinary(chr(code))
        plain = simplified(character)
        # One that simplified writing has too keeps its own reading: 乾 is qian, though it folds to 干.
        if not character.encode("gb2312", "ignore"):
            character = plain
        listed = self._character_readings.get(ord(character))
        self._usual[code] = _toneless(listed.partition(",")[0]) if listed else character.casefold()
        self._plain[code] = ord(plain) + 1

    def _read_phrase(self, phrase: int) -> list[str]:
        self._toneless_phrases[phrase] = [_toneless(each[0]) for each in self._phrase_readings[phrase]]
        return self._toneless_phrases[phrase]

    def _longest_phrases(self, plain: "np.ndarray") -> "zip[tuple[int, int]]":
        """Return each place where a listed phrase begins, with the index of the longest one."""
        import numpy as np

        longest = np.full(len(plain), -1)
        starts, hashes = np.arange(len(plain)), _extended(np.zeros(len(plain), np.uint64), plain)
        length = 1
        while len(starts):
            hashes = _extended(hashes, plain.take(starts + length, mode="clip"))
            length += 1
            going_on = self._may_begin_phrase[hashes >> (64 - _TABLE_BITS)] & (starts + length <= len(plain))
            starts, hashes = starts[going_on], hashes[going_on]
            places = self._phrase_hashes[:-1].searchsorted(hashes)
            is_phrase = self._phrase_hashes[places] == hashes
            longest[starts[is_phrase]] = self._phrase_order[places[is_phrase]]
        starts = np.flatnonzero(longest >= 0)
        return zip(starts.tolist(), longest[starts].tolist(), strict=True)


def _extended(hashes: "np.ndarray", codes: "np.ndarray") -> "np.ndarray":
    """Return the hashes of the same strings with one more character each."""
    return (hashes + codes) * _MULTIPLIER


_tables = cache(_Tables)


def syllables(text: str) -> list[str]:
    """Return one lower-case syllable for each character. A character with no pinyin stands for itself."""
    return _tables().syllables(text)


def syllables_of_each(texts: Sequence[str]) -> list[list[str]]:
    found = syllables("\n".join(texts)) if texts else []
    starts = accumulate((len(text) + 1 for text in texts), initial=0)
    return [found[start : end - 1] for start, end in pairwise(starts)]


def sort_keys(texts: Sequence[str]) -> list[str]:
    """Return each text's syllables, with spaces between."""
    return list(map(" ".join, syllables_of_each(texts)))


def abbreviation_sort_keys(pairs: Sequence[tuple[str, str, Sequence[str]]]) -> list[str]:
    """Return a sort key for each abbreviation, which is given with its full form and any known taggings.

    An abbreviation reads as its full form does: 厦航 is xia hang, not sha hang.
    """
    taggings = [tags_of(full_form, text, own_tags) for text, full_form, own_tags in pairs]
    read = syllables_of_each(
        [pair[1] if tags else pair[0] for pair, tags in zip(pairs, taggings, strict=True)]
    )
    return [
        " ".join(compress(sounds, map(PRODUCE.__eq__, tags)) if tags else sounds)
        for sounds, tags in zip(read, taggings, strict=True)
    ]
