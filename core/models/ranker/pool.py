"""The candidates of a batch as arrays, by form, slot and character."""

from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.models.hashing import BASE
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import Shortlist, kept_characters


class Bigrams(NamedTuple):
    """Every candidate's pairs of neighbouring characters, end to end."""

    # Places among the pool's candidates, and among the batch's characters, both counted row by row.
    candidate: np.ndarray
    first: np.ndarray
    second: np.ndarray
    hashes: np.ndarray
    # Whether the two are not neighbours in the form.
    is_join: np.ndarray


class Pool:
    """A batch's candidates as arrays. They are (forms, slots) unless they say otherwise."""

    def __init__(self, batch: Batch, shortlist: Shortlist) -> None:
        self.batch = batch
        self.shortlist = shortlist
        self.masks = shortlist.masks
        self.kept = kept_characters(self.masks, batch.length)  # (forms, slots, characters)
        self.lengths = np.bitwise_count(self.masks).astype(np.int64)
        self._parts: dict[tuple[bool, int], np.ndarray] = {}

    def rescored(self, scores: np.ndarray) -> "Pool":
        """Return the same candidates with other scores. What has been worked out about them is kept."""
        pool = copy(self)
        pool.shortlist = self.shortlist._replace(scores=scores)
        return pool

    def patterns(self, starts: np.ndarray, widths: np.ndarray | int) -> np.ndarray:
        """Return each mask's bits within each span, as (spans, forms, slots). Spans are (spans, forms)."""
        window = (np.uint64(1) << np.asarray(widths, np.uint64)) - np.uint64(1)
        return (self.masks >> starts.astype(np.uint64)[..., None]) & window[..., None]

    @cached_property
    def word_patterns(self) -> np.ndarray:
        """Each mask's bits within each word, as (words, forms, slots)."""
        return self.patterns(self.batch.by_word(self.batch.position), self.batch.word_lengths)

    @cached_property
    def runs(self) -> np.ndarray:
        """How many unbroken stretches of the form each candidate keeps."""
        return np.bitwise_count(self.masks & ~(self.masks << np.uint64(1)))

    @cached_property
    def first(self) -> np.ndarray:
        """The index in the form of the first kept character, or 0 for NULL."""
        return self._places.take(self._starts) % self.batch.length * (self.masks > 0)

    @cached_property
    def last(self) -> np.ndarray:
        """The index in the form of the last kept character, or 0 for NULL."""
        return self._places.take(self._starts + self.lengths - 1) % self.batch.length * (self.masks > 0)

    @cached_property
    def bigrams(self) -> Bigrams:
        owners = np.arange(self.masks.size).repeat(self.lengths.ravel())
        at = np.flatnonzero(owners[:-1] == owners[1:])
        first, second = self._places.take(at), self._places.take(at + 1)
        hashes = self._characters.take(at) * BASE + self._characters.take(at + 1)
        return Bigrams(owners.take(at), first, second, hashes, second - first > 1)

    def over_bigrams(self, values: np.ndarray) -> np.ndarray:
        """Return each candidate's sum of `values`, which has one for each of `bigrams`."""
        return np.bincount(self.bigrams.candidate, values, self.masks.size).reshape(self.masks.shape)

    def beginning(self, length: int) -> np.ndarray:
        """Return the hash of each candidate's first `length` characters, or zero unless it is longer."""
        return self._part(False, length)

    def ending(self, length: int) -> np.ndarray:
        """Return the hash of each candidate's last `length` characters, or zero unless it is longer."""
        return self._part(True, length)

    def _part(self, at_end: bool, length: int) -> np.ndarray:
        if (at_end, length) not in self._parts:
            starts = self._starts + at_end * (self.lengths - length)
            hashes = np.zeros(starts.shape, np.uint64)
            for offset in range(length):
                hashes = hashes * BASE + self._characters.take(starts + offset, mode="clip")
            self._parts[at_end, length] = hashes * (self.lengths > length)
        return self._parts[at_end, length]

    @cached_property
    def _places(self) -> np.ndarray:
        """Where the batch has each kept character, for the candidates end to end, and a spare place."""
        # The candidates of a form each take a row of `kept`, but share one row of the batch.
        rows = np.arange(self.masks.size)
        shifts = (rows - rows // self.masks.shape[1]) * self.batch.length
        return np.append(np.flatnonzero(self.kept.view(bool)) - shifts.repeat(self.lengths.ravel()), 0)

    @cached_property
    def _characters(self) -> np.ndarray:
        return self.batch.characters.take(self._places)

    @cached_property
    def _starts(self) -> np.ndarray:
        """Where each candidate begins in `_places`."""
        return self.lengths.cumsum().reshape(self.masks.shape) - self.lengths
