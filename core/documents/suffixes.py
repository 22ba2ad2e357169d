"""A suffix array, searched backwards as in an FM-index: one step extends many strings at once."""

from collections.abc import Callable, Collection, Sequence
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

# Suffixes are sorted by this many letters, which keeps the build linear however much the text repeats.
DEPTH = 16
_BLOCK, _SCANNED = 1 << 15, 1 << 20


class SuffixIndex:
    """All of a text's suffixes, sorted in `order`. A range bounds those that begin with one string."""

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
        """Return the range of the empty string, as an array of shape (1, 2)."""
        return np.array([[0, len(self.order)]], np.int32)

    def prepend(self, letter: int, ranges: np.ndarray) -> np.ndarray:
        """Return the strings' ranges with `letter` put before each. They must be shorter than DEPTH."""
        first, last = self._buckets[letter : letter + 2]
        return (first + np.searchsorted(self._following[first:last], ranges)).astype(np.int32)

    def uses(self, ranges: np.ndarray) -> np.ndarray:
        ends = ranges if self._uses_before is None else self._uses_before[ranges]
        return ends[:, 1] - ends[:, 0]

    def positions(self, letters: Sequence[int]) -> tuple[np.ndarray, int]:
        """Return where up to DEPTH of the letters occur, in the text's order, and how many were matched."""
        found = self.everything()
        for letter in reversed(letters[:DEPTH]):
            found = self.prepend(letter, found)
        return np.sort(self.order[slice(*found[0])]), min(len(letters), DEPTH)


class PartialIndex(SuffixIndex):
    """An index of just the places where a subsequence of some terms can stand. It takes one scan to make.

    For those subsequences of two letters or more, it gives what the whole index would.
    """

    def __init__(
        self,
        letters: np.ndarray,
        weights_at: Callable[[np.ndarray], np.ndarray] | None,
        pairs: Collection[tuple[int, int]],
    ) -> None:
        """Index the places that `pairs` allow, which are the letters that may stand side by side."""
        self.pairs = pairs
        firsts = _places_of_pairs(letters, pairs)
        places = np.union1d(firsts, firsts + 1)
        beginnings = letters.take(places[:, None] + np.arange(DEPTH), mode="clip")
        by_rank = row_order(beginnings, int(beginnings.max(initial=1)).bit_length())
        self.order = places[by_rank]
        self._first_letters = letters[self.order].astype(np.int64)
        ranks = np.empty_like(by_rank)
        ranks[by_rank] = np.arange(len(by_rank))
        at = np.searchsorted(places, firsts)
        # The ranks of the suffixes that begin with a pair, and keys for the letter and the rank that follows.
        self._paired = np.sort(ranks[at])
        self._following = np.sort(letters[firsts].astype(np.int64) * len(places) + ranks[at + 1])
        self._uses_before = np.append(0, np.cumsum(weights_at(self.order))) if weights_at else None

    def everything(self) -> np.ndarray:
        # No other string's range is reversed, not even that of the index's only letter.
        return np.array([[0, -1]], np.int32)

    def prepend(self, letter: int, ranges: np.ndarray) -> np.ndarray:
        found = np.zeros_like(ranges)
        first, end = np.searchsorted(self._following, letter * len(self.order) + ranges.astype(np.int64)).T
        is_used = end > first
        found[is_used, 0], found[is_used, 1] = (
            self._paired[first[is_used]],
            self._paired[end[is_used] - 1] + 1,
        )
        found[ranges[:, 1] < 0] = np.searchsorted(self._first_letters, [letter, letter + 1])
        return found


def _places_of_pairs(letters: np.ndarray, pairs: Collection[tuple[int, int]]) -> np.ndarray:
    """Return the positions where one of the pairs of letters begins."""
    used, columns = np.unique(np.array([*pairs], np.int64), return_inverse=True)
    column_of = np.zeros(max(letters.max(), used.max(initial=0)) + 1, np.min_scalar_type(len(used)))
    column_of[used] = np.arange(1, len(used) + 1)
    is_pair = np.zeros((len(used) + 1, len(used) + 1), bool)
    is_pair[*columns.reshape(-1, 2).T + 1] = True
    found = []
    for start in range(0, len(letters), _SCANNED):
        block = column_of.take(letters[start : start + _SCANNED + 1])
        places = np.flatnonzero(np.logical_and(block[:-1], block[1:]))
        found.append(start + places[is_pair[block[places], block[places + 1]]])
    return np.concatenate(found)


def _places_by_letter(letters: np.ndarray, buckets: np.ndarray) -> np.ndarray:
    """Return a stable argsort. Counting by blocks needs no 64-bit copy of the whole text."""
    places, filled = np.empty(len(letters), np.int32), buckets[:-1].copy()
    for start in range(0, len(letters), 8 * _BLOCK):
        block = letters[start : start + 8 * _BLOCK]
        sizes = np.bincount(block, minlength=len(filled))
        targets = np.repeat(filled - np.cumsum(sizes) + sizes, sizes) + np.arange(len(block))
        places[targets] = start + np.argsort(block, kind="stable")
        filled += sizes
    return places


def _sorted_suffixes(letters: np.ndarray, buckets: np.ndarray) -> np.ndarray:
    """Sort the suffixes by first letter, and then fully, in blocks that fit in the processor's cache."""
    order = _places_by_letter(letters, buckets)
    beginnings = sliding_window_view(np.pad(letters, (0, DEPTH)), DEPTH)
    edges = np.unique([*buckets[np.searchsorted(buckets, np.arange(0, len(order), _BLOCK))], len(order)])
    for start, end in pairwise(edges):
        block = order[start:end]
        block[:] = block[row_order(beginnings[block], len(buckets).bit_length())]
    return order


def row_order(rows: np.ndarray, letter_bits: int) -> np.ndarray:
    """Return the rows' stable order, by a radix sort on packed letters, which is far faster than lexsort."""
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
