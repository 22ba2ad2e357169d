"""Fitting the scorer, and refining it with a project's own labels."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from core.documents.ranking.options import Options
from core.documents.ranking.scorer import Scorer, right_options
from core.terms import Answer, Answers

_UNITS, _NETWORKS = 12, 5
_PENALTY = 3.0
_STEPS = 120
# The precision of the prior on how far a project's labels move each linear weight.
_FIRMNESS, _REFINING_STEPS = 20.0, 8


class Lesson(NamedTuple):
    options: Options
    answers: Answers
    weight: float = 1.0


class _Choices:
    """The lessons' options laid end to end, with a softmax over each lesson's own."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        sizes = [len(each.options.features) for each in lessons]
        self.starts = np.cumsum([0, *sizes[:-1]])
        self.owner = np.repeat(np.arange(len(lessons)), sizes)
        self.features = np.concatenate([each.options.features for each in lessons])
        self._right = np.concatenate([right_options(each.options, each.answers) for each in lessons])
        self._weights = np.array([each.weight for each in lessons])

    def chances(self, scores: np.ndarray) -> np.ndarray:
        odds = np.exp(np.maximum(scores - np.maximum.reduceat(scores, self.starts)[self.owner], -60.0))
        return odds / np.bincount(self.owner, odds)[self.owner]

    def loss(self, scores: np.ndarray) -> tuple[float, np.ndarray]:
        """With its gradient by the scores."""
        chances = self.chances(scores)
        wanted = np.bincount(self.owner, chances * self._right)
        errors = self._weights[self.owner] * chances * (1 - self._right / wanted[self.owner])
        return -self._weights @ np.log(wanted), errors


def _minimum(loss: Callable[[np.ndarray], tuple[float, np.ndarray]], start: np.ndarray) -> np.ndarray:
    from scipy.optimize import minimize

    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x


def fit(lessons: Sequence[Lesson]) -> Scorer:
    """The mean of a few networks. It sees no model's opinion, so it serves whatever model a project has."""
    choices = _Choices([each for each in lessons if each.options.strings])
    size = choices.features.shape[1]
    scorer = Scorer(
        choices.features.mean(axis=0),
        choices.features.std(axis=0) + 0.1,
        np.zeros(size),
        np.zeros((size + 1, 0)),
        np.zeros(0),
        np.zeros(0),
    )
    inputs = np.pad(scorer.standardised(choices.features), ((0, 0), (0, 1)), constant_values=1)

    def parts(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return flat[:size], flat[size:-_UNITS].reshape(-1, _UNITS), flat[-_UNITS:]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        linear, hidden, output = parts(flat.astype(np.float32))
        units = np.tanh(inputs @ hidden)
        value, errors = choices.loss(inputs[:, :-1] @ linear + units @ output)
        errors = errors.astype(np.float32)
        by_hidden = inputs.T @ (errors[:, None] * (1 - units**2)) * output
        gradient = np.concatenate([(errors @ inputs)[:-1], by_hidden.ravel(), errors @ units])
        return value + _PENALTY * flat @ flat, gradient + 2 * _PENALTY * flat

    starts = np.random.default_rng(0).normal(0, 0.1, (_NETWORKS, size + (size + 2) * _UNITS))
    linears, hiddens, outputs = zip(*(parts(_minimum(loss, start)) for start in starts), strict=True)
    return scorer._replace(
        linear=np.mean(linears, axis=0), hidden=np.hstack(hiddens), output=np.hstack(outputs) / _NETWORKS
    )


def fit_blend(
    scorer: Scorer, lessons: Sequence[Lesson], chances: Sequence[Mapping[Answer, float]]
) -> np.ndarray:
    """`chances` are a model's. Neither it nor the scorer may have been trained on these lessons."""
    choices, given = _Choices(lessons), zip(lessons, chances, strict=True)
    inputs = np.concatenate(
        [scorer.blend_inputs(each.options, scorer.scores(each.options), believed) for each, believed in given]
    )
    # Failing evidence, the model's probabilities stand.
    unchanged = np.eye(inputs.shape[1])[1]

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        value, errors = choices.loss(inputs @ (unchanged + change))
        return value + _PENALTY * change @ change, errors @ inputs + 2 * _PENALTY * change

    return unchanged + _minimum(loss, np.zeros(len(unchanged)))


def refined(scorer: Scorer, lessons: Sequence[Lesson]) -> Scorer:
    """Moves the linear weights towards a project's labels, by Newton's method under a Gaussian prior."""
    if not (lessons := [each for each in lessons if each.options.strings]):
        return scorer
    choices = _Choices(lessons)
    inputs = scorer.standardised(choices.features)
    before = np.concatenate([scorer.scores(each.options) for each in lessons])

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        value, errors = choices.loss(before + inputs @ change)
        return value + _FIRMNESS / 2 * change @ change, errors @ inputs + _FIRMNESS * change

    change = np.zeros(inputs.shape[1])
    for _step in range(_REFINING_STEPS):
        weighted = inputs * choices.chances(before + inputs @ change)[:, None]
        means = np.add.reduceat(weighted, choices.starts)
        value, gradient = loss(change)
        step = np.linalg.solve(
            weighted.T @ inputs - means.T @ means + _FIRMNESS * np.eye(len(change)), gradient
        )
        if gradient @ step < 1e-2:
            break
        tried = (change - step / 2**halvings for halvings in range(8))
        change = next((each for each in tried if loss(each)[0] < value), change)
    return scorer._replace(linear=scorer.linear + change)
