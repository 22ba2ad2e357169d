"""How many suggestions will prove wrong, going by those whose terms have labels.

This is Platt scaling: a logistic regression of "right" on the log-odds that the suggester stated. Its prior
is that the suggester means what it says, so a few labels move it little.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# The prior for the intercept and the slope. Its deviations were chosen on the dev sets.
_AS_STATED, _DEVIATIONS = np.array([0.0, 1.0]), np.array([1.0, 0.5])
_STEPS = 200
_SUREST = 0.999
# The interval's widest margin, in log-odds. The formula explodes where far less than one mistake is expected.
_WIDEST = 3.0
# How far the log-odds of being right differ between one end of a sorted list and the rest.
_DRIFT_DEVIATION = 0.3


class Expected(NamedTuple):
    """A count of wrong answers, and the ends of its 95% interval."""

    wrong: float
    fewest: int
    most: int


class Calibration(NamedTuple):
    weights: np.ndarray
    covariance: np.ndarray

    @classmethod
    def fitted(cls, stated: Sequence[float], right: Sequence[bool]) -> "Calibration":
        """Fit it to suggestions that were made without their terms' labels."""
        features, precision, weights = _features(stated), np.diag(_DEVIATIONS**-2), _AS_STATED
        # The likelihood's curvature is never above this, so no step overshoots (Böhning's bound).
        bound = features.T @ features / 4 + precision
        for _step in range(_STEPS):
            errors = np.array(right, float) - _chances(features, weights)
            weights = weights + np.linalg.solve(bound, errors @ features - precision @ (weights - _AS_STATED))
        chances = _chances(features, weights)
        return cls(weights, np.linalg.inv(features.T * (chances * (1 - chances)) @ features + precision))

    def allowing_for_drift(self, labelled: Sequence[int], waiting: Sequence[int]) -> "Calibration":
        """Widen the interval as far as the labelled terms' places in the list are unlike the waiting terms'.

        That is measured by the Kolmogorov-Smirnov distance, which is 1 if all the labels come first.
        """
        if not (labelled and waiting):
            return self
        places = [*labelled, *waiting]
        shares = [np.searchsorted(np.sort(each), places, "right") / len(each) for each in (labelled, waiting)]
        deviation = _DRIFT_DEVIATION * np.abs(shares[0] - shares[1]).max()
        return self._replace(covariance=self.covariance + np.diag([deviation**2, 0]))

    def expected(self, stated: Sequence[float]) -> Expected:
        """Estimate the wrong answers among suggestions. The interval allows for luck and for few labels."""
        if not (count := len(stated)):
            return Expected(0, 0, 0)
        features = _features(stated)
        chances = _chances(features, self.weights)
        variances = chances * (1 - chances)
        gradient = variances @ features
        deviation = np.sqrt(variances.sum() + gradient @ self.covariance @ gradient)
        wrong = float((1 - chances).sum())
        # The interval is even in log-odds, since a small share can be too low by far more than too high.
        stretch = np.exp(min(1.96 * deviation * count / (wrong * (count - wrong)), _WIDEST))
        fewest, most = (count * wrong / (wrong + (count - wrong) * each) for each in (stretch, 1 / stretch))
        return Expected(wrong, int(fewest), int(np.ceil(most)))


def _features(stated: Sequence[float]) -> np.ndarray:
    chances = np.clip(np.array(stated, float), 1 - _SUREST, _SUREST)
    return np.column_stack([np.ones(len(chances)), np.log(chances / (1 - chances))])


def _chances(features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-features @ weights))
