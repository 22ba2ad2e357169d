"""A ranker. A CRF proposes candidates, and a small network ranks them together with NULL.

On top of a starter, the CRF adds to the starter's scores, and the starter is a member of the ensemble.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from core import artefact_fields
from core.artefact import Artefact, DamagedModel
from core.models.base import Candidate, Reason
from core.models.hashing import HashTable, Weights
from core.models.ranker import ensemble, generator
from core.models.ranker.explanation import ranker_evidence
from core.models.ranker.features.group import Explained, FeatureSet
from core.models.ranker.features.standard import STANDARD_FEATURES
from core.models.ranker.network import Network
from core.models.ranker.pool import Pool
from core.models.tagging.base_model import SHORTLIST, BatchedModel, Origin, mask_of
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import IMPOSSIBLE, Lattice, Shortlist
from core.models.tagging.well_formed import ill_formed_penalties
from core.models.tagging.word_evidence import heaviest, word_evidence
from core.terms import MAX_TERM_LENGTH, Form

# A cap, so that a starter that was trained with no NULL answers cannot rule NULL out.
MAX_NULL_LOG_ODDS = 8.0


class StarterScaling(NamedTuple):
    """Factors on the starter's tagging scores and on its log-odds of NULL, and a bias added to those odds."""

    taggings: float = 1.0
    null: float = 1.0
    null_bias: float = 0.0


class FirstStage(NamedTuple):
    """The CRF's weights and the counts of precedents. The second stage trains on their out-of-fold output."""

    weights: Weights
    precedents: HashTable


class SecondStage(NamedTuple):
    features: FeatureSet
    network: Network
    mix: np.ndarray  # (2 * members + 1,): the weights of `ensemble`
    # The network met too few forms shorter than this to rank them.
    shortest: int


@dataclass(frozen=True)
class EncodedBatch:
    """A batch with its CRF features and the starter's scores, which are worked out once and reused."""

    batch: Batch
    keys: np.ndarray  # (templates, forms, characters)
    starter: "Ranker | None" = None
    # The same forms as the starter reads them.
    for_starter: "EncodedBatch | None" = None
    starter_lattice: Lattice | None = None

    @classmethod
    def of(cls, batch: Batch, starter: "Ranker | None", keys: np.ndarray | None = None) -> "EncodedBatch":
        keys = generator.generator_keys(batch) if keys is None else keys
        if starter is None:
            return cls(batch, keys)
        theirs = batch.segmented_by(starter.segmenter)
        encoded = cls.of(theirs, starter.starter, keys if theirs is batch else None)
        return cls(batch, keys, starter, encoded, encoded.lattice(starter.first_stage, starter.scaling))

    def prior(self, scaling: StarterScaling) -> Lattice:
        if self.starter_lattice is None:
            return Lattice(ill_formed_penalties(self.batch), np.zeros(self.batch.size))
        scaled = self.starter_lattice.scaled(scaling.taggings)
        odds = null_log_odds(self.starter_lattice)
        return Lattice(scaled.steps, scaled.log_abbreviated + scaling.null * odds + scaling.null_bias)

    def lattice(self, first_stage: FirstStage, scaling: StarterScaling) -> Lattice:
        return generator.lattice_of(first_stage.weights.total(self.keys), self.prior(scaling))

    def pool(self, first_stage: FirstStage, scaling: StarterScaling, count: int = SHORTLIST) -> Pool:
        return Pool(self.batch, self.lattice(first_stage, scaling).shortlist(self.batch, count))

    def starter_scores(self, pool: Pool, ignored: str = "") -> list[np.ndarray]:
        if not (self.starter and self.for_starter and self.starter_lattice):
            return []
        scores = np.where(pool.shortlist.used, self.starter_lattice.log_probabilities(pool.masks), IMPOSSIBLE)
        theirs = pool.rescored(scores)
        if self.for_starter.batch is not self.batch:
            theirs = Pool(self.for_starter.batch, theirs.shortlist)
        return [self.starter.rerank(theirs, self.for_starter.starter_scores(theirs, ignored), ignored)]


def null_log_odds(lattice: Lattice) -> np.ndarray:
    return np.clip(lattice.null - lattice.log_abbreviated, -MAX_NULL_LOG_ODDS, MAX_NULL_LOG_ODDS)


def base_ranker(starter: BatchedModel | None) -> "Ranker | None":
    """Return the starter as the ranker that another builds on."""
    if starter is None or isinstance(starter, Ranker):
        return starter
    raise DamagedModel


class Ranker(BatchedModel):
    """A trained ranker. `label_keys` holds the sorted hashes of its training labels (form and answer)."""

    def __init__(
        self,
        origin: Origin,
        scaling: StarterScaling,
        first_stage: FirstStage,
        second_stage: SecondStage,
        label_keys: np.ndarray,
    ) -> None:
        super().__init__("ranker", origin)
        self.starter = base_ranker(origin.starter)
        self.scaling = scaling
        self.first_stage = first_stage
        self.second_stage = second_stage
        self.label_keys = label_keys
        # Lets "Why?" call a bundled model's precedents the starter's, and not the project's own.
        self.is_bundled = False

    @property
    def lineage(self) -> list["Ranker"]:
        """This ranker, followed by the rankers that it builds on."""
        return [self, *(self.starter.lineage if self.starter else [])]

    def shortlist(self, batch: Batch, count: int) -> Shortlist:
        encoded = EncodedBatch.of(batch, self.starter)
        pool = encoded.pool(self.first_stage, self.scaling, count)
        # The ranker shares out only the probability that the CRF gives to the pool as a whole.
        covered = np.logaddexp.reduce(pool.shortlist.scores, axis=1, keepdims=True)
        return pool.shortlist._replace(scores=self.rerank(pool, encoded.starter_scores(pool)) + covered)

    def rerank(self, pool: Pool, other_members: list[np.ndarray], ignored: str = "") -> np.ndarray:
        """Return log-probabilities within the pool, as (forms, slots). `ignored` names a group to ablate."""
        proposed = pool.shortlist.scores
        if pool.batch.length < self.second_stage.shortest:
            return proposed - np.logaddexp.reduce(proposed, axis=1, keepdims=True)
        members, stage = [proposed, proposed, *other_members], self.second_stage
        # Labels that teach nothing new leave the whole vote to the starter, and the network need not run.
        if ensemble.has_vote(1, stage.mix):
            features = stage.features.matrix(pool, self.first_stage.precedents, ignored)
            members[1] = proposed + stage.network.scores(features)
        return ensemble.mixed(members, stage.mix)

    def explain(self, form: Form, candidate: Candidate) -> list[Reason]:
        return heaviest(self._reasons(form, candidate))

    def _reasons(self, form: Form, candidate: Candidate) -> list[Reason]:
        reasons = word_evidence(self.words(form), candidate, self.predict([form], SHORTLIST + 1)[0])
        if len(form.text) < 2:
            return reasons
        encoded = EncodedBatch.of(Batch([form], self.segmenter), self.starter)
        pool = encoded.pool(self.first_stage, self.scaling, SHORTLIST + 1)
        slots = np.flatnonzero((pool.masks[0] == mask_of(candidate.tags)) & pool.shortlist.used[0])
        if not len(slots):
            return reasons

        def log_odds_without(group: str) -> float:
            scores = self.rerank(pool, encoded.starter_scores(pool, group), group)[0]
            return float(scores[slots[0]] - np.logaddexp.reduce(np.delete(scores, slots[0])))

        own, bundled = (
            [each.first_stage.precedents for each in self.lineage if each.is_bundled == wanted]
            for wanted in (False, True)
        )
        explained = Explained(pool, slots[0], candidate.abbreviation, own, bundled)
        return list(ranker_evidence(explained, reasons, self.second_stage.features.groups, log_odds_without))

    def contents(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        return {"shortest": self.second_stage.shortest, "bundled": int(self.is_bundled)}, {
            "starter_scaling": np.array(self.scaling, np.float64),
            "mix": self.second_stage.mix,
            "label_keys": self.label_keys,
            **self.first_stage.weights.arrays(),
            **self.first_stage.precedents.arrays("precedents", np.uint16),
            **self.second_stage.network._asdict(),
        }

    @classmethod
    def load(cls, artefact: Artefact, origin: Origin, features: FeatureSet = STANDARD_FEATURES) -> "Ranker":
        scaling = StarterScaling(
            *artefact_fields.array(
                artefact, "starter_scaling", np.float64, len(StarterScaling._fields)
            ).tolist()
        )
        precedents = HashTable.load(artefact, "precedents", np.uint16, 1)
        shapes = Network.shapes(features.width)
        members = 3 if base_ranker(origin.starter) else 2
        second_stage = SecondStage(
            features,
            Network(
                *(artefact_fields.array(artefact, name, np.float32, *shape) for name, shape in shapes.items())
            ),
            artefact_fields.array(artefact, "mix", np.float64, 2 * members + 1),
            int(artefact_fields.number(artefact, "shortest", 2, MAX_TERM_LENGTH)),
        )
        first_stage = FirstStage(Weights.load(artefact, generator.COLUMNS), precedents)
        ranker = cls(
            origin,
            scaling,
            first_stage,
            second_stage,
            artefact_fields.array(artefact, "label_keys", np.int64, None),
        )
        ranker.is_bundled = bool(artefact_fields.number(artefact, "bundled", 0, 1))
        return ranker
