"""A log-linear ensemble of several models' scores for the same candidates.

Each member gives scores as (forms, slots), where slot 0 is NULL. It has two weights: one for its
log-probabilities among the abbreviations, and one for its log-odds of NULL. The last weight is a bias
towards NULL.
"""

from collections.abc import Sequence

import numpy as np

from core.models.tagging.lattice import IMPOSSIBLE
from core.softmax import Choices, fit_linear, log_softmax

# Clipping lets the other members outvote one that is certain.
_MAX_LOG_ODDS = 14.0
# The precisions of the normal priors on the members' weights, and on the bias towards NULL.
PRIOR_PRECISION, _BIAS_PRECISION = 20.0, 1.0


def _design_matrix(members: Sequence[np.ndarray]) -> np.ndarray:
    """Return the value that each weight multiplies, as (forms, slots, 2 * members + 1)."""
    design = np.zeros((*members[0].shape, 2 * len(members) + 1))
    for number, scores in enumerate(members):
        choice = log_softmax(scores[:, 1:])
        design[:, 1:, number] = np.maximum(choice, -_MAX_LOG_ODDS)
        odds = scores[:, 0] - scores[:, 1:].max(axis=1) + choice.max(axis=1)
        design[:, 0, len(members) + number] = np.clip(odds, -_MAX_LOG_ODDS, _MAX_LOG_ODDS)
    design[:, 0, -1] = 1
    return design


def has_vote(member: int, weights: np.ndarray) -> bool:
    return bool(weights[member] or weights[member + len(weights) // 2])


def mixed(members: Sequence[np.ndarray], weights: np.ndarray) -> np.ndarray:
    """Return the ensemble's log-probabilities, as (forms, slots)."""
    scores = np.where(members[0] > IMPOSSIBLE / 2, _design_matrix(members) @ weights, IMPOSSIBLE)
    scores[:, 1:] = np.where(members[0][:, 1:] > IMPOSSIBLE / 2, log_softmax(scores[:, 1:]), IMPOSSIBLE)
    return log_softmax(scores)


def fit(
    members: Sequence[np.ndarray], targets: np.ndarray, shares: Sequence[float], least_gain: float = 0.0
) -> np.ndarray:
    """Return the weights that best explain the targets, under a normal prior around `shares`.

    `targets` is (forms, slots), true at each answer. A gain in log-likelihood below `least_gain` is put down
    to chance, and moves no weight.
    """
    design, used = _design_matrix(members), members[0] > IMPOSSIBLE / 2
    expected = np.array([*shares, *shares, 0.0])
    precision = np.append(np.full(2 * len(shares), PRIOR_PRECISION), _BIAS_PRECISION)
    abbreviated = ~targets[:, 0]
    # The likelihood has two factors with separate weights: a softmax over the abbreviations, for labels
    # that have one, and a logistic choice between NULL and abbreviating.
    whether = np.stack([design[:, 0], np.zeros_like(design[:, 0])], axis=1)
    choices = [(design[abbreviated, 1:], used[abbreviated, 1:], targets[abbreviated, 1:])]
    # Labels with no NULL teach nothing about NULL: they may be a glossary, which omits such terms.
    if not abbreviated.all():
        choices.append(
            (whether, np.ones(whether.shape[:2], bool), np.stack([~abbreviated, abbreviated], axis=1))
        )

    # Unused slots are left out, so that the options lie end to end.
    sizes = np.concatenate([mask.sum(axis=1) for _options, mask, _chosen in choices]).tolist()
    if not sizes:
        return expected
    features = np.concatenate([options[mask] for options, mask, _chosen in choices])
    posed = Choices(sizes, np.concatenate([chosen[mask] for _options, mask, chosen in choices]))
    best = fit_linear(posed, features, prior=expected, precision=precision)
    loss = posed.loss(features @ best)[0] + precision @ (best - expected) ** 2 / 2
    return best if loss < posed.loss(features @ expected)[0] - least_gain else expected
