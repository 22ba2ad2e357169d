"""A set of words, and where they occur in a sentence."""

import re
from collections.abc import Iterable, Set
from functools import cache

from core import cedict
from core.chinese import simplified
from core.segmentation.units import Span

MAX_WORD_LENGTH = 32
_DIGITS = "零〇一二两三四五六七八九十百千万亿"
_NUMERAL = re.compile(rf"(?:第[\d{_DIGITS}]|[\d{_DIGITS}][{_DIGITS}])[{_DIGITS}]{{0,{MAX_WORD_LENGTH - 2}}}")


class Lexicon:
    """A set of words in simplified characters.

    Single characters always count as words, and are not listed.
    """

    def __init__(self, words: Iterable[str], numerals: bool = True) -> None:
        self.words: set[str] = set()
        self._numerals = numerals
        # Every prefix of a word is a key, so a search stops as soon as it cannot succeed.
        self._is_word: dict[str, bool] = {}
        self.add(words)

    def add(self, words: Iterable[str]) -> None:
        new = [word for word in words if 1 < len(word) <= MAX_WORD_LENGTH]
        prefixes = {word[:end]: False for word in new for end in range(2, len(word))}
        self._is_word = prefixes | self._is_word | dict.fromkeys(new, True)
        self.words.update(new)

    def find(self, keys: list[str]) -> list[Span]:
        """Return the span of each word of several units, in order of start and then of end."""
        spans = []
        look_up, length = self._is_word.get, len(keys)
        for start, piece in enumerate(map(str.__add__, keys, keys[1:])):
            end = start + 2
            while (is_word := look_up(piece)) is not None:
                if is_word:
                    spans.append((start, end))
                if end == length:
                    break
                piece += keys[end]
                end += 1
        # No word list can hold every number.
        if self._numerals and _NUMERAL.search("".join(keys)):
            initials = "".join([key[0] for key in keys])
            return sorted({*spans, *(match.span() for match in _NUMERAL.finditer(initials))})
        return spans


@cache
def cedict_glosses() -> dict[str, tuple[str, ...]]:
    """Map each of CC-CEDICT's words, in simplified characters, to the glosses of all its entries."""
    glosses: dict[str, tuple[str, ...]] = {}
    for entry in cedict.entries():
        # Conversion by character can leave a traditional headword unlike its simplified one (看著, 看着).
        for word in dict.fromkeys(simplified(f"{entry.simplified} {entry.traditional}").split(" ")):
            glosses[word] = glosses.get(word, ()) + entry.glosses
    return glosses


def cedict_words() -> Set[str]:
    return cedict_glosses().keys()
