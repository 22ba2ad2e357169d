"""A starter adapted to a project: its styles weighted anew, some experts retrained, and a house style."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from core.i18n import _
from core.models.base import Candidate, Evidence, Model
from core.models.hashing import HashTable
from core.models.ranker.explanation import own_precedents
from core.models.ranker.model import Ranker, base_ranker
from core.models.ranker.pool import Pool
from core.models.styles.house_style import HouseStyle
from core.models.styles.mixture import Mixture, Styles
from core.models.styles.proposals import plain_cuts, with_proposals
from core.models.styles.traits import Traits, traits_of
from core.models.tagging.base_model import SHORTLIST, BatchedModel, Origin, mask_of
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import Shortlist
from core.models.tagging.word_evidence import MOST_REASONS, heaviest
from core.terms import Form

# A smaller change in log-odds than this is not worth a line in "Why?".
_SLIGHT = 0.3
_MOST_PRECEDENTS = 2


class Adaptation(NamedTuple):
    bias: np.ndarray  # (styles,)
    house_style: HouseStyle
    patterns: np.ndarray  # (patterns,): the labels' usual masks
    # How the labels that no expert has learned treat each word, for "Why?".
    precedents: HashTable


def styles_of(model: Model | None) -> Styles | None:
    """None for a model that is not made of rankers."""
    if isinstance(model, Mixture | Adapted):
        return model.styles
    ranker = base_ranker(model) if isinstance(model, BatchedModel) else None
    return Styles.of([ranker]) if ranker else None


class Adapted(BatchedModel):
    """`retrained` holds, by style, the rankers that take the place of the starter's."""

    def __init__(self, origin: Origin, retrained: Mapping[int, Ranker], adaptation: Adaptation) -> None:
        super().__init__("ranker", origin)
        inherited = styles_of(origin.starter)
        assert inherited
        self.styles = inherited.with_experts(retrained)._replace(bias=adaptation.bias)
        self.retrained = retrained
        self.adaptation = adaptation

    @property
    def includes_starter(self) -> bool:
        return True

    def shortlist(self, batch: Batch, count: int) -> Shortlist:
        found, traits = self._described(batch, count)
        if traits is None:
            return found
        return found._replace(scores=self.adaptation.house_style.rescored(found.scores, traits))

    def _described(self, batch: Batch, count: int) -> tuple[Shortlist, Traits | None]:
        """The candidates with the experts' scores, and their traits if there is a house style."""
        gate_scores, patterns = self.styles.gate_scores(batch), self.adaptation.patterns
        found = self.styles.shortlist(batch, self.styles.log_weights(gate_scores), count)
        if not len(self.adaptation.house_style.weights.keys):
            return found, None
        found = with_proposals(
            batch, found, np.hstack([plain_cuts(batch), np.tile(patterns, (batch.size, 1))])
        )
        return found, traits_of(Pool(batch, found), gate_scores.argmax(axis=1))

    def explain(self, form: Form, candidate: Candidate) -> list[Evidence]:
        reasons = self.styles.explain(form, candidate, self.predict([form], SHORTLIST + 1)[0])
        if len(form.text) < 2:
            return reasons
        batch, own = Batch([form], self.segmenter), list[Evidence]()
        found, traits = self._described(batch, SHORTLIST + 1)
        for slot in np.flatnonzero((found.masks[0] == mask_of(candidate.tags)) & found.used[0]).tolist():
            if all(expert.is_bundled for expert in self.styles.experts):
                counted = own_precedents(Pool(batch, found), slot, [self.adaptation.precedents])
                own += heaviest(counted)[:_MOST_PRECEDENTS]
            if traits is not None and found.used.sum() > 1:
                after = self.adaptation.house_style.rescored(found.scores, traits)
                own += _style_evidence(_log_odds(after[0], slot) - _log_odds(found.scores[0], slot))
        # What the user's own labels say is never crowded out.
        return heaviest(own + heaviest(reasons)[: MOST_REASONS - len(own)])

    def contents(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        bias, house_style, patterns, precedents = self.adaptation
        meta: dict[str, Any] = {"layer": "adapted", "retrained": {}}
        arrays = {"bias": bias, "patterns": patterns.view(np.int64), **house_style.arrays()}
        # They are kept in this artefact, not as parts, so that they go when its weights are dropped.
        for style, ranker in self.retrained.items():
            meta["retrained"][str(style)], own = ranker.contents()
            arrays |= {f"{style}/{name}": values for name, values in own.items()}
        return meta, arrays | precedents.arrays("precedents", np.uint16)


def _log_odds(scores: np.ndarray, slot: int) -> float:
    return float(np.clip(scores[slot] - np.logaddexp.reduce(np.delete(scores, slot)), -6, 6))


def _style_evidence(weight: float) -> list[Evidence]:
    text = (
        _("It fits the style of the training labels.")
        if weight > 0
        else _("It is unlike the style of the training labels.")
    )
    return [Evidence(text, weight)] if abs(weight) > _SLIGHT else []
