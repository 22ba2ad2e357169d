"""Examples as the trainers need them: regular answers only, in batches, with their taggings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.models.tagging.base_model import Origin, mask_of
from core.models.tagging.batch import Batch, same_length_groups
from core.models.tagging.lattice import Shortlist, answer_hashes, kept_characters
from core.progress import Reporter
from core.segmentation.base import Segmenter
from core.tags import NULL, PRODUCE, SKIP, TAGS, tags_of
from core.terms import MAX_TERM_LENGTH, Example, Form, fingerprint


class Label(NamedTuple):
    form: Form
    mask: int


class Labelled(NamedTuple):
    """A batch with one answer a row. A term with several answers takes several rows."""

    batch: Batch
    masks: np.ndarray  # (forms,)

    @property
    def tag_numbers(self) -> np.ndarray:
        kept = kept_characters(self.masks, self.batch.length)
        numbers = np.where(kept, TAGS.index(PRODUCE), TAGS.index(SKIP))
        return np.where(self.masks[:, None] == 0, TAGS.index(NULL), numbers)

    def matches(self, shortlist: Shortlist) -> np.ndarray:
        """Say which slots of the shortlist hold the answer. Answers compare as strings, not as taggings."""
        return (shortlist.hashes == answer_hashes(self.batch, self.masks[:, None])) & shortlist.used


@dataclass(frozen=True)
class Task:
    """Everything that a trainer is given, whatever the kind of model."""

    kind: str
    origin: Origin
    labels: Sequence[Label]
    dev: Sequence[Labelled]
    feature_set: str
    report: Reporter

    def batches(self) -> list[Labelled]:
        return in_batches(self.labels, self.origin.segmenter)


def labels_of(examples: Sequence[Example]) -> list[Label]:
    """Return a label for each answer that can be trained on.

    Irregular answers have no tagging, and one-character terms offer no choice, so both are left out.
    """
    return [
        Label(example.form, mask_of(tags))
        for example in examples
        if 1 < len(example.form.text) <= MAX_TERM_LENGTH
        for answer in example.answers
        if (tags := tags_of(example.form.text, answer, example.tags))
    ]


def forms_of(labels: Sequence[Label]) -> np.ndarray:
    """Return the sorted fingerprints of the labels' forms."""
    return np.unique(np.array([fingerprint(label.form.text) for label in labels], np.int64))


def in_batches(labels: Sequence[Label], segmenter: Segmenter) -> list[Labelled]:
    return [
        Labelled(
            Batch([labels[index].form for index in group], segmenter),
            np.array([labels[index].mask for index in group], np.uint64),
        )
        for group in same_length_groups([label.form for label in labels])
    ]
