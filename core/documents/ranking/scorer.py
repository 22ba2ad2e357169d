"""A small network that scores a term's options, and how its verdict is weighed against a model's."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import resources
from core.documents.ranking.options import SIZES, Options
from core.terms import Answer

WEIGHTS_PATH = resources.FOLDER / "documents" / "usage_weights.json"
# No model is so sure against a string that the documents cannot bring it back.
# That takes more if they never mention the term, since any text has a few of its subsequences by chance.
_LEAST_CHANCE, _LEAST_CHANCE_UNMENTIONED = 1e-3, 1e-5
# Where the network gives no string this much, the uses may be mere chance, and have that much less say.
_FULL_SAY = 0.5
_USUAL_SIZES = np.log([8, 1e6])


class Scorer(NamedTuple):
    mean: np.ndarray  # (features,)
    scale: np.ndarray  # (features,)
    linear: np.ndarray  # (features,)
    hidden: np.ndarray  # (features + 1, units); the last row is the bias
    output: np.ndarray  # (units,)
    # (circumstances * 3,): see `blend_inputs`.
    blend: np.ndarray

    def standardised(self, features: np.ndarray) -> np.ndarray:
        return np.clip((features - self.mean) / self.scale, -5, 5)

    def scores(self, options: Options) -> np.ndarray:
        inputs = self.standardised(options.features)
        return inputs @ self.linear + np.tanh(inputs @ self.hidden[:-1] + self.hidden[-1]) @ self.output

    @staticmethod
    def blend_inputs(options: Options, scores: np.ndarray, chances: Mapping[Answer, float]) -> np.ndarray:
        """The network's and the model's log-probabilities, and a mark on the last option.

        Each comes once for every circumstance that bears on how far the documents can be trusted.
        """
        of_used = [chances.get(each, 0.0) for each in options.strings]
        least = _LEAST_CHANCE if options.is_mentioned else _LEAST_CHANCE_UNMENTIONED
        believed = np.array([*of_used, max(1 - sum(of_used), 0)]) + least
        by_use = softmax(scores)
        opinions = np.stack([np.log(by_use + 1e-6), np.log(believed), options.features[:, 0]], axis=1)
        sureness, (length, size) = by_use[:-1].max(initial=0) ** 2, options.features[0, SIZES] - _USUAL_SIZES
        mentioned = options.is_mentioned * np.array([1, sureness, length, size / 4])
        return np.kron([1, sureness, size / 4, *mentioned], opinions)

    def revised(self, options: Options, chances: Mapping[Answer, float]) -> dict[Answer, float]:
        """A model's probabilities, given the uses. Answers that no document uses keep their proportions."""
        scores = self.scores(options)
        *shares, unused_share = softmax(self.blend_inputs(options, scores, chances) @ self.blend).tolist()
        used: dict[Answer, float] = dict(zip(options.strings, shares, strict=True))
        unused = max(1 - sum(chances.get(each, 0.0) for each in used), 0) + 1e-9
        blended = {each: unused_share * min(chance / unused, 1) for each, chance in chances.items()} | used
        say = min(float(softmax(scores)[:-1].max(initial=0)) / _FULL_SAY, 1)
        return {each: say * share + (1 - say) * chances.get(each, 0.0) for each, share in blended.items()}

    def save(self, path: Path) -> None:
        arrays = {name: np.round(each.astype(float), 4).tolist() for name, each in self._asdict().items()}
        path.write_text(json.dumps(arrays) + "\n", "utf-8")


@cache
def bundled_scorer() -> Scorer:
    return Scorer(**{name: np.array(each) for name, each in json.loads(WEIGHTS_PATH.read_bytes()).items()})


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()


def right_options(options: Options, answers: Sequence[Answer]) -> np.ndarray:
    """The last option is right if no other is."""
    right = [each in answers for each in options.strings]
    return np.array([*right, not any(right)])
