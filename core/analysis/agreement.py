"""Agreement between annotators: observed, Cohen's kappa and Krippendorff's alpha, all nominal."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from core.i18n import _
from core.percentages import percent, show_percent
from core.terms import Answer

# For each term, each annotator's set of answers.
Votes = list[dict[str, frozenset[Answer]]]
View = Callable[[frozenset[Answer]], Hashable]
Interval = tuple[float, float]
# Takes a weight for each term, and gives a coefficient, or NaN where that is undefined.
_Statistic = Callable[[np.ndarray], float]

RESAMPLES, FEWEST_FOR_INTERVAL = 1000, 10


class PairAgreement(NamedTuple):
    first: str
    second: str
    terms: int
    observed: float | None
    kappa: float | None
    kappa_interval: Interval | None


class Agreement(NamedTuple):
    terms: int
    # The percentage of agreeing pairs of annotators.
    observed: float | None
    # None where undefined: with no shared terms, or when every vote is the same.
    alpha: float | None
    alpha_interval: Interval | None
    pairs: list[PairAgreement]


def exact_answer(answers: frozenset[Answer]) -> Hashable:
    return answers


def null_or_not(answers: frozenset[Answer]) -> Hashable:
    return answers == {None}


def views() -> dict[str, View]:
    return {_("Exact answer"): exact_answer, _("NULL or not"): null_or_not}


def show_coefficient(value: float | None, interval: Interval | None = None) -> str:
    if value is None:
        return _("undefined")
    return f"{value:.2f}" + (f" [{interval[0]:.2f}, {interval[1]:.2f}]" if interval else "")


def describe(found: Agreement) -> str:
    return _("shared terms {terms:,}, observed agreement {observed}, Krippendorff's α {alpha}").format(
        terms=found.terms,
        observed=show_percent(found.observed),
        alpha=show_coefficient(found.alpha, found.alpha_interval),
    )


def agreement(votes: Votes, view: View = exact_answer) -> Agreement:
    units = [{name: view(answers) for name, answers in unit.items()} for unit in votes if len(unit) > 1]
    by_pair = defaultdict(list)
    for unit in units:
        for first, second in combinations(sorted(unit), 2):
            by_pair[first, second].append((unit[first], unit[second]))
    every_pair = [pair for pairs in by_pair.values() for pair in pairs]
    return Agreement(
        len(units),
        _observed(every_pair),
        *_estimate(_alpha([list(unit.values()) for unit in units]), len(units)),
        [
            PairAgreement(*names, len(pairs), _observed(pairs), *_estimate(_kappa(pairs), len(pairs)))
            for names, pairs in sorted(by_pair.items())
        ],
    )


def _observed(pairs: list[tuple[Hashable, Hashable]]) -> float | None:
    return percent(sum(first == second for first, second in pairs), len(pairs))


def _estimate(statistic: _Statistic, terms: int) -> tuple[float | None, Interval | None]:
    """Return a coefficient, and its 95% percentile interval from a seeded bootstrap over the terms.

    With few terms, or with no disagreement to draw from, an interval would claim false certainty.
    """
    value = statistic(np.ones(terms)) if terms else np.nan
    if np.isnan(value):
        return None, None
    if terms < FEWEST_FOR_INTERVAL:
        return value, None
    random = np.random.default_rng(0)
    drawn = (np.bincount(random.integers(terms, size=terms), minlength=terms) for _each in range(RESAMPLES))
    low, high = map(float, np.nanpercentile([statistic(counts) for counts in drawn], [2.5, 97.5]))
    return value, (low, high) if low < high else None


def _numbered(values: list[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], int)


def _beyond_chance(observed: float, expected: float) -> float:
    """Return agreement beyond chance, from the observed and the expected disagreement."""
    return float(1 - observed / expected) if expected else np.nan


def _kappa(pairs: list[tuple[Hashable, Hashable]]) -> _Statistic:
    values = _numbered([value for pair in pairs for value in pair])
    firsts, seconds, kinds = values[::2], values[1::2], values.max() + 1
    differs = firsts != seconds

    def statistic(counts: np.ndarray) -> float:
        by_chance = np.bincount(firsts, counts, kinds) @ np.bincount(seconds, counts, kinds)
        return _beyond_chance(len(pairs) * (counts @ differs), len(pairs) ** 2 - float(by_chance))

    return statistic


def _alpha(units: list[list[Hashable]]) -> _Statistic:
    values = _numbered([value for unit in units for value in unit])
    sizes = np.array([len(unit) for unit in units], int)
    alike = np.array([sum(count**2 for count in Counter(unit).values()) for unit in units])
    within = (sizes**2 - alike) / (sizes - 1)

    def statistic(counts: np.ndarray) -> float:
        pooled, total = np.bincount(values, np.repeat(counts, sizes)), counts @ sizes
        return _beyond_chance((counts @ within) * (total - 1), total**2 - pooled @ pooled)

    return statistic
