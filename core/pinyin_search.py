"""Finding text by its pinyin, under every reading of each character.

Stored keys would multiply with each character of several readings, so the characters themselves are searched.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from typing import TYPE_CHECKING

from core.chinese import folded, ordinary
from core.code_points import code_points

if TYPE_CHECKING:
    import numpy as np


def pinyin_letters(text: str) -> str:
    """Turn folded text into pinyin letters, with v for ü and no tones. Other text gives none."""
    letters = re.sub("[\u0300\u0301\u0304\u030c'’]", "", unicodedata.normalize("NFD", text))
    letters = letters.replace("u\u0308", "v")
    return letters if re.fullmatch("[a-z]+", letters) else ""


@cache
def _readings(code: int) -> frozenset[str]:
    """Return every toneless reading of a character. A Latin letter reads as itself."""
    from pypinyin.pinyin_dict import pinyin_dict

    character = ordinary(chr(code))
    listed = pinyin_dict.get(ord(character)) or folded(character)
    found = set(filter(None, map(pinyin_letters, listed.split(","))))
    return frozenset(found | {each.replace("v", "u") for each in found if len(each) > 1})


class PinyinSearch:
    """Lines of text, prepared for searches by pinyin."""

    def __init__(self, lines: str) -> None:
        import numpy as np

        # The closing line break ends every run, so no match can step past the end.
        self._codes = code_points(lines + "\n").view(np.int32)
        self._line_at = np.cumsum(self._codes == ord("\n"), dtype=np.int32)
        counts = np.bincount(self._codes)
        self._alphabet = len(counts)
        self._read_as = defaultdict(list)
        for code in np.flatnonzero(counts).tolist():
            for reading in _readings(code):
                self._read_as[reading].append(code)

    def lines_spelling(self, letters: str) -> list[int]:
        """Return the lines, from 0, with characters that the letters spell or are the initials of.

        The last syllable may be unfinished.
        """
        import numpy as np

        initials = self._after(None, self._beginning(letters[0]))
        for letter in letters[1:]:
            initials = self._after(initials, self._beginning(letter))
        ends = [initials]
        # For each number of letters, the places that a run which spells just so many has reached.
        reached: dict[int, list[np.ndarray]] = defaultdict(list)
        for done in range(len(letters)):
            if done and not reached[done]:
                continue
            places = np.unique(np.concatenate(reached[done])) if done else None
            ends.append(self._after(places, self._beginning(letters[done:])))
            for reading in self._read_as:
                if letters.startswith(reading, done):
                    reached[done + len(reading)].append(self._after(places, [reading]))
        return np.flatnonzero(np.bincount(self._line_at[np.concatenate(ends) - 1])).tolist()

    def _beginning(self, start: str) -> list[str]:
        return [reading for reading in self._read_as if reading.startswith(start)]

    def _after(self, places: "np.ndarray | None", readings: list[str]) -> "np.ndarray":
        """Return the place after each one that has one of the readings. None stands for every place."""
        import numpy as np

        fits = np.zeros(self._alphabet, bool)
        fits[[code for reading in readings for code in self._read_as[reading]]] = True
        return 1 + (
            np.flatnonzero(fits.take(self._codes)) if places is None else places[fits[self._codes[places]]]
        )
