"""Compiling the bundled lexicon from the two word lists."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds
from sklearn.cluster import KMeans

from core.artefact import Artefact
from core.models.hashing import Table, keys_of, text_hash
from core.models.lexicon import COMMON_HEADWORD, PARTS_OF_SPEECH, PROPER_HEADWORD

_CLASS_COUNTS = (40, 250)
_VECTOR_SIZE = 48
_FEWEST_USES = 4
_LARGEST_LEAD = 4


def compile_lexicon(
    dictionary: Mapping[str, tuple[int, str]], headwords: Iterable[tuple[str, str]]
) -> Artefact:
    """From words with their frequency and part of speech, and headwords with their pinyin."""
    kinds: dict[str, int] = {}
    for word, pinyin in headwords:
        kinds[word] = max(kinds.get(word, 0), PROPER_HEADWORD if pinyin[:1].isupper() else COMMON_HEADWORD)
    listed = {word: dictionary.get(word, (0, "")) for word in sorted(dictionary.keys() | kinds.keys())}
    prefixes = Counter(word[:end] for word in listed for end in range(1, len(word)))
    suffixes = Counter(word[start:] for word in listed for start in range(1, len(word)))
    abbreviating = Counter("".join(word for word, (_count, pos) in listed.items() if pos == "j"))
    classes, leads = _character_classes(listed), _leads(listed)

    def entry(word: str) -> list[int]:
        frequency, pos = listed.get(word, (0, ""))
        counts = (frequency, prefixes[word], suffixes[word], abbreviating[word])
        levels = [round(2 * math.log2(1 + count)) for count in counts]
        pos_number = PARTS_OF_SPEECH.index(pos if pos in PARTS_OF_SPEECH else "other")
        derived = (*classes.get(word, (0, 0)), *leads.get(word, (0, 0)))
        return [levels[0], pos_number, kinds.get(word, 0), *levels[1:], *derived]

    strings = list(listed | classes)
    keys, first = np.unique(keys_of(np.array(list(map(text_hash, strings)), np.uint64)), return_index=True)
    table = Table(keys, np.array([entry(strings[index]) for index in first], np.uint8))
    return Artefact("lexicon", arrays=table.arrays("words", np.uint8))


def _character_classes(listed: Mapping[str, tuple[int, str]]) -> dict[str, tuple[int, ...]]:
    """Groups, such as those of chemistry or of transliteration, from the company characters keep in words."""
    uses = Counter("".join(listed))
    rows = {each: row for row, each in enumerate(each for each in uses if uses[each] >= _FEWEST_USES)}
    columns: dict[object, int] = {}
    cells = Counter(
        (rows[character], columns.setdefault(context, len(columns)))
        for word, (_frequency, pos) in listed.items()
        for index, character in enumerate(word)
        if character in rows
        for context in (
            "<" + word[index - 1 : index],
            ">" + word[index + 1 : index + 2],
            (pos, min(len(word), 4), index == 0, index == len(word) - 1),
        )
    )
    counts = sparse.coo_array((np.sqrt(list(cells.values())), tuple(np.array(list(cells)).T)))
    # Positive mutual information, reduced to a few dimensions.
    by_row, by_column = counts.sum(axis=1), counts.sum(axis=0) ** 0.75
    expected = by_row[counts.row] * by_column[counts.col] / by_column.sum()
    counts.data = np.maximum(np.log(counts.data / expected), 0)
    vectors, strengths, _contexts = svds(counts.tocsr(), _VECTOR_SIZE, random_state=0)
    vectors *= np.sqrt(strengths)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    weights = np.sqrt([uses[character] for character in rows])
    groupings = [
        KMeans(count, n_init=1, random_state=0).fit_predict(vectors, sample_weight=weights) + 1
        for count in _CLASS_COUNTS
    ]
    return dict(zip(rows, zip(*groupings, strict=True), strict=True))


def _leads(listed: Collection[str]) -> dict[str, tuple[int, ...]]:
    """汽车工业 beside 车工业 would count for 车 in a compound, and beside 车工 in a clipping."""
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
    return {word: _lead_levels(tally) for word, tally in counts.items()}


def _lead_levels(tally: np.ndarray) -> tuple[int, ...]:
    lead = np.rint(2 * (np.log1p(tally[:, 0]) - np.log1p(tally[:, 1])))
    return tuple(np.clip(lead, -_LARGEST_LEAD, _LARGEST_LEAD).astype(int) + _LARGEST_LEAD + 1)
