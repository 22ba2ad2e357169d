"""The small neural network that weighs a candidate's features, and its training."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.models.tagging.lattice import IMPOSSIBLE
from core.softmax import Choices

HIDDEN = 128
EPOCHS = 10
BATCH_SIZE = 64
LEARNING_RATE = 0.003
WEIGHT_DECAY = 0.5
# The decay is applied at each step, so over the many steps of a large corpus it must be slower.
LARGE_CORPUS, LARGE_CORPUS_DECAY = 30_000, 0.08
DROPOUT = 0.25


class Network(NamedTuple):
    """One hidden ReLU layer, with a linear skip connection from the features to the score."""

    hidden: np.ndarray  # (features, HIDDEN)
    bias: np.ndarray  # (HIDDEN,)
    output: np.ndarray  # (HIDDEN,)
    direct: np.ndarray  # (features,)

    @staticmethod
    def shapes(width: int) -> dict[str, tuple[int, ...]]:
        return {"hidden": (width, HIDDEN), "bias": (HIDDEN,), "output": (HIDDEN,), "direct": (width,)}

    def scores(self, features: np.ndarray) -> np.ndarray:
        """Return a score for each vector of features on the last axis."""
        rows = features.reshape(-1, features.shape[-1])
        active = rows @ self.hidden
        active += self.bias
        np.maximum(active, 0, out=active)
        return (active @ self.output + rows @ self.direct).reshape(features.shape[:-1])

    def rescaled(self, centre: np.ndarray, scale: np.ndarray) -> "Network":
        """Return the network that ranks (features - centre) / scale as this one ranks the raw features."""
        hidden = self.hidden * scale[:, None]
        return Network(hidden, self.bias + centre @ self.hidden, self.output.copy(), self.direct * scale)


class Lists(NamedTuple):
    """Lists of candidates to rank."""

    features: np.ndarray  # (forms, slots, features)
    base: np.ndarray  # (forms, slots): scores that the network adds to; IMPOSSIBLE in an unused slot
    targets: np.ndarray  # (forms, slots): true at the answer

    def select(self, chosen: np.ndarray) -> "Lists":
        return Lists(*(values[chosen] for values in self))


def fit(lists: Lists, start: Network | None, on_step: Callable[[float, float], None]) -> Network:
    """Train the network by Adam on each list's cross-entropy, with weights that decay towards `start`.

    `on_step` is given the fraction done and the loss.
    """
    random = np.random.default_rng(0)
    count, _slots, width = lists.features.shape
    blank = Network(*(np.zeros(shape, np.float32) for shape in Network.shapes(width).values()))
    if not count:
        return start or blank
    sample = lists.select(random.permutation(count)[:2000])
    rows = sample.features[sample.base > IMPOSSIBLE / 2].astype(np.float32)
    centre, scale = rows.mean(axis=0), rows.std(axis=0) + np.float32(0.1)
    anchor = (start or blank).rescaled(centre, scale)
    network = Network(*(weights.copy() for weights in anchor))
    if start is None:
        network.hidden[:] = random.normal(0, 0.5 / width**0.5, network.hidden.shape)
    means, squares = ([np.zeros_like(weights) for weights in network] for _moment in range(2))
    batches = [
        chosen
        for _epoch in range(EPOCHS)
        for chosen in np.array_split(random.permutation(count), -(-count // BATCH_SIZE))
    ]
    smoothed_loss, decay = 0.0, WEIGHT_DECAY if count < LARGE_CORPUS else LARGE_CORPUS_DECAY
    for step, chosen in enumerate(batches, 1):
        batch = lists.select(chosen)
        features = batch.features - centre
        features /= scale
        loss, gradients = _gradients(network, batch._replace(features=features), random)
        rate = LEARNING_RATE * (1 - (step - 1) / len(batches))
        for weights, anchored, gradient, mean, square in zip(
            network, anchor, gradients, means, squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            move = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
            weights -= rate * (move + decay * (weights - anchored))
        smoothed_loss += max(1 / step, 0.05) * (loss - smoothed_loss)
        if step % -(-len(batches) // 40) == 0:
            on_step(step / len(batches), smoothed_loss)
    return network.rescaled(-centre / scale, 1 / scale)


def _gradients(network: Network, batch: Lists, random: "np.random.Generator") -> tuple[float, Network]:
    rows = batch.features.reshape(-1, batch.features.shape[-1])
    active = rows @ network.hidden
    active += network.bias
    np.maximum(active, 0, out=active)
    keep = (random.random(HIDDEN, np.float32) >= DROPOUT) / np.float32(1 - DROPOUT)
    output = network.output * keep
    count, slots = batch.base.shape
    scores = batch.base.ravel() + active @ output + rows @ network.direct
    loss, errors = Choices([slots] * count, batch.targets.ravel()).loss(scores)
    score_gradients = (errors / count).astype(np.float32)
    # Subnormal numbers would slow the products below many times over.
    score_gradients[np.abs(score_gradients) < 1e-12] = 0
    back = (active > 0) * score_gradients[:, None]
    gradients = Network(
        (rows.T @ back) * output,
        back.sum(axis=0) * output,
        (score_gradients @ active) * keep,
        score_gradients @ rows,
    )
    return loss / count, gradients
