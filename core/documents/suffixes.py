"""A suffix array, searched backwards as in an FM-index: one step extends many strings at once."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

# Suffixes are sorted by this many letters, which keeps the build linear however much the text repeats.
DEPTH = 16
_BLOCK = 1 << 15


class SuffixIndex:
    """The suffixes that begin with a string lie together in `order`; a range bounds them, as a slice."""

    def __init__(self, letters: np.ndarray, weights_at: Callable[[np.ndarray], np.ndarray] | None) -> None:
        self._buckets = np.concatenate([[0], np.cumsum(np.bincount(letters))])
        self.order = _sorted_suffixes(letters, self._buckets)
        # For each letter in turn, the ranks of the suffixes that follow it.
        self._following = _places_by_letter(np.roll(letters, 1)[self.order], self._buckets)
        self._uses_before = None
        if weights_at:
            self._uses_before = np.zeros(len(letters) + 1, np.int64)
            for start in range(0, len(letters), _BLOCK):
                self._uses_before[start + 1 : start + 1 + _BLOCK] = weights_at(
                    self.order[start : start + _BLOCK]
                )
            np.cumsum(self._uses_before, out=self._uses_before)

    def everything(self) -> np.ndarray:
        """The range of the empty string, as an array of shape (1, 2)."""
        return np.array([[0, len(self.order)]], np.int32)

    def prepend(self, letter: int, ranges: np.ndarray) -> np.ndarray:
        """The ranges of the same strings after `letter`. The strings must be shorter than DEPTH."""
        first, last = self._buckets[letter : letter + 2]
        return (first + np.searchsorted(self._following[first:last], ranges)).astype(np.int32)

    def uses(self, ranges: np.ndarray) -> np.ndarray:
        ends = ranges if self._uses_before is None else self._uses_before[ranges]
        return ends[:, 1] - ends[:, 0]

    def positions(self, letters: Sequence[int]) -> tuple[np.ndarray, int]:
        """Where the first letters occur, in the text's order, and how many of them that is."""
        found = self.everything()
        for letter in reversed(letters[:DEPTH]):
            found = self.prepend(letter, found)
        return np.sort(self.order[slice(*found[0])]), min(len(letters), DEPTH)


def _places_by_letter(letters: np.ndarray, buckets: np.ndarray) -> np.ndarray:
    """A stable argsort, as a counting sort by blocks, which needs no 64-bit copy of the whole."""
    places, filled = np.empty(len(letters), np.int32), buckets[:-1].copy()
    for start in range(0, len(letters), 8 * _BLOCK):
        block = letters[start : start + 8 * _BLOCK]
        sizes = np.bincount(block, minlength=len(filled))
        targets = np.repeat(filled - np.cumsum(sizes) + sizes, sizes) + np.arange(len(block))
        places[targets] = start + np.argsort(block, kind="stable")
        filled += sizes
    return places


def _sorted_suffixes(letters: np.ndarray, buckets: np.ndarray) -> np.ndarray:
    """By first letter, and then a few letters' suffixes at a time, which fit in the processor's cache."""
    order = _places_by_letter(letters, buckets)
    beginnings = sliding_window_view(np.pad(letters, (0, DEPTH)), DEPTH)
    edges = np.unique([*buckets[np.searchsorted(buckets, np.arange(0, len(order), _BLOCK))], len(order)])
    for start, end in pairwise(edges):
        block = order[start:end]
        block[:] = block[row_order(beginnings[block], len(buckets).bit_length())]
    return order


def row_order(rows: np.ndarray, letter_bits: int) -> np.ndarray:
    """A radix sort. Sorting a few letters packed with their row's place is far faster than lexsort."""
    place_bits = len(rows).bit_length()
    step = (63 - place_bits) // letter_bits
    places = order = np.arange(len(rows))
    for first in reversed(range(0, rows.shape[1], step)):
        packed = np.zeros(len(rows), np.int64)
        for column in rows.T[first : first + step]:
            packed <<= letter_bits
            packed |= column
        packed = packed[order] << place_bits | places
        packed.sort()
        order = order[packed & ((1 << place_bits) - 1)]
    return order
