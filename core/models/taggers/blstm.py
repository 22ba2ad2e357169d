"""The paper's BLSTM at prediction time, in NumPy, so that suggesting never loads torch."""

from typing import Any

import numpy as np

from core import artefact_fields
from core.artefact import Artefact
from core.models.hashing import HashTable, keys_of
from core.models.tagging.base_model import Origin, Tagger
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import Lattice
from core.softmax import log_softmax
from core.tags import TAGS

EMBEDDING_SIZES = {"character": 50, "segment": 20, "pos": 20}
HIDDEN = 100
_INPUT = sum(EMBEDDING_SIZES.values())
# The first axis of the recurrent layers is the direction; gates are in torch's order.
LAYER_SHAPES = {
    "input": (2, _INPUT, 4 * HIDDEN),
    "recurrent": (2, HIDDEN, 4 * HIDDEN),
    "bias": (2, 1, 4 * HIDDEN),
    "output": (2 * HIDDEN, len(TAGS)),
    "output_bias": (len(TAGS),),
}


def input_keys(batch: Batch) -> dict[str, np.ndarray]:
    segment = (2 * batch.begins_word + batch.ends_word).astype(np.uint64)
    return {"character": keys_of(batch.characters), "segment": keys_of(segment), "pos": keys_of(batch.pos)}


class Blstm(Tagger):
    """A trained BLSTM. Characters and parts of speech that training never saw are embedded as zeros."""

    def __init__(
        self, origin: Origin, embeddings: dict[str, HashTable], layers: dict[str, np.ndarray]
    ) -> None:
        super().__init__("blstm", origin)
        self.embeddings = embeddings
        self.layers = {name: np.ascontiguousarray(layer, np.float32) for name, layer in layers.items()}

    def tag_scores(self, batch: Batch) -> np.ndarray:
        """Return each tag's log-probability, as (forms, characters, tags)."""
        embedded = [self.embeddings[name][keys.T] for name, keys in input_keys(batch).items()]
        inputs = np.concatenate(embedded, axis=2, dtype=np.float32)
        both_ways = np.stack([inputs, inputs[::-1]]).reshape(2, -1, _INPUT)
        input_gates = both_ways @ self.layers["input"] + self.layers["bias"]
        input_gates = input_gates.reshape(2, batch.length, batch.size, -1)
        hidden = cell = np.zeros((2, batch.size, HIDDEN), np.float32)
        states = np.empty((2, batch.length, batch.size, HIDDEN), np.float32)
        for index in range(batch.length):
            gates = input_gates[:, index] + hidden @ self.layers["recurrent"]
            sigmoids = 0.5 + 0.5 * np.tanh(0.5 * gates)
            cell_input = np.tanh(gates[..., 2 * HIDDEN : 3 * HIDDEN])
            cell = sigmoids[..., HIDDEN : 2 * HIDDEN] * cell + sigmoids[..., :HIDDEN] * cell_input
            states[:, index] = hidden = sigmoids[..., 3 * HIDDEN :] * np.tanh(cell)
        scores = np.concatenate([states[0], states[1, ::-1]], axis=2) @ self.layers["output"]
        return log_softmax((scores + self.layers["output_bias"]).swapaxes(0, 1).astype(np.float64))

    def lattice(self, batch: Batch) -> Lattice:
        scores = self.tag_scores(batch)
        # Every character votes on the same question, NULL or not, so their votes are averaged.
        shortened = np.logaddexp(scores[..., 0], scores[..., 1])
        steps = np.repeat((scores[..., 1::-1] - shortened[..., None])[:, :, None], 2, axis=2)
        return Lattice(steps, (scores[..., 2] - shortened).mean(axis=1))

    def contents(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        arrays = {name: layer.astype(np.float16) for name, layer in self.layers.items()}
        for name, table in self.embeddings.items():
            arrays |= table.arrays(name, np.float16)
        return {"sharpness": self.inverse_temperature}, arrays

    @classmethod
    def load(cls, artefact: Artefact, origin: Origin) -> "Blstm":
        embeddings = {
            name: HashTable.load(artefact, name, np.float16, size) for name, size in EMBEDDING_SIZES.items()
        }
        layers = {
            name: artefact_fields.array(artefact, name, np.float16, *shape)
            for name, shape in LAYER_SHAPES.items()
        }
        return cls(origin, embeddings, layers)
