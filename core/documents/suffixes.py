"""A suffix array, searched backwards as in an FM-index: one step extends many strings at once."""

from collections.abc import Callable, Sequence

import numpy as np

# Suffixes are sorted by this many letters, which keeps the build linear however much the text repeats.
DEPTH = 16
_BLOCK = 1 << 20


class SuffixIndex:
    """The suffixes that begin with a string lie together in `order`; a range bounds them, as a slice."""

    def __init__(self, letters: np.ndarray, weights_at: Callable[[np.ndarray], np.ndarray] | None) -> None:
        self.order = _sorted_suffixes(letters)
        self._buckets = np.concatenate([[0], np.cumsum(np.bincount(letters))])
        ranks = np.empty_like(self.order)
        ranks[self.order] = np.arange(len(letters), dtype=np.int32)
        # For each suffix, the rank of the one that begins a letter later.
        self._following = np.roll(ranks, -1)[self.order]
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


def _sorted_suffixes(letters: np.ndarray) -> np.ndarray:
    """Prefix doubling (Manber and Myers), on the text as a ring."""
    order = np.argsort(letters, kind="stable").astype(np.int32)
    ranks = letters.astype(np.int32)
    depth = 1
    while True:
        # Stepping back from a sorted order sorts by the second half; a stable sort by the first completes it.
        order -= depth
        order %= len(order)
        order = order[_stable_order(ranks[order])]
        if 2 * depth >= DEPTH:
            return order
        is_new = np.zeros(len(order), bool)
        for shift in (0, depth):
            half = np.roll(ranks, -shift)[order]
            is_new[1:] |= half[1:] != half[:-1]
        ranks[order] = np.cumsum(is_new, dtype=np.int32)
        depth *= 2


def _stable_order(keys: np.ndarray) -> np.ndarray:
    """Sorting keys packed with their places is several times faster than argsort."""
    packed = keys.astype(np.int64)
    packed <<= 32
    packed |= np.arange(len(keys), dtype=np.int32)
    packed.sort()
    packed &= 0xFFFFFFFF
    return packed
