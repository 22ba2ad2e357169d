"""A mixture of experts: one ranker for each style, weighted by the gate. The `general` starter is one."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from core.models.base import Candidate, Evidence
from core.models.ranker.model import Ranker
from core.models.styles.gate import Gate
from core.models.tagging.base_model import SHORTLIST, BatchedModel, Origin, mask_of
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import IMPOSSIBLE, Shortlist, answer_hashes, log_softmax, merge_duplicates
from core.models.tagging.word_evidence import heaviest
from core.terms import Form

# An expert with less weight than this on a form is not asked, so most forms cost one expert's time.
_LEAST_WEIGHT = 0.1
# What being sure adds to an expert's log-weight. Set by cross-validation, as is the form of `_sureness`.
_SURENESS_WEIGHT = 4.0


def _sureness(found: Shortlist) -> np.ndarray:
    """(forms,). An expert's NULL counts only when near certain, since unfamiliar forms lean that way too."""
    chances = np.exp(found.scores)
    return chances[:, 1:].max(axis=1) + 0.75 * chances[:, 0] ** 3


class Styles(NamedTuple):
    experts: Sequence[Ranker]
    gate: Gate | None
    # (styles,): added to the gate's scores, for styles that are commoner or rarer in a project.
    bias: np.ndarray

    @classmethod
    def of(cls, experts: Sequence[Ranker], gate: Gate | None = None) -> "Styles":
        """One expert needs no gate."""
        return cls(experts, gate, np.zeros(len(experts)))

    def with_experts(self, replacing: Mapping[int, Ranker]) -> "Styles":
        return self._replace(experts=[replacing.get(style, each) for style, each in enumerate(self.experts)])

    def gate_scores(self, batch: Batch) -> np.ndarray:
        """Log-probabilities before the bias, as (forms, styles)."""
        if self.gate is None:
            return np.zeros((batch.size, 1))
        return self.gate.log_probabilities(batch.segmented_by(self.experts[0].segmenter))

    def log_weights(self, gate_scores: np.ndarray) -> np.ndarray:
        """(forms, styles); IMPOSSIBLE for an expert that is not asked."""
        scores = log_softmax(gate_scores + self.bias)
        return log_softmax(np.where(scores >= np.log(_LEAST_WEIGHT), scores, IMPOSSIBLE))

    def shortlist(self, batch: Batch, log_weights: np.ndarray, count: int) -> Shortlist:
        """The likeliest answers of all the experts, best first. NULL has no fixed slot."""
        votes = self._votes(batch, log_weights, count)
        return merge_duplicates(Shortlist.joined(list(votes.values()))).best(count + 1)

    def _votes(self, batch: Batch, log_weights: np.ndarray, count: int) -> dict[int, Shortlist]:
        """By style, the weighted answers of each expert that is asked. The surer experts gain weight."""
        found, revised = {}, log_weights.copy()
        for style, expert in enumerate(self.experts):
            if len(rows := np.flatnonzero(log_weights[:, style] > IMPOSSIBLE / 2)):
                own = expert.shortlist(batch.select(rows).segmented_by(expert.segmenter), count)
                revised[rows, style] += _SURENESS_WEIGHT * _sureness(own)
                found[style] = own.spread(rows, batch.size)
        revised = log_softmax(revised)
        return {
            style: each._replace(scores=each.scores + revised[:, [style]]) for style, each in found.items()
        }

    def explain(self, form: Form, candidate: Candidate, rivals: Sequence[Candidate]) -> list[Evidence]:
        """The reasons of the expert that does most for the candidate."""
        if len(form.text) < 2:
            return self.experts[0].reasons(form, candidate, rivals)
        batch = Batch([form], self.experts[0].segmenter)
        votes = self._votes(batch, self.log_weights(self.gate_scores(batch)), SHORTLIST + 1)
        wanted = answer_hashes(batch, np.array([[mask_of(candidate.tags)]], np.uint64))

        def support(style: int) -> float:
            vote = votes[style]
            return float((np.exp(vote.scores) * ((vote.hashes == wanted) + 1e-6)).sum())

        return self.experts[max(votes, key=support)].reasons(form, candidate, rivals)


class Mixture(BatchedModel):
    def __init__(self, origin: Origin, styles: Styles) -> None:
        super().__init__("ranker", origin)
        self.styles = styles

    def shortlist(self, batch: Batch, count: int) -> Shortlist:
        return self.styles.shortlist(batch, self.styles.log_weights(self.styles.gate_scores(batch)), count)

    def explain(self, form: Form, candidate: Candidate) -> list[Evidence]:
        return heaviest(self.styles.explain(form, candidate, self.predict([form], SHORTLIST + 1)[0]))

    def contents(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        assert self.styles.gate
        return {"layer": "mixture"}, {"bias": self.styles.gate.bias, **self.styles.gate.weights.arrays()}
