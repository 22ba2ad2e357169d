"""Fitting the scorer's network, and then its calibration."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from core.documents.ranking.options import Options
from core.documents.ranking.scorer import Scorer
from core.softmax import Choices, fit_linear, minimum
from core.terms import Answer, Answers

_UNITS, _NETWORKS = 12, 5
_PENALTY = 3.0
_STEPS = 120
_CALIBRATION_PRECISION = 0.5


class Lesson(NamedTuple):
    options: Options
    answers: Answers
    weight: float = 1.0


def _choices(lessons: Sequence[Lesson]) -> Choices:
    """Lay out each lesson's strings as options, with one more that is right if none of them is."""
    right = [[string in each.answers for string in each.options.strings] for each in lessons]
    marks = np.concatenate([[*each, not any(each)] for each in right])
    return Choices([len(each) + 1 for each in right], marks, np.array([each.weight for each in lessons]))


def fit(lessons: Sequence[Lesson]) -> Scorer:
    """Fit the mean of a few networks. It sees no model's opinion, so it serves with any model."""
    lessons = [each for each in lessons if each.options.strings]
    choices, features = _choices(lessons), np.concatenate([each.options.features for each in lessons])
    size = features.shape[1]
    scorer = Scorer(
        features.mean(axis=0),
        features.std(axis=0) + 0.1,
        np.zeros(size),
        np.zeros((size + 1, 0)),
        np.zeros(0),
        np.zeros(0),
    )
    inputs = np.pad(scorer.standardised(features), ((0, 0), (0, 1)), constant_values=1)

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
    linears, hiddens, outputs = zip(*(parts(minimum(loss, start, _STEPS)) for start in starts), strict=True)
    return scorer._replace(
        linear=np.mean(linears, axis=0), hidden=np.hstack(hiddens), output=np.hstack(outputs) / _NETWORKS
    )


def fit_calibration(
    scorer: Scorer, lessons: Sequence[Lesson], opinions: Sequence[Mapping[Answer, float]]
) -> np.ndarray:
    """Fit what the uses add to a model's `opinions`, which are log-odds against an answer that it lacks.

    Neither the model nor the scorer may have been trained on these lessons.
    """
    base = []
    for each, opinion in zip(lessons, opinions, strict=True):
        unused = [score for answer, score in opinion.items() if answer not in each.options.strings]
        base += [
            *(opinion.get(string, 0.0) for string in each.options.strings),
            np.logaddexp.reduce([0, *unused]),
        ]
    features = np.vstack([np.pad(scorer.verdicts(each.options), ((0, 1), (0, 0))) for each in lessons])
    return fit_linear(_choices(lessons), features, base=np.array(base), precision=_CALIBRATION_PRECISION)
