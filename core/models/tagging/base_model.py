"""What all the models share: batching, turning shortlists into candidates, and saving."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, compress
from typing import Any

import numpy as np

from core.artefact import Artefact
from core.models.base import Candidate, Model, Reason
from core.models.tagging.batch import Batch, same_length_groups, words_of
from core.models.tagging.lattice import Lattice, Shortlist
from core.models.tagging.versions import requirements
from core.models.tagging.well_formed import ill_formed_penalties
from core.models.tagging.word_evidence import heaviest, word_evidence
from core.segmentation.base import Segmenter
from core.tags import NULL, PRODUCE, SKIP
from core.terms import Form, Word, check_length, fingerprint

SHORTLIST = 24


@dataclass(frozen=True)
class Origin:
    """What a model was built on. `seen` holds the sorted fingerprints of its training forms."""

    segmenter: Segmenter
    seen: np.ndarray
    starter: "BatchedModel | None" = None
    # The rankers of a mixture.
    experts: "Sequence[BatchedModel]" = ()


class BatchedModel(Model):
    def __init__(self, kind: str, origin: Origin) -> None:
        self.kind = kind
        self.origin = origin
        self.segmenter = origin.segmenter

    def __getstate__(self) -> dict[str, Any]:
        """Leave the saved form, which is as large again, out of a copy for another process."""
        return {name: value for name, value in vars(self).items() if name != "artefact"}

    @abstractmethod
    def shortlist(self, batch: Batch, count: int) -> Shortlist:
        """Return about `count` of the likeliest answers for each form, with their log-probabilities."""

    @abstractmethod
    def contents(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """Return the settings and arrays to save."""

    def predict(self, forms: Sequence[Form], top: int = 5) -> list[list[Candidate]]:
        def of_batch(batch: Batch) -> list[list[Candidate]]:
            found = self.shortlist(batch, max(SHORTLIST, min(top, 1000)))
            return candidates_of(batch, found.best(max(top, 1)))

        return predict_in_batches(forms, self.segmenter, of_batch)

    def explain(self, form: Form, candidate: Candidate) -> list[Reason]:
        return heaviest(word_evidence(self.words(form), candidate, self.predict([form], SHORTLIST)[0]))

    def words(self, form: Form) -> list[Word]:
        return words_of(form, self.segmenter)

    def has_seen(self, texts: Sequence[str]) -> list[bool]:
        seen = np.isin(np.array([fingerprint(text) for text in texts], np.int64), self.origin.seen)
        for part in filter(None, (self.origin.starter, *self.origin.experts)):
            seen |= np.array(part.has_seen(texts), bool)
        return seen.tolist()

    @cached_property
    def artefact(self) -> Artefact:
        meta, arrays = self.contents()
        parts = {"segmenter": self.segmenter.artefact}
        if self.origin.starter:
            parts["starter"] = self.origin.starter.artefact
        parts |= {f"expert {number}": each.artefact for number, each in enumerate(self.origin.experts)}
        return Artefact(
            self.kind, requirements(self.kind) | meta, {"seen": self.origin.seen, **arrays}, parts
        )


class Tagger(BatchedModel):
    """A model that scores tags character by character."""

    # Calibrates the probabilities. It is fitted on the dev set.
    inverse_temperature = 1.0

    @abstractmethod
    def lattice(self, batch: Batch) -> Lattice: ...

    def shortlist(self, batch: Batch, count: int) -> Shortlist:
        lattice = self.lattice(batch).scaled(self.inverse_temperature)
        return Lattice(lattice.steps + ill_formed_penalties(batch), lattice.null).shortlist(batch, count)


def predict_in_batches(
    forms: Sequence[Form], segmenter: Segmenter, of_batch: Callable[[Batch], list[list[Candidate]]]
) -> list[list[Candidate]]:
    """Return each form's candidates, which `of_batch` gives for forms of one length."""

    def of_group(group: list[Form]) -> list[list[Candidate]]:
        check_length(group[0].text)
        if len(group[0].text) < 2:
            return [[Candidate(None, NULL * len(form.text), 1.0)] for form in group]
        return of_batch(Batch(group, segmenter))

    # A repeated form is predicted once, so rounding cannot give its copies different results.
    distinct = list(dict.fromkeys(forms))
    groups = [[distinct[index] for index in indices] for indices in same_length_groups(distinct)]
    results = dict(zip(chain(*groups), chain(*map(of_group, groups)), strict=True))
    return [list(results[form]) for form in forms]


def candidates_of(
    batch: Batch, found: Shortlist, irregular: Mapping[int, str] | None = None
) -> list[list[Candidate]]:
    """Turn a sorted shortlist of log-probabilities into candidates.

    `irregular` holds the answers that have no tagging, by hash.
    """
    probabilities = np.exp(np.minimum(found.scores, 0)).tolist()
    rows = zip(batch.forms, found.masks.tolist(), probabilities, found.used.sum(axis=1).tolist(), strict=True)
    spelled = [
        [candidate_of(form.text, mask, chance) for mask, chance in zip(masks[:used], chances, strict=False)]
        for form, masks, chances, used in rows
    ]
    if irregular:
        for row, slot in np.argwhere(found.masks == np.uint64((1 << batch.length) - 1)).tolist():
            if found.used[row, slot]:
                spelled[row][slot] = Candidate(
                    irregular[int(found.hashes[row, slot])], "", probabilities[row][slot]
                )
    return spelled


def mask_of(tags: str) -> int:
    return sum(1 << index for index, tag in enumerate(tags) if tag == PRODUCE)


@lru_cache(maxsize=50_000)
def _tagging(mask: int, length: int) -> tuple[str, bytes]:
    kept = bytes(mask >> index & 1 for index in range(length))
    return "".join(PRODUCE if bit else SKIP for bit in kept), kept


def candidate_of(text: str, mask: int, probability: float) -> Candidate:
    if not mask:
        return Candidate(None, NULL * len(text), probability)
    tags, kept = _tagging(mask, len(text))
    return Candidate("".join(compress(text, kept)), tags, probability)
