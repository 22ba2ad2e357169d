"""Compiling the bundled lexicon from the two word lists."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from core.artefact import Artefact
from core.models.hashing import HashTable, keys_of, text_hash
from core.models.lexicon import COMMON_HEADWORD, PARTS_OF_SPEECH, PROPER_HEADWORD, VECTOR_SCALE
from core.models.lexicon.character_vectors import describe_characters

_LARGEST_BIAS = 4


def compile_lexicon(
    dictionary: Mapping[str, tuple[int, str]], headwords: Iterable[tuple[str, str]]
) -> Artefact:
    """Make the lexicon from words with their frequency and part of speech, and headwords with pinyin."""
    kinds: dict[str, int] = {}
    for word, pinyin in headwords:
        kinds[word] = max(kinds.get(word, 0), PROPER_HEADWORD if pinyin[:1].isupper() else COMMON_HEADWORD)
    listed = {word: dictionary.get(word, (0, "")) for word in sorted(dictionary.keys() | kinds.keys())}
    prefixes = Counter(word[:end] for word in listed for end in range(1, len(word)))
    suffixes = Counter(word[start:] for word in listed for start in range(1, len(word)))
    abbreviating = Counter("".join(word for word, (_count, pos) in listed.items() if pos == "j"))
    characters, vectors, classes = describe_characters({word: pos for word, (_count, pos) in listed.items()})
    biases = _first_character_biases(listed)

    def entry(word: str) -> list[int]:
        frequency, pos = listed.get(word, (0, ""))
        counts = (frequency, prefixes[word], suffixes[word], abbreviating[word])
        levels = [round(2 * math.log2(1 + count)) for count in counts]
        pos_number = PARTS_OF_SPEECH.index(pos if pos in PARTS_OF_SPEECH else "other")
        derived = (*classes.get(word, (0, 0)), *biases.get(word, (0, 0)))
        return [levels[0], pos_number, kinds.get(word, 0), *levels[1:], *derived]

    strings = list(listed | classes)
    words = _table(strings, np.array(list(map(entry, strings))))
    by_character = _table(characters, np.rint(vectors * VECTOR_SCALE))
    return Artefact(
        "lexicon", arrays=words.arrays("words", np.uint8) | by_character.arrays("vectors", np.int8)
    )


def _table(strings: Sequence[str], values: np.ndarray) -> HashTable:
    keys, first = np.unique(keys_of(np.array(list(map(text_hash, strings)), np.uint64)), return_index=True)
    return HashTable(keys, values[first])


def _first_character_biases(listed: Collection[str]) -> dict[str, tuple[int, ...]]:
    """Measure which character of each two-character word stands in for it in other listed words.

    With 汽车工业 listed, 车工业 would count for 车 in a compound, and 车工 for 车 in a clipping.
    """
    counts: dict[str, np.ndarray] = {}
    for compound in (word for word in listed if len(word) > 2):
        for word, rest, order in ((compound[:2], compound[2:], 1), (compound[-2:], compound[:-2], -1)):
            if word not in listed or (len(rest) > 1 and rest not in listed):
                continue
            tally = counts.setdefault(word, np.zeros((2, 2)))
            for index, character in enumerate(word):
                clippings = ("".join((character, other)[::order]) for other in rest)
                tally[0, index] += "".join((character, rest)[::order]) in listed
                tally[1, index] += any(each in listed and each not in compound for each in clippings)
    return {word: _bias_levels(tally) for word, tally in counts.items()}


def _bias_levels(tally: np.ndarray) -> tuple[int, ...]:
    bias = np.rint(2 * (np.log1p(tally[:, 0]) - np.log1p(tally[:, 1])))
    return tuple(np.clip(bias, -_LARGEST_BIAS, _LARGEST_BIAS).astype(int) + _LARGEST_BIAS + 1)
