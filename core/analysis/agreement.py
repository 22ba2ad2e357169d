"""Agreement between annotators: observed, Cohen's kappa and Krippendorff's alpha, all nominal."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from itertools import combinations
from typing import NamedTuple

from core.i18n import _
from core.percentages import percent, show_percent
from core.terms import Answer

# For each term, each annotator's set of answers.
Votes = list[dict[str, frozenset[Answer]]]
View = Callable[[frozenset[Answer]], Hashable]


class PairAgreement(NamedTuple):
    first: str
    second: str
    terms: int
    observed: float | None
    kappa: float | None


class Agreement(NamedTuple):
    terms: int
    # The percentage of agreeing pairs of annotators.
    observed: float | None
    # None where undefined: with no shared terms, or when every vote is the same.
    alpha: float | None
    pairs: list[PairAgreement]


def exact_answer(answers: frozenset[Answer]) -> Hashable:
    return answers


def null_or_not(answers: frozenset[Answer]) -> Hashable:
    return answers == {None}


def views() -> dict[str, View]:
    return {_("Exact answer"): exact_answer, _("NULL or not"): null_or_not}


def show_coefficient(value: float | None) -> str:
    return _("undefined") if value is None else f"{value:.2f}"


def describe(found: Agreement) -> str:
    return _("shared terms {terms:,}, observed agreement {observed}, Krippendorff's α {alpha}").format(
        terms=found.terms, observed=show_percent(found.observed), alpha=show_coefficient(found.alpha)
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
        _alpha([list(unit.values()) for unit in units]),
        [
            PairAgreement(*names, len(pairs), _observed(pairs), _kappa(pairs))
            for names, pairs in sorted(by_pair.items())
        ],
    )


def _observed(pairs: list[tuple[Hashable, Hashable]]) -> float | None:
    return percent(sum(first == second for first, second in pairs), len(pairs))


def _kappa(pairs: list[tuple[Hashable, Hashable]]) -> float | None:
    firsts, seconds = (Counter(side) for side in zip(*pairs, strict=True))
    count = len(pairs)
    by_chance = sum(firsts[value] * seconds[value] for value in firsts)
    agreed = count * sum(first == second for first, second in pairs)
    return (agreed - by_chance) / (count**2 - by_chance) if by_chance < count**2 else None


def _alpha(units: list[list[Hashable]]) -> float | None:
    def unlike_pairs(values: list[Hashable]) -> int:
        return len(values) ** 2 - sum(count**2 for count in Counter(values).values())

    pooled = [value for unit in units for value in unit]
    if not unlike_pairs(pooled):
        return None
    within = sum(unlike_pairs(unit) / (len(unit) - 1) for unit in units)
    return 1 - within * (len(pooled) - 1) / unlike_pairs(pooled)
