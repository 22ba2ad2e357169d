"""Scores of every valid tagging of a batch, and the search for the best ones."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.models.hashing import BASE
from core.models.tagging.batch import Batch
from core.models.tagging.well_formed import repaired

# Marks an unused slot. Finite, so that sums and differences of scores stay numbers.
IMPOSSIBLE = -1e12


class Shortlist(NamedTuple):
    """Distinct answers, each array as (forms, slots). NULL keeps no character."""

    masks: np.ndarray  # bit i is set if character i is kept
    hashes: np.ndarray
    scores: np.ndarray

    @property
    def used(self) -> np.ndarray:
        return self.scores > IMPOSSIBLE / 2

    def select(self, slots: np.ndarray) -> "Shortlist":
        rows = np.arange(len(slots))[:, None]
        return Shortlist(*(values[rows, slots] for values in self))

    def best(self, count: int) -> "Shortlist":
        return self.select(np.argsort(-self.scores, axis=1, kind="stable")[:, :count])

    def spread(self, rows: np.ndarray, size: int) -> "Shortlist":
        """Return this shortlist as the given rows of a larger batch, whose other rows have no answers."""
        spread = Shortlist.empty(size, self.masks.shape[1])
        for target, values in zip(spread, self, strict=True):
            target[rows] = values
        return spread

    @classmethod
    def empty(cls, size: int, slots: int = 0) -> "Shortlist":
        shape = size, slots
        return cls(np.zeros(shape, np.uint64), np.zeros(shape, np.uint64), np.full(shape, IMPOSSIBLE))

    @classmethod
    def joined(cls, shortlists: Sequence["Shortlist"]) -> "Shortlist":
        """Join shortlists of the same forms side by side. An answer may then repeat."""
        return cls(*map(np.hstack, zip(*shortlists, strict=True)))


def kept_characters(masks: np.ndarray, length: int) -> np.ndarray:
    """Unpack masks into 0 or 1 for each character, along a new last axis."""
    as_bytes = np.ascontiguousarray(masks, "<u8")[..., None].view(np.uint8)
    return np.unpackbits(as_bytes, axis=-1, count=length, bitorder="little")


def abbreviates(masks: np.ndarray, length: int) -> np.ndarray:
    """Say whether each mask keeps some characters and skips some."""
    return (masks != 0) & (masks != np.uint64((1 << length) - 1))


def answer_hashes(batch: Batch, masks: np.ndarray) -> np.ndarray:
    kept = kept_characters(masks, batch.length).view(bool)
    hashes = np.zeros(masks.shape, np.uint64)
    for index in range(batch.length):
        hashes = np.where(kept[..., index], hashes * BASE + batch.characters[:, index, None], hashes)
    return hashes


class Lattice:
    """The scores of all taggings of a batch.

    steps[form, character, previous kept, this kept] add up to a tagging's score, and `null`, which is
    (forms,), scores NULL. The first character counts as following a skipped one.
    """

    def __init__(self, steps: np.ndarray, null: np.ndarray) -> None:
        self.steps = steps
        self.null = null
        self.size, self.length = steps.shape[:2]

    @classmethod
    def from_tags(cls, scores: np.ndarray) -> "Lattice":
        """Make a lattice from scores[form, character, previous tag, tag], with tags in the order P, S, N."""
        return cls(scores[:, :, 1::-1, 1::-1], scores[:, :, 2, 2].sum(axis=1))

    def scaled(self, factor: float) -> "Lattice":
        return Lattice(self.steps * factor, self.null * factor)

    @cached_property
    def log_abbreviated(self) -> np.ndarray:
        """Each form's log partition function over the taggings that keep some characters and skip some."""
        uniform = self.steps[:, 0, 0]
        mixed = np.full((self.size, 2), IMPOSSIBLE)
        for step in self.steps.swapaxes(0, 1)[1:]:
            stay, switch = step[:, (0, 1), (0, 1)], step[:, (1, 0), (0, 1)]
            mixed = np.logaddexp(mixed + stay, np.logaddexp(mixed, uniform)[:, ::-1] + switch)
            uniform = uniform + stay
        return np.logaddexp(mixed[:, 0], mixed[:, 1])

    @cached_property
    def log_total(self) -> np.ndarray:
        return np.logaddexp(self.log_abbreviated, self.null)

    def log_probabilities(self, masks: np.ndarray) -> np.ndarray:
        """Return the log-probabilities of the taggings masks[form, slot]. An empty mask is NULL."""
        kept = kept_characters(masks, self.length)
        moves = kept.astype(np.intp)
        moves[..., 1:] += 2 * kept[..., :-1]
        moves += 4 * np.arange(self.size * self.length).reshape(self.size, 1, self.length)
        scores = self.steps.ravel().take(moves).sum(axis=-1)
        return np.where(masks == 0, self.null[:, None], scores) - self.log_total[:, None]

    def step_marginals(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the marginals, shaped as `steps`, and the log partition, over all P and S taggings."""
        forward = np.zeros((self.size, self.length + 1, 2))
        backward = np.zeros((self.size, self.length, 2))
        forward[:, 0, 1] = IMPOSSIBLE
        for index in range(self.length):
            arriving = forward[:, index, :, None] + self.steps[:, index]
            forward[:, index + 1] = np.logaddexp(arriving[:, 0], arriving[:, 1])
        for index in range(self.length - 1, 0, -1):
            leaving = self.steps[:, index] + backward[:, index, None]
            backward[:, index - 1] = np.logaddexp(leaving[..., 0], leaving[..., 1])
        total = np.logaddexp(forward[:, -1, 0], forward[:, -1, 1])
        through = forward[:, :-1, :, None] + self.steps + backward[:, :, None]
        return np.exp(through - total[:, None, None, None]), total

    def best_taggings(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the masks and scores of the best taggings, by n-best Viterbi, as (forms, taggings).

        They are in no order, and some may be invalid.
        """
        scores = self.steps[:, 0, 0, :, None]
        masks = np.broadcast_to(np.array([[0], [1]], np.uint64), scores.shape)
        rows = np.arange(self.size)[:, None, None]
        for index in range(1, self.length):
            scores = scores[:, None] + self.steps[:, index].swapaxes(1, 2)[..., None]
            scores = scores.reshape(self.size, 2, -1)
            masks = masks.reshape(self.size, -1)
            bit = np.array([[0], [1 << index]], np.uint64)
            if scores.shape[2] > count:
                best = np.argpartition(scores, -count, axis=2)[..., -count:]
                scores, masks = np.take_along_axis(scores, best, axis=2), masks[rows, best] | bit
            else:
                masks = masks[:, None] | bit
        return masks.reshape(self.size, -1), scores.reshape(self.size, -1)

    def shortlist(self, batch: Batch, count: int) -> Shortlist:
        """Return NULL, then up to `count` abbreviations, best first, with their log-probabilities."""
        masks, scores = self.best_taggings(count + 2)
        # An invalid tagging has no share of the probability, even if repairing would make it valid.
        valid = abbreviates(masks, self.length)
        masks = repaired(batch, masks)
        scores = np.where(
            valid & abbreviates(masks, self.length), scores - self.log_total[:, None], IMPOSSIBLE
        )
        found = merge_duplicates(Shortlist(masks, answer_hashes(batch, masks), scores))
        nothing = np.zeros((self.size, 1), np.uint64)
        null = Shortlist(nothing, nothing, (self.null - self.log_total)[:, None])
        return Shortlist.joined([null, found.best(count)])


def merge_duplicates(shortlist: Shortlist) -> Shortlist:
    """Merge taggings that spell the same answer into the best of them, adding up their probabilities.

    For example, either 电 of 广播电影电视厅 gives 广电厅.
    """
    ordered = np.sort(shortlist.hashes, axis=1)
    rows = np.flatnonzero((ordered[:, 1:] == ordered[:, :-1]).any(axis=1))
    if not len(rows):
        return shortlist
    hashes, scores = shortlist.hashes[rows], shortlist.scores[rows]
    order = np.lexsort((-scores, hashes), axis=1)
    hashes, scores = np.take_along_axis(hashes, order, 1), np.take_along_axis(scores, order, 1)
    first = np.ones(hashes.shape, bool)
    first[:, 1:] = hashes[:, 1:] != hashes[:, :-1]
    totals = np.full(hashes.shape, IMPOSSIBLE)
    totals[first] = np.logaddexp.reduceat(scores.ravel(), np.flatnonzero(first))
    merged = shortlist.scores.copy()
    merged[rows[:, None], order] = totals
    return shortlist._replace(scores=merged)
