"""Finding the few full forms that share most with a short form, among very many."""

from collections.abc import Sequence

import numpy as np

from core.chinese import folded
from core.code_points import CODE_POINT_COUNT, code_points
from core.segmentation.jieba_segmenter import JiebaSegmenter
from core.terms import word_spans

SHORTLIST = 12
# A full form is shortlisted only if it has this share of the best one's overlap with the short form.
_LEAST_SHARE = 0.55
# Two neighbours often come from different words, so a pair counts for less than a character.
_PAIR_WEIGHT = 0.3
_ALIKE = str.maketrans("〇零一二三四五六七八九", "00123456789", " ")


def spelling(text: str) -> str:
    """Return the text as it is compared: script, case, width, spaces and 二 for 2 make no difference."""
    return folded(text).translate(_ALIKE) or " "


class Index:
    """An inverted index of full forms, by character and by pair of neighbouring characters."""

    def __init__(self, full_forms: Sequence[str]) -> None:
        self.full_forms = full_forms
        self.texts = [spelling(each) for each in full_forms]
        self.size = len(self.texts)
        self.lengths = np.array([len(each) for each in self.texts])
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.characters = code_points("".join(self.texts)).astype(np.int64)
        owner = np.repeat(np.arange(self.size), self.lengths)
        is_inner = owner[:-1] == owner[1:]
        grams = np.concatenate([self.characters, _pairs(self.characters)[is_inner]])
        self._grams, numbers = np.unique(grams, return_inverse=True)
        postings = np.unique(numbers * self.size + np.concatenate([owner, owner[:-1][is_inner]]))
        self._holders = postings % self.size
        self._counts = np.bincount(postings // self.size)
        self._ends = np.cumsum(self._counts)
        # For each character: how many forms hold the commoner of the two pairs that it is part of.
        holders = np.zeros(len(owner) + 1)
        holders[1:-1][is_inner] = self._counts[numbers[len(owner) :]]
        self.sharers = np.maximum(np.maximum(holders[:-1], holders[1:]), 1)
        # From 0 for a character of 有限公司 in a list of companies, to 1 for one in a single form.
        self.rarity = np.log((self.size + 1) / self.sharers) / np.log(self.size + 1)
        self._bulk = np.add.reduceat(self.rarity, self.starts)
        self._begins_word = np.zeros(len(owner), bool)

    def shortlist(self, short: str) -> tuple[np.ndarray, np.ndarray, int]:
        """Return the likeliest forms, the share of `short` that each holds, and how many hold as much."""
        characters = code_points(short).astype(np.int64)
        grams = np.unique(np.concatenate([characters, _pairs(characters)]))
        places = np.minimum(np.searchsorted(self._grams, grams), len(self._grams) - 1)
        counts = self._counts[places] * (self._grams[places] == grams)
        weights = np.log((self.size + 2) / (counts + 1)) + 1
        weights[grams >= CODE_POINT_COUNT] *= _PAIR_WEIGHT
        held = np.zeros(self.size, np.float32)
        for end, count, weight in zip(self._ends[places], counts, weights / weights.sum(), strict=True):
            np.add.at(held, self._holders[end - count : end], np.float32(weight))
        most = held.max()
        found = np.flatnonzero(held > most * _LEAST_SHARE)
        shares = held[found]
        # Of forms with equal overlap, the one with the fewest other rare characters comes first.
        best = np.argsort(0.02 * self._bulk[found] - shares, kind="stable")[:SHORTLIST]
        return found[best], shares[best], int((shares > 0.95 * most).sum())

    def word_beginnings(self, forms: np.ndarray) -> np.ndarray:
        """Return a mask of the characters that begin a word. It is valid only for these forms."""
        segmenter = JiebaSegmenter()
        for form in np.unique(forms[~self._begins_word[self.starts[forms]]]).tolist():
            words = segmenter.cut(folded(self.full_forms[form]).replace(" ", "") or " ")
            self._begins_word[[self.starts[form] + span.start for _word, span in word_spans(words)]] = True
        return self._begins_word


def _pairs(characters: np.ndarray) -> np.ndarray:
    return (characters[:-1] + 1) * CODE_POINT_COUNT + characters[1:]
