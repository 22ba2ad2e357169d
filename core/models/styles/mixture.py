"""A mixture of experts: one ranker for each style, weighted by the gate. The `general` starter is one."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from core.models.base import Candidate, Evidence
from core.models.ranker.model import Ranker
from core.models.styles.gate import Gate
from core.models.tagging.base_model import SHORTLIST, BatchedModel, Origin
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import IMPOSSIBLE, Shortlist, log_softmax, merge_duplicates
from core.models.tagging.word_evidence import heaviest
from core.terms import Form

# An expert with less weight than this on a form is not asked, so most forms cost one expert's time.
_LEAST_WEIGHT = 0.15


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
        parts = []
        for expert, weights in zip(self.experts, log_weights.T, strict=True):
            if len(rows := np.flatnonzero(weights > IMPOSSIBLE / 2)):
                found = expert.shortlist(batch.select(rows).segmented_by(expert.segmenter), count)
                parts.append(
                    found._replace(scores=found.scores + weights[rows, None]).spread(rows, batch.size)
                )
        return merge_duplicates(Shortlist.joined(parts)).best(count + 1)

    def explain(self, form: Form, candidate: Candidate, rivals: Sequence[Candidate]) -> list[Evidence]:
        """The reasons of the expert that does most for the candidate."""
        [weights] = np.exp(self.log_weights(self.gate_scores(Batch([form], self.experts[0].segmenter))))

        def support(style: int) -> float:
            [found] = self.experts[style].predict([form], SHORTLIST + 1)
            chance = sum(each.probability for each in found if each.abbreviation == candidate.abbreviation)
            return weights[style] * (chance + 1e-6)

        style = max(np.flatnonzero(weights).tolist(), key=support)
        return self.experts[style].reasons(form, candidate, rivals)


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
