"""The ranker's source of candidates: a CRF whose features also weigh each pair of neighbouring tags.

CRFsuite can neither do that nor start from another model's scores, so this one is trained here.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from core.models.batch import Batch
from core.models.features import feature_keys
from core.models.hashing import Weights
from core.models.lattice import Lattice, kept_characters

FEATURE_SET = "lists"
# What a feature's first three weights add to the steps SS, SP, PS and PP. Its fourth speaks for NULL.
_STEP_BASIS = np.array([[-1, 1, -1, 1], [-0.5, -0.5, 0.5, 0.5], [0.7, -0.7, -0.7, 0.7]])
COLUMNS = 4
NULL_SCALE = 1.0

EPOCHS = 6
BATCH_SIZE = 32
LEARNING_RATE = 0.03
DROPOUT = 0.4
DAMPING = 0.5
SMALLEST_WEIGHT = 0.0


class Rows(NamedTuple):
    """Training rows of one length. `features` is by template, form and character."""

    features: np.ndarray
    masks: np.ndarray
    prior: Lattice | None

    def select(self, chosen: np.ndarray) -> "Rows":
        prior = self.prior and Lattice(self.prior.steps[chosen], self.prior.null[chosen])
        return Rows(self.features[:, chosen], self.masks[chosen], prior)


def generator_keys(batch: Batch) -> np.ndarray:
    return feature_keys(batch, FEATURE_SET)


def lattice_of(totals: np.ndarray, prior: Lattice | None) -> Lattice:
    """From each character's summed weights, on top of the starter's scores if there are any."""
    steps = (totals[..., :3] @ _STEP_BASIS).reshape(*totals.shape[:2], 2, 2)
    null = NULL_SCALE * totals[..., 3].sum(axis=1)
    return Lattice(steps, null) if prior is None else Lattice(steps + prior.steps, null + prior.null)


def fit(groups: Sequence[Rows], known: np.ndarray, on_step: Callable[[float, float], None]) -> Weights:
    """Adagrad with feature dropout. `on_step` takes the fraction done and the loss."""
    random = np.random.default_rng(0)
    weights = np.zeros((len(known), COLUMNS), np.float32)
    squares = np.full(weights.shape, DAMPING, np.float32)
    for epoch in range(EPOCHS):
        batches = [
            (group, chosen)
            for group in groups
            if len(group.masks)
            for chosen in np.array_split(
                random.permutation(len(group.masks)), -(-len(group.masks) // BATCH_SIZE)
            )
        ]
        loss = count = 0.0
        for step, index in enumerate(random.permutation(len(batches))):
            group, chosen = batches[index]
            loss += _update(group.select(chosen), weights, squares, random)
            count += len(chosen)
            if step % 200 == 199 or step == len(batches) - 1:
                on_step((epoch + (step + 1) / len(batches)) / EPOCHS, loss / count)
    return Weights.rounded(known, weights, SMALLEST_WEIGHT)


def _update(rows: Rows, weights: np.ndarray, squares: np.ndarray, random: np.random.Generator) -> float:
    features = rows.features.reshape(len(rows.features), -1)
    # A template is dropped for a whole form at once, as an unknown word would lose it.
    present = np.repeat(random.random(rows.features.shape[:2]) >= DROPOUT, rows.features.shape[2], axis=1)
    used, owner = np.unique(features[present], return_inverse=True)
    characters = np.nonzero(present)[1]
    current = weights.take(used, axis=0)
    totals = _sum_by(characters, current.take(owner, axis=0), features.shape[1]) / (1 - DROPOUT)
    loss, slopes = _loss_and_slopes(
        lattice_of(totals.reshape(len(rows.masks), -1, COLUMNS), rows.prior), rows.masks
    )
    gradient = _sum_by(owner, slopes.take(characters, axis=0), len(used))
    squares[used] = summed = squares.take(used, axis=0) + gradient**2
    weights[used] = current - LEARNING_RATE * gradient / np.sqrt(summed)
    return loss


def _sum_by(groups: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    return np.stack([np.bincount(groups, column, count) for column in values.T], axis=1)


def _loss_and_slopes(lattice: Lattice, masks: np.ndarray) -> tuple[float, np.ndarray]:
    """The negative log-likelihood, and its slope for each character's summed weights."""
    expected, log_abbreviated = lattice.step_marginals()
    log_total = np.logaddexp(log_abbreviated, lattice.null)
    null_chance, is_null = np.exp(lattice.null - log_total), masks == 0
    kept = kept_characters(masks, lattice.length)
    moves = kept.copy()
    moves[:, 1:] += 2 * kept[:, :-1]
    observed = np.eye(4)[moves] * ~is_null[:, None, None]
    slopes = np.empty((lattice.size, lattice.length, COLUMNS))
    slopes[..., :3] = (
        expected.reshape(observed.shape) * (1 - null_chance)[:, None, None] - observed
    ) @ _STEP_BASIS.T
    slopes[..., 3] = NULL_SCALE * (null_chance - is_null)[:, None]
    right = (observed.ravel() @ lattice.steps.ravel()) + lattice.null @ is_null
    return float(log_total.sum() - right), slopes.reshape(-1, COLUMNS)
