"""Finding text by its pinyin, under every reading of each character.

Stored keys would multiply with each character of several readings, so the characters themselves are searched.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache

from core.chinese import folded, ordinary


def pinyin_letters(text: str) -> str:
    """Folded text as the letters to search for, with v for ü and no tones; empty if it cannot be pinyin."""
    letters = re.sub("[\u0300\u0301\u0304\u030c'’]", "", unicodedata.normalize("NFD", text))
    letters = letters.replace("u\u0308", "v")
    return letters if re.fullmatch("[a-z]+", letters) else ""


@cache
def _readings(code: int) -> frozenset[str]:
    """A Latin letter reads as itself."""
    from pypinyin.pinyin_dict import pinyin_dict

    character = ordinary(chr(code))
    listed = pinyin_dict.get(ord(character)) or folded(character)
    found = set(filter(None, map(pinyin_letters, listed.split(","))))
    return frozenset(found | {each.replace("v", "u") for each in found if len(each) > 1})


def lines_spelling(lines: str, letters: str) -> list[int]:
    """The lines, counted from 0, with a run of characters that the letters spell or are the initials of.

    The last syllable may be unfinished.
    """
    import numpy as np

    # The closing line break ends every run, so no match can step past the end.
    codes = np.frombuffer((lines + "\n").encode("utf-32-le"), np.uint32).astype(np.intp)
    counts = np.bincount(codes)
    read_as = defaultdict(list)
    for code in np.flatnonzero(counts).tolist():
        for reading in _readings(code):
            read_as[reading].append(code)

    def after(places: np.ndarray | None, readings: list[str]) -> np.ndarray:
        """Those of the places that have one of the readings, each moved on by one. None is every place."""
        fits = np.zeros(len(counts), bool)
        fits[[code for reading in readings for code in read_as[reading]]] = True
        return 1 + (np.flatnonzero(fits[codes]) if places is None else places[fits[codes[places]]])

    def beginning(start: str) -> list[str]:
        return [reading for reading in read_as if reading.startswith(start)]

    initials = after(None, beginning(letters[0]))
    for letter in letters[1:]:
        initials = after(initials, beginning(letter))
    ends = [initials]
    # For each number of letters, the places that a run which spells just so many has reached.
    reached: dict[int, list[np.ndarray]] = defaultdict(list)
    for done in range(len(letters)):
        if done and not reached[done]:
            continue
        places = np.unique(np.concatenate(reached[done])) if done else None
        ends.append(after(places, beginning(letters[done:])))
        for reading in read_as:
            if letters.startswith(reading, done):
                reached[done + len(reading)].append(after(places, [reading]))
    breaks = np.flatnonzero(codes == ord("\n"))
    return np.unique(np.searchsorted(breaks, np.concatenate(ends) - 1)).tolist()
