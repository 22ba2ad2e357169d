"""A mixture of experts: one ranker for each style, weighted by the gate. The `general` starter is one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core import artefact_fields
from core.artefact import Artefact, DamagedModel
from core.models.base import Candidate, Reason
from core.models.hashing import Weights
from core.models.ranker.generator import generator_keys
from core.models.ranker.model import Ranker
from core.models.styles.gate import Gate
from core.models.tagging.base_model import SHORTLIST, BatchedModel, Origin, mask_of
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import IMPOSSIBLE, Shortlist, merge_duplicates
from core.models.tagging.training_data import Labelled
from core.softmax import log_softmax
from core.terms import Form

# An expert with less weight than this on a form is not asked, so most forms cost one expert's time.
_LEAST_WEIGHT = 0.1
# How much an expert's confidence in its answer adds to its log-weight.
_SURENESS_WEIGHT = 4.0


def _sureness(found: Shortlist) -> np.ndarray:
    """Return an expert's confidence for each form.

    NULL counts only when it is nearly certain, since an expert tends to answer NULL for unfamiliar forms.
    """
    chances = np.exp(found.scores)
    return chances[:, 1:].max(axis=1) + 0.75 * chances[:, 0] ** 3


class Mixture(BatchedModel):
    def __init__(self, origin: Origin, experts: Sequence[Ranker], gate: Gate) -> None:
        super().__init__("ranker", origin)
        self.experts = experts
        self.gate = gate

    def shortlist(self, batch: Batch, count: int, style_scores: np.ndarray | None = None) -> Shortlist:
        """Return the likeliest answers of all the experts. `style_scores` takes the gate's place."""
        scores = log_softmax(self.gate.log_probabilities(batch) if style_scores is None else style_scores)
        log_weights, votes = np.where(scores >= np.log(_LEAST_WEIGHT), scores, IMPOSSIBLE), {}
        generator_keys(batch)  # Worked out once, for all the experts.
        for style, expert in enumerate(self.experts):
            if len(rows := np.flatnonzero(log_weights[:, style] > IMPOSSIBLE / 2)):
                vote = expert.shortlist(batch.select(rows), count)
                log_weights[rows, style] += _SURENESS_WEIGHT * _sureness(vote)
                votes[style] = vote.spread(rows, batch.size)
        log_weights = log_softmax(log_weights)
        weighted = [
            vote._replace(scores=vote.scores + log_weights[:, [style]]) for style, vote in votes.items()
        ]
        return merge_duplicates(Shortlist.joined(weighted)).best(count + 1)

    def answer_chances(self, labelled: Labelled) -> np.ndarray:
        """Return the probability that each expert gives to each form's answer, as (forms, styles)."""
        lists = [expert.shortlist(labelled.batch, SHORTLIST) for expert in self.experts]
        return np.stack(
            [(np.exp(each.scores) * labelled.matches(each)).sum(axis=1) for each in lists], axis=1
        )

    def explain(self, form: Form, candidate: Candidate) -> list[Reason]:
        """Return the reasons of the expert that adds most to the candidate's probability."""
        style = 0
        if len(form.text) > 1:
            batch = Batch([form], self.segmenter)
            chances = self.answer_chances(Labelled(batch, np.array([mask_of(candidate.tags)], np.uint64)))
            style = int((np.log(chances + 1e-6) + self.gate.log_probabilities(batch)).argmax())
        return self.experts[style].explain(form, candidate)

    def contents(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        return {}, {"bias": self.gate.bias, **self.gate.weights.arrays()}


def load_default(artefact: Artefact, origin: Origin) -> BatchedModel:
    """Load a model of the default kind, which is one ranker or a mixture of them."""
    if not origin.experts:
        return Ranker.load(artefact, origin)
    experts = [each for each in origin.experts if isinstance(each, Ranker)]
    if len(experts) < len(origin.experts) or origin.starter:
        raise DamagedModel
    bias = artefact_fields.array(artefact, "bias", np.float64, len(experts))
    return Mixture(origin, experts, Gate(Weights.load(artefact, len(experts)), bias))
