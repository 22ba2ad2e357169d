"""A project's house style: a log-linear correction to the experts' ranking, fitted in a blink.

It gets only as much say as it earns by predicting each label from the others, so odd labels get none.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from core import artefact_fields
from core.artefact import Artefact
from core.models.hashing import HashTable
from core.models.styles.traits import Traits
from core.models.tagging.lattice import IMPOSSIBLE, log_softmax

# Added to the experts' probabilities, so that a style can overrule what they all but rule out.
FLOOR = 0.002
# The share of labels that are taken to be slips, or exceptions to any style.
_NOISE = 0.05
# The share of odd labels if most are, and the log of the prior odds of that.
_MOSTLY, _ODD_PRIOR = 0.8, -2.5
_STEPS = 12
# The latest labels are cross-validated, in this many folds.
_MOST_CHECKED, _FOLDS = 48, 4
# The choices for the two factors of `HouseStyle`, and the log of the prior belief in each.
_EXPERT_FACTORS, _EXPERT_PRIOR = np.array([1.0, 0.8, 0.6, 0.4]), np.array([0.0, -1.0, -2.0, -3.0])
_TRAIT_FACTORS, _TRAIT_PRIOR = (
    np.array([0.0, 0.25, 0.5, 0.75, 1.0, 1.4]),
    np.array([0.0, 0, 0, -0.3, -0.6, -1]),
)


class Choice(NamedTuple):
    """One label among its rivals."""

    traits: np.ndarray  # (traits,): the distinct keys
    variances: np.ndarray  # (traits,)
    # One entry for each trait that each rival has: the rival, and the index into `traits`.
    rivals: np.ndarray
    columns: np.ndarray
    answer: int

    @classmethod
    def of(cls, keys: np.ndarray, variances: np.ndarray, answer: int) -> "Choice":
        """`keys` is (rivals, traits)."""
        rivals, places = np.nonzero(keys)
        traits, first, columns = np.unique(keys[rivals, places], return_index=True, return_inverse=True)
        return cls(traits, variances[places[first]], rivals, columns, answer)


class HouseStyle(NamedTuple):
    weights: HashTable
    # On the experts' log-probabilities. The traits' factor is in their weights.
    expert_factor: float

    def rescored(self, scores: np.ndarray, traits: Traits) -> np.ndarray:
        """From the experts' log-probabilities to the project's, both as (forms, slots)."""
        total = self.expert_factor * np.log(np.exp(scores) + FLOOR) + self.bonus(traits)
        return log_softmax(np.where(scores > IMPOSSIBLE / 2, total, IMPOSSIBLE))

    def bonus(self, traits: Traits) -> np.ndarray:
        return self.weights[traits.keys][..., 0].sum(axis=2)

    def arrays(self) -> dict[str, np.ndarray]:
        return {"expert_factor": np.array([self.expert_factor]), **self.weights.arrays("traits", np.float32)}

    @classmethod
    def load(cls, artefact: Artefact) -> "HouseStyle":
        [factor] = artefact_fields.array(artefact, "expert_factor", np.float64, 1)
        return cls(HashTable.load(artefact, "traits", np.float32, 1), float(factor))


def fit(choices: Sequence[Choice], chances: Sequence[np.ndarray]) -> HouseStyle:
    """`chances` holds the experts' probabilities of each choice's rivals."""
    if not choices:
        return HouseStyle(HashTable(np.empty(0, np.uint32), np.empty((0, 1), np.float32)), 1.0)
    known, deviations, problem = _posed(choices, chances)
    checked = problem.select(np.arange(len(choices))[-_MOST_CHECKED:])
    folds, from_others = np.arange(len(checked.base)) % _FOLDS, np.zeros(checked.base.shape)
    for fold in np.unique(folds) if len(folds) > 1 else ():
        held, others = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        from_others[held] = checked.select(held).bonus(checked.select(others).solve())
    expert_factor, trait_factor = _factors(checked, from_others)
    weights = problem.solve() * deviations * trait_factor
    return HouseStyle(HashTable(known, weights.astype(np.float32)[:, None]), expert_factor)


class _Problem(NamedTuple):
    """Multinomial logistic regression, scaled so that each weight has a standard normal prior."""

    features: Any  # Sparse, (labels * rivals, traits)
    base: np.ndarray  # (labels, rivals): the experts' scores
    targets: np.ndarray  # (labels, rivals)

    def select(self, labels: np.ndarray) -> "_Problem":
        rows = np.arange(self.base.size).reshape(self.base.shape)[labels].ravel()
        return _Problem(self.features[rows], self.base[labels], self.targets[labels])

    def bonus(self, weights: np.ndarray) -> np.ndarray:
        return (self.features @ weights).reshape(self.base.shape)

    def solve(self) -> np.ndarray:
        from scipy.optimize import minimize

        used = np.flatnonzero(np.bincount(self.features.indices))
        features = self.features[:, used]
        transposed = features.T

        def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
            scores = log_softmax(self.base + (features @ weights).reshape(self.base.shape))
            residuals = (self.targets - np.exp(scores)).ravel()
            return weights @ weights / 2 - scores[self.targets].sum(), weights - transposed @ residuals

        weights, options = np.zeros(self.features.shape[1]), {"maxiter": _STEPS, "maxcor": 5}
        weights[used] = minimize(
            loss_and_gradient, weights[used], jac=True, method="L-BFGS-B", options=options
        ).x
        return weights


def _posed(
    choices: Sequence[Choice], chances: Sequence[np.ndarray]
) -> tuple[np.ndarray, np.ndarray, _Problem]:
    """The sorted keys of all the traits, their prior deviations, and the problem."""
    from scipy.sparse import csr_matrix

    shape = len(choices), max(map(len, chances))
    base, targets = np.full(shape, IMPOSSIBLE), np.zeros(shape, bool)
    for row, (choice, chance) in enumerate(zip(choices, chances, strict=True)):
        base[row, : len(chance)], targets[row, choice.answer] = np.log(chance + FLOOR), True
    known, first, trait_of = np.unique(
        np.concatenate([each.traits for each in choices]), return_index=True, return_inverse=True
    )
    deviations = np.sqrt(np.concatenate([each.variances for each in choices]))[first]
    starts = np.cumsum([0, *(len(each.traits) for each in choices)])
    rows = np.concatenate([each.rivals + row * shape[1] for row, each in enumerate(choices)])
    columns = trait_of[
        np.concatenate([each.columns + start for each, start in zip(choices, starts, strict=False)])
    ]
    features = csr_matrix((deviations[columns], (rows, columns)), (base.size, len(known)))
    return known, deviations, _Problem(features, base, targets)


def _factors(problem: _Problem, bonus: np.ndarray) -> tuple[float, float]:
    """The posterior means of the factors on the experts' scores and on the traits' `bonus`."""
    _features, base, targets = problem
    guess = 1 / (base > IMPOSSIBLE / 2).sum(axis=1)
    scores = _EXPERT_FACTORS[:, None, None, None] * (base + _TRAIT_FACTORS[:, None, None] * bonus)
    chances = np.exp(log_softmax(scores)[..., targets])
    prior = log_softmax((_EXPERT_PRIOR[:, None] + _TRAIT_PRIOR).ravel())
    belief = prior + np.log((1 - _NOISE) * chances + _NOISE * guess).sum(axis=2).ravel()
    # The first choice leaves the experts as they are. It also stands for labels that are mostly odd.
    mostly_odd = np.log((1 - _MOSTLY) * chances[0, 0] + _MOSTLY * guess).sum()
    belief[0] = np.logaddexp(belief[0], _ODD_PRIOR + mostly_odd)
    posterior = np.exp(log_softmax(belief)).reshape(chances.shape[:2])
    expert_factor = float(posterior.sum(axis=1) @ _EXPERT_FACTORS)
    return expert_factor, expert_factor * float(posterior.sum(axis=0) @ _TRAIT_FACTORS)
