"""A small network that gives the odds of a full form against "it is not in the list"."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import resources
from core.lookup.pairs import TABLE_SIZE, Habits

WEIGHTS_PATH = resources.FOLDER / "lookup" / "weights.json"
# The share of full forms that training took out of their lists. The odds assume as much.
ABSENT_SHARE = 0.35
_USUALLY_KEPT, _PRIOR_COUNT = 0.5, 10


class MatchScorer(NamedTuple):
    # A row for each common character: its code point, how often training saw it, and how often it was kept.
    counts: np.ndarray
    mean: np.ndarray  # (features,)
    scale: np.ndarray  # (features,)
    linear: np.ndarray  # (features + 1,); here and below, the last row is the bias
    hidden: np.ndarray  # (features + 1, units)
    output: np.ndarray  # (units,)

    def inputs(self, features: np.ndarray) -> np.ndarray:
        return np.column_stack([(features - self.mean) / self.scale, np.ones(len(features))])

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        inputs = self.inputs(features)
        return inputs @ self.linear + np.tanh(inputs @ self.hidden) @ self.output

    def save(self, path: Path) -> None:
        arrays = {name: np.round(each, 4).tolist() for name, each in self._asdict().items()}
        path.write_text(json.dumps(arrays, separators=(",", ":")) + "\n", "utf-8")


def habits_of(counts: np.ndarray) -> Habits:
    seen, kept = np.zeros((2, TABLE_SIZE))
    seen[counts[:, 0]], kept[counts[:, 0]] = counts[:, 1], counts[:, 2]
    return Habits(
        (kept + _USUALLY_KEPT * _PRIOR_COUNT) / (seen + _PRIOR_COUNT),
        np.log(seen.sum() / (seen + _PRIOR_COUNT)),
    )


@cache
def bundled_scorer() -> MatchScorer:
    return MatchScorer(
        **{name: np.array(each) for name, each in json.loads(WEIGHTS_PATH.read_bytes()).items()}
    )


@cache
def bundled_habits() -> Habits:
    return habits_of(bundled_scorer().counts)
