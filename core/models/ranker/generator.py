"""The ranker's source of candidates: a CRF whose features also weigh each pair of neighbouring tags.

CRFsuite can neither do that nor start from another model's scores, so this one is trained here.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from core.models.hashing import Weights
from core.models.tagging.batch import Batch
from core.models.tagging.character_features import feature_keys
from core.models.tagging.lattice import Lattice, kept_characters

# Maps a feature's first three weights to scores of the transitions SS, SP, PS and PP.
# Its fourth weight adds to the score of NULL.
_STEP_BASIS = np.array([[-1, 1, -1, 1], [-0.5, -0.5, 0.5, 0.5], [0.7, -0.7, -0.7, 0.7]])
COLUMNS = 4

EPOCHS = 6
BATCH_SIZE = 32
LEARNING_RATE = 0.02
DROPOUT = 0.4
INITIAL_ACCUMULATOR = 0.5


class Rows(NamedTuple):
    """Training rows of one length, with the scores that the weights add to."""

    features: np.ndarray  # (forms, templates, characters)
    masks: np.ndarray  # (forms,)
    prior_steps: np.ndarray  # (forms, characters, 2, 2)
    prior_null: np.ndarray  # (forms,)


def generator_keys(batch: Batch) -> np.ndarray:
    return feature_keys(batch, "ranker")


def lattice_of(totals: np.ndarray, prior: Lattice) -> Lattice:
    """Return `prior` plus each character's summed weights, `totals`, as (forms, characters, COLUMNS)."""
    steps = (totals[..., :3] @ _STEP_BASIS).reshape(prior.steps.shape)
    return Lattice(steps + prior.steps, totals[..., 3].sum(axis=1) + prior.null)


def fit(rows: Sequence[Rows], known: np.ndarray, on_step: Callable[[float], None]) -> Weights:
    """Train the CRF's weights by Adagrad with feature dropout.

    The rows' features are indices into `known`. `on_step` is given the fraction done.
    """
    random = np.random.default_rng(0)
    weights = np.zeros((len(known), COLUMNS), np.float32)
    squares = np.full(weights.shape, INITIAL_ACCUMULATOR, np.float32)
    groups = _joined_by_length(rows)
    for epoch in range(EPOCHS):
        batches = [
            (group, chosen)
            for group in groups
            for chosen in np.array_split(
                random.permutation(len(group.masks)), -(-len(group.masks) // BATCH_SIZE)
            )
        ]
        for step, index in enumerate(random.permutation(len(batches))):
            group, chosen = batches[index]
            _update(Rows(*(values[chosen] for values in group)), weights, squares, random)
            if step % 200 == 0:
                on_step((epoch + step / len(batches)) / EPOCHS)
    return Weights.rounded(known, weights)


def _joined_by_length(rows: Sequence[Rows]) -> list[Rows]:
    by_length = defaultdict(list)
    for each in rows:
        by_length[each.features.shape[2]].append(each)
    return [Rows(*map(np.concatenate, zip(*group, strict=True))) for group in by_length.values()]


def _update(rows: Rows, weights: np.ndarray, squares: np.ndarray, random: "np.random.Generator") -> None:
    size, templates, length = rows.features.shape
    # Dropout removes a template from a whole form, to imitate a form whose words are unknown.
    forms, present = np.nonzero(random.random((size, templates)) >= DROPOUT)
    used, owner = np.unique(rows.features[forms, present].ravel(), return_inverse=True)
    characters = (forms[:, None] * length + np.arange(length)).ravel()
    current = weights.take(used, axis=0)
    totals = _sum_by(characters, current.take(owner, axis=0), size * length) / (1 - DROPOUT)
    lattice = lattice_of(totals.reshape(size, length, COLUMNS), Lattice(rows.prior_steps, rows.prior_null))
    gradient = _sum_by(owner, score_gradients(lattice, rows.masks).take(characters, axis=0), len(used))
    squares[used] = summed = squares.take(used, axis=0) + gradient**2
    weights[used] = current - LEARNING_RATE * gradient / np.sqrt(summed)


def _sum_by(groups: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    return np.stack([np.bincount(groups, column, count) for column in values.T], axis=1)


def score_gradients(lattice: Lattice, masks: np.ndarray) -> np.ndarray:
    """Return the loss's gradient with respect to the summed weights, as (forms * characters, COLUMNS)."""
    expected, log_abbreviated = lattice.step_marginals()
    null_probability, is_null = np.exp(lattice.null - np.logaddexp(log_abbreviated, lattice.null)), masks == 0
    kept = kept_characters(masks, lattice.length)
    moves = kept.copy()
    moves[:, 1:] += 2 * kept[:, :-1]
    observed = np.eye(4)[moves] * ~is_null[:, None, None]
    residual = expected.reshape(observed.shape) * (1 - null_probability)[:, None, None] - observed
    gradients = np.empty((lattice.size, lattice.length, COLUMNS))
    gradients[..., :3] = residual @ _STEP_BASIS.T
    gradients[..., 3] = (null_probability - is_null)[:, None]
    return gradients.reshape(-1, COLUMNS)
