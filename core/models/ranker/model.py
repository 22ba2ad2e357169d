"""The default model. A CRF proposes candidates, and a small network ranks them together with NULL.

On top of a starter, the CRF adds to the starter's scores, and the starter has a vote in the ranking.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from core import artefact_fields
from core.artefact import Artefact
from core.models.base import Candidate, Evidence
from core.models.hashing import Table, Weights
from core.models.ranker import candidate_features, ensemble, generator
from core.models.ranker.explanation import ranker_evidence
from core.models.ranker.network import Network
from core.models.ranker.pool import Pool
from core.models.tagging.base_model import SHORTLIST, BatchedModel, Origin, mask_of
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import IMPOSSIBLE, Lattice, Shortlist
from core.models.tagging.non_chinese import foreign_steps
from core.models.tagging.word_evidence import heaviest, word_evidence
from core.terms import MAX_TERM_LENGTH, Form

# Keeps a starter that never met NULL from ruling it out.
SUREST_NULL_ODDS = 8.0


class Trust(NamedTuple):
    """How far the generator follows the starter's taggings and odds of NULL, and its own lean to NULL."""

    taggings: float = 1.0
    null: float = 1.0
    lean: float = 0.0


class Proposal(NamedTuple):
    """What is learned from the labels directly. The network learns how far to believe it."""

    weights: Weights
    precedents: Table


class Ranking(NamedTuple):
    network: Network
    mix: np.ndarray
    # The network met too few forms shorter than this to judge them.
    shortest: int


@dataclass(frozen=True)
class Reading:
    """A batch, with all that does not depend on the project's labels."""

    batch: Batch
    keys: np.ndarray
    starter: "Ranker | None" = None
    starter_batch: Batch | None = None
    starter_lattice: Lattice | None = None

    @classmethod
    def of(cls, batch: Batch, starter: "Ranker | None") -> "Reading":
        own = cls(batch, generator.generator_keys(batch))
        if starter is None:
            return own
        theirs = batch.segmented_by(starter.segmenter)
        reading = own if theirs is batch else cls.of(theirs, None)
        return cls(batch, own.keys, starter, theirs, reading.lattice(starter.proposal, starter.trust))

    def prior(self, trust: Trust) -> Lattice:
        if self.starter_lattice is None:
            return Lattice(foreign_steps(self.batch), np.zeros(self.batch.size))
        scaled = self.starter_lattice.scaled(trust.taggings)
        odds = null_odds(self.starter_lattice)
        return Lattice(scaled.steps, scaled.log_abbreviated + trust.null * odds + trust.lean)

    def lattice(self, proposal: Proposal, trust: Trust) -> Lattice:
        return generator.lattice_of(proposal.weights.total(self.keys), self.prior(trust))

    def pool(self, proposal: Proposal, trust: Trust, count: int = SHORTLIST) -> Pool:
        return Pool(self.batch, self.lattice(proposal, trust).shortlist(self.batch, count))

    def starter_opinions(self, pool: Pool, ignored: str = "") -> list[np.ndarray]:
        if not (self.starter and self.starter_batch and self.starter_lattice):
            return []
        scores = np.where(pool.shortlist.used, self.starter_lattice.log_probabilities(pool.masks), IMPOSSIBLE)
        return [
            self.starter.judge(Pool(self.starter_batch, pool.shortlist._replace(scores=scores)), [], ignored)
        ]


def null_odds(lattice: Lattice) -> np.ndarray:
    return np.clip(lattice.null - lattice.log_abbreviated, -SUREST_NULL_ODDS, SUREST_NULL_ODDS)


def foundation(starter: BatchedModel | None) -> "Ranker | None":
    """The starter, if a ranker can build on it directly. Any other is mixed in afterwards."""
    return starter if isinstance(starter, Ranker) and starter.origin.starter is None else None


class Ranker(BatchedModel):
    """`lessons` holds the sorted keys of its training labels, each a form with one answer."""

    def __init__(
        self, origin: Origin, trust: Trust, proposal: Proposal, ranking: Ranking, lessons: np.ndarray
    ) -> None:
        super().__init__("ranker", origin)
        self.starter = foundation(origin.starter)
        self.trust = trust
        self.proposal = proposal
        self.ranking = ranking
        self.lessons = lessons

    def shortlist(self, batch: Batch, count: int) -> Shortlist:
        reading = Reading.of(batch, self.starter)
        pool = reading.pool(self.proposal, self.trust, count)
        # The generator says how likely the answer is to be in the pool at all.
        covered = np.logaddexp.reduce(pool.shortlist.scores, axis=1, keepdims=True)
        return pool.shortlist._replace(scores=self.judge(pool, reading.starter_opinions(pool)) + covered)

    def judge(self, pool: Pool, other_opinions: list[np.ndarray], ignored: str = "") -> np.ndarray:
        """Log-probabilities within the pool. `ignored` names a group of features to do without."""
        proposed = pool.shortlist.scores
        if pool.batch.length < self.ranking.shortest:
            return proposed - np.logaddexp.reduce(proposed, axis=1, keepdims=True)
        features = candidate_features.describe(pool, self.proposal.precedents, ignored)
        opinions = [proposed, proposed + self.ranking.network.scores(features), *other_opinions]
        return ensemble.mixed(opinions, self.ranking.mix)

    def explain(self, form: Form, candidate: Candidate) -> list[Evidence]:
        rivals = self.predict([form], SHORTLIST + 1)[0]
        reasons = word_evidence(self.words(form), candidate, rivals)
        if len(form.text) < 2:
            return reasons
        reading = Reading.of(Batch([form], self.segmenter), self.starter)
        pool = reading.pool(self.proposal, self.trust, SHORTLIST + 1)
        slots = np.flatnonzero((pool.masks[0] == mask_of(candidate.tags)) & pool.shortlist.used[0])
        if not len(slots):
            return heaviest(reasons)

        def log_odds_without(group: str) -> float:
            scores = self.judge(pool, reading.starter_opinions(pool, group), group)[0]
            return float(scores[slots[0]] - np.logaddexp.reduce(np.delete(scores, slots[0])))

        tables = [each.proposal.precedents for each in (self, self.starter) if each]
        return heaviest(ranker_evidence(pool, slots[0], candidate, reasons, tables, log_odds_without))

    def contents(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        return {"shortest": self.ranking.shortest}, {
            "trust": np.array(self.trust, np.float64),
            "mix": self.ranking.mix,
            "lessons": self.lessons,
            **self.proposal.weights.arrays(),
            **self.proposal.precedents.arrays("precedents", np.uint16),
            **self.ranking.network._asdict(),
        }

    @classmethod
    def load(cls, artefact: Artefact, origin: Origin) -> "Ranker":
        trust = Trust(*artefact_fields.array(artefact, "trust", np.float64, len(Trust._fields)).tolist())
        precedents = Table.load(artefact, "precedents", np.uint16, 1)
        shapes = Network.shapes(candidate_features.COUNT)
        opinions = 3 if foundation(origin.starter) else 2
        ranking = Ranking(
            Network(
                *(artefact_fields.array(artefact, name, np.float32, *shape) for name, shape in shapes.items())
            ),
            artefact_fields.array(artefact, "mix", np.float64, 2 * opinions + 1),
            int(artefact_fields.number(artefact, "shortest", 2, MAX_TERM_LENGTH)),
        )
        proposal = Proposal(Weights.load(artefact, generator.COLUMNS), precedents)
        return cls(
            origin, trust, proposal, ranking, artefact_fields.array(artefact, "lessons", np.int64, None)
        )
