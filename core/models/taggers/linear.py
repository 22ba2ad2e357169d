"""The CRF, the perceptron and the MEMM at prediction time: feature weights and tag transitions."""

from typing import Any

import numpy as np

from core import artefact_fields
from core.artefact import Artefact, DamagedModel
from core.models.hashing import Weights
from core.models.tagging.base_model import Origin, Tagger
from core.models.tagging.batch import Batch
from core.models.tagging.character_features import FEATURE_SETS, feature_keys
from core.models.tagging.lattice import Lattice
from core.softmax import log_softmax
from core.tags import TAGS

# The row of the transitions that leads into the first character.
START = len(TAGS)


class LinearTagger(Tagger):
    def __init__(
        self, kind: str, origin: Origin, feature_set: str, weights: Weights, transitions: np.ndarray
    ) -> None:
        super().__init__(kind, origin)
        self.feature_set = feature_set
        self.weights = weights
        self.transitions = transitions

    def lattice(self, batch: Batch) -> Lattice:
        emissions = self.weights.total(feature_keys(batch, self.feature_set))[:, :, None]
        scores = emissions + self.transitions[:START]
        scores[:, 0] = emissions[:, 0] + self.transitions[START]
        return Lattice.from_tags(log_softmax(scores) if self.kind == "memm" else scores)

    def contents(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        meta = {"features": self.feature_set, "sharpness": self.inverse_temperature}
        return meta, {"transitions": self.transitions, **self.weights.arrays()}

    @classmethod
    def load(cls, artefact: Artefact, origin: Origin) -> "LinearTagger":
        feature_set = str(artefact.meta.get("features"))
        if feature_set not in FEATURE_SETS:
            raise DamagedModel
        transitions = artefact_fields.array(artefact, "transitions", np.float64, START + 1, len(TAGS))
        return cls(artefact.kind, origin, feature_set, Weights.load(artefact, len(TAGS)), transitions)
