"""Weighing several opinions of the same candidates. Slot 0 is NULL.

Each opinion has two weights: one for its choice among abbreviations, and one for its odds of NULL.
A last weight leans towards NULL or away from it.
"""

from collections.abc import Sequence

import numpy as np

from core.models.tagging.lattice import IMPOSSIBLE, log_softmax

# However sure an opinion is, the others can outvote it.
_SUREST = 14.0
_NEWTON_STEPS = 20
# How firmly the weights, and the lean to NULL, hold to what is expected before any label.
FIRMNESS, _LEAN_FIRMNESS = 20.0, 1.0


def _votes_of(opinions: Sequence[np.ndarray]) -> np.ndarray:
    """From scores by form and slot, to what each weight multiplies, along a new last axis."""
    votes = np.zeros((*opinions[0].shape, 2 * len(opinions) + 1))
    for number, scores in enumerate(opinions):
        choice = log_softmax(scores[:, 1:])
        votes[:, 1:, number] = np.maximum(choice, -_SUREST)
        odds = scores[:, 0] - scores[:, 1:].max(axis=1) + choice.max(axis=1)
        votes[:, 0, len(opinions) + number] = np.clip(odds, -_SUREST, _SUREST)
    votes[:, 0, -1] = 1
    return votes


def mixed(opinions: Sequence[np.ndarray], weights: np.ndarray) -> np.ndarray:
    """Log-probabilities by form and slot."""
    scores = np.where(opinions[0] > IMPOSSIBLE / 2, _votes_of(opinions) @ weights, IMPOSSIBLE)
    scores[:, 1:] = log_softmax(scores[:, 1:])
    return log_softmax(scores)


def fit(
    opinions: Sequence[np.ndarray], targets: np.ndarray, shares: Sequence[float], least_gain: float = 0.0
) -> np.ndarray:
    """The weights under which the targets are likeliest, given a normal prior around the expected `shares`.

    A gain in log-likelihood below `least_gain` is put down to chance, and moves no weight.
    """
    votes, used = _votes_of(opinions), opinions[0] > IMPOSSIBLE / 2
    expected = np.array([*shares, *shares, 0.0])
    firmness = np.append(np.full(2 * len(shares), FIRMNESS), _LEAN_FIRMNESS)
    abbreviated = ~targets[:, 0]
    # Whether to abbreviate, and then how: two choices that share no weight.
    whether = np.stack([votes[:, 0], np.zeros_like(votes[:, 0])], axis=1)
    choices = [(votes[abbreviated, 1:], used[abbreviated, 1:], targets[abbreviated, 1:])]
    # Labels with no NULL may be a glossary, which leaves out the terms that have no abbreviation.
    if not abbreviated.all():
        choices.append(
            (whether, np.ones(whether.shape[:2], bool), np.stack([~abbreviated, abbreviated], axis=1))
        )

    def measure(weights: np.ndarray) -> tuple[float, np.ndarray]:
        """The loss, and Newton's step from here."""
        gradient, curvature = firmness * (weights - expected), np.diag(firmness)
        loss = gradient @ (weights - expected) / 2
        for options, offered, chosen in choices:
            scores = log_softmax(np.where(offered, options @ weights, IMPOSSIBLE))
            chances = np.exp(scores)[..., None]
            centred = options - (chances * options).sum(axis=1, keepdims=True)
            loss -= scores[chosen].sum()
            gradient = gradient - centred[chosen].sum(axis=0)
            curvature = curvature + np.tensordot(chances * centred, centred, ((0, 1), (0, 1)))
        return float(loss), np.linalg.solve(curvature, gradient)

    best = expected
    lowest, step = measure(best)
    to_beat = lowest - least_gain
    for _step in range(_NEWTON_STEPS):
        loss, next_step = measure(best - step)
        if loss < lowest:
            best, lowest, step = best - step, loss, next_step
        else:
            step = step / 3
        if np.abs(step).max() < 1e-3:
            break
    return best if lowest < to_beat else expected
