"""The paper's baseline: the first character of each word."""

from typing import Any

import numpy as np

from core import artefact_fields
from core.artefact import Artefact
from core.models.tagging.base_model import BatchedModel, Origin
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import Shortlist, abbreviates, answer_hashes
from core.models.tagging.training_data import Task
from core.models.tagging.well_formed import repaired


class Heuristic(BatchedModel):
    """The rule as a model. Its one candidate's probability is how often it was right in training."""

    def __init__(self, origin: Origin, confidence: float) -> None:
        super().__init__("heuristic", origin)
        self.confidence = confidence

    def shortlist(self, batch: Batch, count: int) -> Shortlist:
        kept = batch.begins_word.copy()
        # If every word is one character, the rule would shorten nothing, so the last is dropped.
        kept[kept.all(axis=1), -1] = False
        masks = (kept.astype(np.uint64) << batch.position.astype(np.uint64)).sum(axis=1, keepdims=True)
        masks = repaired(batch, masks)
        # Only a term that cannot be cut anywhere, such as H1N1, is left with NULL.
        masks *= abbreviates(masks, batch.length)
        return Shortlist(masks, answer_hashes(batch, masks), np.full(masks.shape, np.log(self.confidence)))

    def contents(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        return {"confidence": self.confidence}, {}

    @classmethod
    def load(cls, artefact: Artefact, origin: Origin) -> "Heuristic":
        return cls(origin, artefact_fields.number(artefact, "confidence", 1e-9, 1))

    @classmethod
    def train(cls, task: Task) -> "Heuristic":
        rule = cls(task.origin, 1.0)
        right = np.concatenate([each.matches(rule.shortlist(each.batch, 1)) for each in task.batches()])
        return cls(task.origin, float(right.sum() + 1) / (len(right) + 2))
