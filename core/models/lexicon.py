"""What two word lists, jieba's dictionary and CC-CEDICT's headwords, say about a string."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np

import resources
from core.artefact import Artefact, read_artefact
from core.models.hashing import Table, keys_of, text_hash

PATH = resources.FOLDER / "starters" / "lexicon.model"

# The columns of an entry. Counts are kept as round(2 * log2(1 + count)).
FREQUENCY, POS, HEADWORD, AS_PREFIX, AS_SUFFIX, IN_ABBREVIATIONS = range(6)
COLUMNS = 6
COMMON_HEADWORD, PROPER_HEADWORD = 1, 2
# POS is 0 for a string that jieba lacks; tags not listed here share the last number.
PARTS_OF_SPEECH = ("", "n", "v", "j", "nr", "ns", "nt", "nz", "vn", "a", "i", "l", "m", "nrt", "b", "other")


@cache
def _table() -> Table:
    return Table.load(read_artefact(PATH), "words", np.uint8, COLUMNS)


def look_up(hashes: np.ndarray) -> np.ndarray:
    """The entry of each string, along a new last axis; zeros for a string in neither list."""
    return _table()[keys_of(hashes)]


def is_listed(entries: np.ndarray) -> np.ndarray:
    return (entries[..., POS] > 0) | (entries[..., HEADWORD] > 0)


def compile_lexicon(
    dictionary: Mapping[str, tuple[int, str]], headwords: Iterable[tuple[str, str]]
) -> Artefact:
    """From words with their frequency and part of speech, and headwords with their pinyin."""
    kinds: dict[str, int] = {}
    for word, pinyin in headwords:
        kinds[word] = max(kinds.get(word, 0), PROPER_HEADWORD if pinyin[:1].isupper() else COMMON_HEADWORD)
    words = sorted(dictionary.keys() | kinds.keys())
    prefixes = Counter(word[:end] for word in words for end in range(1, len(word)))
    suffixes = Counter(word[start:] for word in words for start in range(1, len(word)))
    abbreviating = Counter("".join(word for word, (_count, pos) in dictionary.items() if pos == "j"))

    def entry(word: str) -> list[int]:
        frequency, pos = dictionary.get(word, (0, ""))
        counts = (frequency, prefixes[word], suffixes[word], abbreviating[word])
        levels = [round(2 * math.log2(1 + count)) for count in counts]
        pos_number = PARTS_OF_SPEECH.index(pos if pos in PARTS_OF_SPEECH else "other")
        return [levels[0], pos_number, kinds.get(word, 0), *levels[1:]]

    hashes = np.array([text_hash(word) for word in words], np.uint64)
    keys, first = np.unique(keys_of(hashes), return_index=True)
    table = Table(keys, np.array([entry(words[index]) for index in first], np.uint8))
    return Artefact("lexicon", arrays=table.arrays("words", np.uint8))
