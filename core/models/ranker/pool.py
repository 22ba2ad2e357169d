"""The candidates of a batch as arrays, by form, slot and character."""

from functools import cached_property

import numpy as np

from core.models.hashing import BASE
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import Shortlist, kept_characters


class Pool:
    """A batch's candidates as arrays.

    `masks` and `lengths` are (forms, slots), and `kept` is (forms, slots, characters).
    """

    def __init__(self, batch: Batch, shortlist: Shortlist) -> None:
        self.batch = batch
        self.shortlist = shortlist
        self.masks = shortlist.masks
        self.kept = kept_characters(self.masks, batch.length)
        self.lengths = np.bitwise_count(self.masks).astype(np.int64)

    def patterns(self, starts: np.ndarray, widths: np.ndarray) -> np.ndarray:
        """Return each mask's bits within each span, as (forms, slots, spans). Spans are (forms, spans)."""
        window = (np.uint64(1) << widths.astype(np.uint64)) - np.uint64(1)
        return (self.masks[..., None] >> starts.astype(np.uint64)[:, None]) & window[:, None]

    @cached_property
    def word_patterns(self) -> np.ndarray:
        return self.patterns(self.batch.by_word(self.batch.position), self.batch.word_lengths)

    @cached_property
    def sources(self) -> np.ndarray:
        """Each kept character's index in the form, as (forms, slots, longest); arbitrary past the last."""
        return np.argsort(1 - self.kept, axis=2, kind="stable")[..., : max(self.lengths.max(), 3)]

    @cached_property
    def characters(self) -> np.ndarray:
        """Each candidate's code points, padded with zeros, as (forms, slots, longest)."""
        found = self.batch.characters[np.arange(self.batch.size)[:, None, None], self.sources]
        return found * (np.arange(found.shape[2]) < self.lengths[..., None])

    @cached_property
    def pairs(self) -> np.ndarray:
        """The hashes of each candidate's character bigrams, as (forms, slots, longest - 1)."""
        return self.characters[..., :-1] * BASE + self.characters[..., 1:]

    @cached_property
    def has_pair(self) -> np.ndarray:
        return self.characters[..., 1:] > 0

    @cached_property
    def is_join(self) -> np.ndarray:
        """Whether each bigram joins two characters that are not neighbours in the form."""
        return self.has_pair & (np.diff(self.sources, axis=2) > 1)

    def ending(self, length: int) -> np.ndarray:
        """Return the hash of each candidate's last `length` characters, or zero unless it is longer."""
        return self._part(self.lengths - length, length)

    def beginning(self, length: int) -> np.ndarray:
        return self._part(np.zeros_like(self.lengths), length)

    def _part(self, starts: np.ndarray, length: int) -> np.ndarray:
        width = self.characters.shape[2]
        first = np.arange(starts.size).reshape(starts.shape) * width + starts
        hashes = np.zeros(starts.shape, np.uint64)
        for offset in range(length):
            hashes = hashes * BASE + self.characters.take(first + offset, mode="clip")
        return hashes * (self.lengths > length)
