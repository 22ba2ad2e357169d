"""The small neural network that weighs a candidate's features, and its training."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.models.lattice import IMPOSSIBLE, log_softmax

HIDDEN = 64
BATCH_SIZE = 64
LEARNING_RATE = 0.003
DECAY = 0.1
DROPOUT = 0.0
INPUT_DROPOUT = 0.0


class Network(NamedTuple):
    """One hidden layer, beside a direct weight for each feature."""

    hidden: np.ndarray
    bias: np.ndarray
    output: np.ndarray
    direct: np.ndarray

    def scores(self, features: np.ndarray) -> np.ndarray:
        """Features are along the last axis."""
        rows = features.reshape(-1, features.shape[-1])
        active = rows @ self.hidden
        active += self.bias
        np.maximum(active, 0, out=active)
        return (active @ self.output + rows @ self.direct).reshape(features.shape[:-1])


class Lists(NamedTuple):
    """Candidates to rank, by form and slot."""

    features: np.ndarray
    base: np.ndarray  # scores that the network adds to; IMPOSSIBLE in an unused slot
    targets: np.ndarray

    def select(self, chosen: np.ndarray) -> "Lists":
        return Lists(*(values[chosen] for values in self))


def averaged(networks: list[Network]) -> Network:
    """One wider network that gives the mean of several networks' scores."""
    hidden, bias, output, direct = zip(*networks, strict=True)
    return Network(
        np.hstack(hidden), np.hstack(bias), np.hstack(output) / len(networks), np.mean(direct, axis=0)
    )


def fit(lists: Lists, epochs: int, seed: int, on_step: Callable[[float, float], None]) -> Network:
    """AdamW on the cross-entropy of each form's list. `on_step` takes the fraction done and the loss."""
    random = np.random.default_rng(seed)
    sample = lists.select(random.permutation(len(lists.base))[:2000])
    rows = sample.features[sample.base > IMPOSSIBLE / 2].astype(np.float32)
    centre, spread = rows.mean(axis=0), rows.std(axis=0) + np.float32(0.1)
    width = len(centre)
    network = Network(
        random.standard_normal((width, HIDDEN), np.float32) * np.float32(0.5 / width**0.5),
        *(np.zeros(size, np.float32) for size in (HIDDEN, HIDDEN, width)),
    )
    means, squares = ([np.zeros_like(weights) for weights in network] for _moment in range(2))
    per_epoch = -(-len(lists.base) // BATCH_SIZE)
    step, steps, shown_loss = 0, epochs * per_epoch, 0.0
    for _epoch in range(epochs):
        for chosen in np.array_split(random.permutation(len(lists.base)), per_epoch):
            batch = lists.select(chosen)
            features = (batch.features - centre) / spread
            if INPUT_DROPOUT:
                features *= (
                    random.random((len(chosen), 1, width), np.float32) >= INPUT_DROPOUT
                ) / np.float32(1 - INPUT_DROPOUT)
            loss, gradients = _gradients(network, batch._replace(features=features), random)
            rate = LEARNING_RATE * (1 - step / steps)
            step += 1
            for weights, gradient, mean, square in zip(network, gradients, means, squares, strict=True):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                move = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
                weights -= rate * (move + DECAY * weights)
            shown_loss += max(1 / step, 0.02) * (loss - shown_loss)
            if step % 100 == 0 or step == steps:
                on_step(step / steps, shown_loss)
    # Fold the scaling of the features into the weights.
    hidden = network.hidden / spread[:, None]
    return Network(hidden, network.bias - centre @ hidden, network.output, network.direct / spread)


def _gradients(network: Network, batch: Lists, random: np.random.Generator) -> tuple[float, Network]:
    rows = batch.features.reshape(-1, batch.features.shape[-1])
    active = np.maximum(rows @ network.hidden + network.bias, 0)
    output = network.output
    keep = (random.random(len(output), np.float32) >= DROPOUT) / np.float32(1 - DROPOUT)
    output = output * keep
    scores = log_softmax(batch.base + (active @ output + rows @ network.direct).reshape(batch.base.shape))
    slopes = ((np.exp(scores) - batch.targets) / len(scores)).astype(np.float32).ravel()
    back = (active > 0) * slopes[:, None]
    gradients = Network(
        (rows.T @ back) * output, back.sum(axis=0) * output, (slopes @ active) * keep, slopes @ rows
    )
    return float(-(scores * batch.targets).sum() / len(scores)), gradients
