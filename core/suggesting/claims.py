"""Giving each abbreviation to one term only, settled over the whole list.

Answers hold their abbreviations. The waiting terms bid for the others with their likeliest candidates.
Belief propagation turns the bids into probabilities that allow for the competition, and an assignment gives
each term one abbreviation, so that as many as possible are expected to be right. What is left over goes to
its highest bidder. A waiting term's first suggestion is always one that it owns, so no two are the same.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from core.chinese import folded
from core.models.base import Candidate
from core.rules import Rules
from core.suggesting.obeying import LEAST_NULL, SPARE_PROBABILITY, TO_NONE, rescaled, spares, unproposed
from core.tags import tags_of
from core.terms import Answers

MOST_BIDS = 10
_ROUNDS = 30
# Each term keeps this much probability outside its bids, or two that are sure of one would never settle.
_LEAST_SLACK = 0.01
# Bids and the solver's costs are whole multiples of one in this many, so rounding errors decide no tie.
_STEPS = 10_000


class Bids(NamedTuple):
    """A term's likeliest abbreviations, within the other rules."""

    abbreviations: tuple[str, ...]
    keys: tuple[str, ...]
    probabilities: tuple[float, ...]
    null: float

    @classmethod
    def of(cls, candidates: Sequence[Candidate]) -> "Bids":
        chances = {each.abbreviation: round(each.probability * _STEPS) / _STEPS for each in candidates}
        texts = tuple(filter(None, chances))[:MOST_BIDS]
        probabilities = tuple(chances[text] + SPARE_PROBABILITY for text in texts)
        return cls(texts, tuple(map(folded, texts)), probabilities, chances.get(None, 0))


class Claims:
    """A record of which term has each abbreviation. The three mappings are by the term's text.

    A term holds an abbreviation that is its answer, and owns one that it has won by bidding.
    """

    def __init__(
        self,
        rules: Rules,
        labels: Mapping[str, Answers],
        unchecked: Mapping[str, Answers],
        bids: Mapping[str, Bids],
    ) -> None:
        self._labelled = set(labels)
        self._by_label, self._by_unchecked = _holders(labels), _holders(unchecked)
        self._owners: dict[str, str] = {}
        self._assigned: dict[str, str] = {}
        # The odds with which each abbreviation is wanted: by all the bidders, and by each one.
        self._demand: dict[str, float] = {}
        self._own_demand: dict[str, dict[str, float]] = defaultdict(dict)
        self._bidders = set(bids)
        self._settle(bids)
        for text, own in bids.items():
            if text not in self._assigned and own.null < LEAST_NULL:
                self._find_spare(rules, text, own)
        self._assigned_keys = set(map(folded, self._assigned.values()))

    def after_labels(self, labels: Mapping[str, Answers]) -> "Claims":
        """Take new labels' abbreviations from the other terms, without settling the list again."""
        taken = {key: texts for key, texts in _holders(labels).items() if texts != {self._owners.get(key)}}
        if not taken:
            return self
        claims = copy(self)
        claims._by_label = self._by_label | {
            key: texts | self._by_label.get(key, set()) for key, texts in taken.items()
        }
        return claims

    def is_held_by_another(self, text: str, key: str) -> bool:
        if self._by_label.get(key, {text}) != {text}:
            return True
        return text not in self._by_unchecked.get(key, (text,))

    def may_lead(self, text: str, key: str, as_known: bool = False) -> bool:
        """Say whether an abbreviation may come first for a term, as a suggestion or as a known answer."""
        if self.is_held_by_another(text, key):
            return False
        # The auction depends on this term's own label, so its result would leak that label.
        if text in self._labelled or self._owners.get(key) == text:
            return True
        return key not in self._assigned_keys and (as_known or text not in self._bidders)

    def weighed(self, text: str, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Drop what other terms hold, and discount what they bid for. The term's assignment is added."""
        kept, elsewhere = [], unproposed(candidates)
        for each in candidates:
            if not (key := folded(each.abbreviation or "")):
                kept.append(each)
            elif self.is_held_by_another(text, key):
                elsewhere += TO_NONE * each.probability
            else:
                left = each.probability * self._availability(text, key)
                kept.append(each._replace(probability=left))
                elsewhere += TO_NONE * (each.probability - left)
        own = self._assigned.get(text)
        if own and folded(own) not in {folded(each.abbreviation or "") for each in kept}:
            kept.append(Candidate(own, tags_of(text, own) or "", SPARE_PROBABILITY))
        return rescaled(kept, elsewhere)

    def _availability(self, text: str, key: str) -> float:
        """Return the probability that no other waiting term needs this abbreviation."""
        if text in self._labelled:
            return 1
        return 1 / (1 + max(self._demand.get(key, 0) - self._own_demand.get(text, {}).get(key, 0), 0))

    def _settle(self, bids: Mapping[str, Bids]) -> None:
        texts, numbers = list(bids), dict[str, int]()
        edges, slack = [], np.ones(len(texts))
        for row, (text, own) in enumerate(bids.items()):
            spent = 0.0
            for abbreviation, key, probability in zip(*own[:3], strict=True):
                if self.is_held_by_another(text, key):
                    spent += (1 - TO_NONE) * probability
                else:
                    spent += probability
                    edges.append((row, numbers.setdefault(key, len(numbers)), probability, abbreviation))
            slack[row] = max(1 - spent, _LEAST_SLACK)
        if not edges:
            return
        *columns_of_edges, abbreviations = zip(*edges, strict=True)
        rows, columns, probabilities = map(np.array, columns_of_edges)
        demand, marginals = _propagated(rows, columns, probabilities, slack)
        keys = list(numbers)
        self._demand = dict(zip(keys, np.bincount(columns, demand).tolist(), strict=True))
        # In rising order, so that the highest bidder is the last to write its name.
        rising = np.argsort(marginals, kind="stable")
        for row, column, odds in zip(
            *(each[rising].tolist() for each in (rows, columns, demand)), strict=True
        ):
            self._owners[keys[column]] = texts[row]
            self._own_demand[texts[row]][keys[column]] = odds
        nulls = np.array([own.null * (own.null >= LEAST_NULL) for own in bids.values()])
        for edge in best_bids(rows, columns, marginals, nulls).tolist():
            self._assign(texts[rows[edge]], abbreviations[edge])

    def _assign(self, text: str, abbreviation: str) -> None:
        self._assigned[text], self._owners[folded(abbreviation)] = abbreviation, text

    def _find_spare(self, rules: Rules, text: str, own: Bids) -> None:
        """Find an abbreviation that nobody wants, for a term that lost all its bids."""
        lost = [Candidate(each, tags_of(text, each) or "", 0) for each in own.abbreviations]
        for spare in spares(rules.on(text), lost):
            key = folded(spare.abbreviation or "")
            is_assigned = key in self._owners and folded(self._assigned.get(self._owners[key], "")) == key
            if spare.abbreviation and not (is_assigned or self.is_held_by_another(text, key)):
                self._assign(text, spare.abbreviation)
                return


def _holders(answers: Mapping[str, Answers]) -> dict[str, set[str]]:
    holders: dict[str, set[str]] = {}
    for text, own in answers.items():
        for answer in filter(None, own):
            holders.setdefault(folded(answer), set()).add(text)
    return holders


def _propagated(
    rows: np.ndarray, columns: np.ndarray, probabilities: np.ndarray, slack: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each bid, the odds with which its term wants it, and its probability given all the bids."""
    weights = probabilities
    for _round in range(_ROUNDS):
        totals = (slack + np.bincount(rows, weights, len(slack)))[rows]
        demand = probabilities / (totals - weights)
        weights = probabilities / (1 + np.maximum(np.bincount(columns, demand)[columns] - demand, 0))
    return demand, weights / (slack + np.bincount(rows, weights, len(slack)))[rows]


def best_bids(rows: np.ndarray, columns: np.ndarray, gains: np.ndarray, alone: np.ndarray) -> np.ndarray:
    """Return the bids that gain most, one to a term and an abbreviation. A term with none gains `alone`."""
    # A bid that gains nothing is still a step better than none.
    gains = np.round(gains * _STEPS) + 1 - np.round(alone * _STEPS)[rows]
    won, left = [], np.flatnonzero(gains > 0)
    # The solver's time grows with the square of the terms. A bid that outweighs its best two rivals together
    # is in every best assignment, and nearly all are settled so.
    while len(left):
        rivals = _best_rival(rows[left], gains[left]) + _best_rival(columns[left], gains[left])
        if not len(sure := left[gains[left] > rivals]):
            won.append(left[_solved(rows[left], columns[left], gains[left])])
            break
        won.append(sure)
        left = left[~np.isin(rows[left], rows[sure]) & ~np.isin(columns[left], columns[sure])]
    return np.concatenate(won) if won else left


def _best_rival(groups: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """Return, for each bid, the highest gain among the other bids of its group."""
    best, second = np.zeros((2, groups.max() + 1))
    np.maximum.at(best, groups, gains)
    is_best = gains == best[groups]
    np.maximum.at(second, groups[~is_best], gains[~is_best])
    is_sole_best = is_best & (np.bincount(groups, is_best)[groups] == 1)
    return np.where(is_sole_best, second[groups], best[groups])


def _solved(rows: np.ndarray, columns: np.ndarray, gains: np.ndarray) -> np.ndarray:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows, columns = (np.unique(each, return_inverse=True)[1].astype(np.int32) for each in (rows, columns))
    # Each term also has a column of its own, which gains nothing.
    own = np.arange(rows.max() + 1, dtype=np.int32)
    costs = _STEPS + 2 - np.concatenate([gains, np.zeros(len(own))])
    places = np.concatenate([rows, own]), np.concatenate([columns, columns.max() + 1 + own])
    _rows, chosen = min_weight_full_bipartite_matching(csr_array((costs, places)))
    return chosen[rows] == columns
