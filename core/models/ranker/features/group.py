"""Named groups of features, and the matrix that a set of them makes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.models.hashing import HashTable
from core.models.ranker import precedents
from core.models.ranker.pool import Pool
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import Lattice
from core.segmentation.catalogue import default_segmenter
from core.terms import Answer, Form, Word

# Each column broadcasts to (forms, slots).
Columns = Iterator[np.ndarray]


class Explained(NamedTuple):
    """The candidate that "Why?" is asked about: one slot of a pool that has one form."""

    pool: Pool
    slot: int
    abbreviation: Answer
    # The counts of precedents among the project's labels, and among the starter's examples.
    own_tables: Sequence[HashTable]
    starter_tables: Sequence[HashTable]


class Finding(NamedTuple):
    text: str
    # Whether it reads as support for the candidate.
    supports: bool = True


def _nothing_to_say(explained: Explained) -> None:
    return None


class FeatureGroup(NamedTuple):
    name: str
    # Takes the candidates, and the counts of precedents among the training labels.
    columns: Callable[[Pool, HashTable], Columns]
    # A sentence on what the group found, if there is anything to say. "Why?" weighs it by ablation.
    explain: Callable[[Explained], Finding | None] = _nothing_to_say


@dataclass(frozen=True)
class FeatureSet:
    groups: tuple[FeatureGroup, ...]

    @cached_property
    def width(self) -> int:
        """The number of columns, counted on a sample term."""
        batch = Batch([Form("简称", (Word("简称", "n"),))], default_segmenter())
        pool = Pool(batch, Lattice(np.zeros((1, batch.length, 2, 2)), np.zeros(1)).shortlist(batch, 2))
        return sum(1 for group in self.groups for _column in group.columns(pool, precedents.count([])))

    def matrix(self, pool: Pool, table: HashTable, ignored: str = "") -> np.ndarray:
        """Return the features as (forms, slots, width).

        The group named `ignored` is ablated: every abbreviation gets the mean value of them all.
        """
        stack = np.empty((self.width, *pool.masks.shape), np.float32)
        columns = ((group.name, column) for group in self.groups for column in group.columns(pool, table))
        for row, (name, column) in zip(stack, columns, strict=True):
            row[:] = column
            if name == ignored:
                # A form such as H1N1 may have no abbreviation to take the mean of.
                used = pool.shortlist.used[:, 1:]
                total = row[:, 1:].sum(axis=1, keepdims=True, where=used)
                row[:, 1:] = total / np.maximum(used.sum(axis=1, keepdims=True), 1)
        return stack.transpose(1, 2, 0)
