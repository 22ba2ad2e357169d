"""What short forms stand for: the options from every source, and one probability for each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from core.chinese import folded, has_chinese
from core.i18n import _
from core.known.answers import Statement
from core.known.bundled import all_bundled_statements
from core.lookup.index import Index, spelling
from core.lookup.pairs import describe
from core.lookup.scorer import ABSENT_SHARE, bundled_habits, bundled_scorer
from core.progress import Progress, Reporter, silent

# The probabilities from which a match needs no review, and below which it is not listed.
SURE, LEAST = 0.8, 0.005
# By kind of source: the odds against "not in the list" of a pair that it states.
_STATED_ODDS = {"project": 10_000, "list": 2000, "glossary": 2000, "document": 500, "divisions": 4}
_OTHER_STATED_ODDS = 30
# The odds if the text is itself a full form, the user's or a built-in one: sheets often mix the two.
_SAME_TEXT_ODDS, _SAME_BUILT_IN_ODDS = 2000, 15
# What the odds are multiplied by if a source gives the full form other short forms, and for a guess at a
# built-in full form when the user has a list, which is the likelier place.
_STATED_OTHERWISE, _BUILT_IN_GUESS = 0.3, 0.05
# If 管委会 is stated for 管理委员会, that speaks for the user's 开发区管理委员会 too.
_HOLDS_STATED = 10
# The most odds for a guess at a built-in full form, which keeps it below SURE.
_MOST_BUILT_IN_ODDS = 3
# The most probability if a character is not in the full form: 青峰科 may be 青禾科技, or another firm.
_MOST_IF_REWORDED = 0.75
# How much less likely a full form is to have a second short form in one sheet than a first.
_SHARING = 0.03
# The prior on the share of absent forms weighs as much as this many short forms. A sheet's own share moves
# the odds by at most this factor.
_USUAL_ROWS, _MOST_SHIFT = 30, 4
_ROUNDS, _BATCH = 12, 500


class Match(NamedTuple):
    full_form: str
    probability: float
    # The kind of source, for scripts, and its name, for people.
    kind: str
    source: str
    # Whether the source gives this very pair, and not only the full form.
    stated: bool


class FullForms:
    """Full forms to choose among, and what sources state of them. Of look-alikes, the first one counts."""

    def __init__(self, statements: Iterable[Statement], terms: Iterable[Statement] = ()) -> None:
        """Index the `statements`, most trusted first, and add the full forms of `terms` without answers."""
        self.by_key: dict[str, Statement] = {}
        self._by_short: dict[str, dict[str, Statement]] = defaultdict(dict)
        self._answered: set[str] = set()
        for each in terms:
            self.by_key.setdefault(folded(each.full_form), each)
        for each in statements:
            self._answered.add(key := folded(each.full_form))
            self.by_key.setdefault(key, each)
            if each.abbreviation:
                self._by_short[folded(each.abbreviation)].setdefault(key, each)

    @cached_property
    def _index(self) -> Index:
        return Index(list(self.by_key))

    def stated_for(self, short: str) -> Mapping[str, Statement]:
        """Return the statements that give this short form, by the full form's key."""
        return self._by_short.get(folded(short), {})

    def guesses(self, shorts: Sequence[str]) -> list[dict[str, float]]:
        """Return each short form's shortlist, with the odds that its characters alone give, by key."""
        found: list[dict[str, float]] = [{} for _short in shorts]
        if self.by_key and len((pairs := describe(self._index, shorts, bundled_habits())).forms):
            odds = np.exp(np.minimum(bundled_scorer().log_odds(pairs.features), 12)).tolist()
            for number, form, each in zip(pairs.shorts.tolist(), pairs.forms.tolist(), odds, strict=True):
                key = self._index.full_forms[form]
                is_otherwise = key in self._answered and key not in self.stated_for(shorts[number])
                found[number][key] = each * (_STATED_OTHERWISE if is_otherwise else 1)
        return found


def built_in() -> FullForms:
    # The cache is keyed by a translated text, since the sources' names depend on the language.
    return _built_in(_("List of divisions"))


@cache
def _built_in(_language: str) -> FullForms:
    return FullForms(all_bundled_statements())


class _Option(NamedTuple):
    short: int
    key: str
    odds: float
    is_own: bool


def look_up(
    short_forms: Sequence[str], own: FullForms, top: int = 5, report: Reporter = silent
) -> list[list[Match]]:
    """Return each short form's likeliest full forms, among the user's own and the built-in ones.

    What the probabilities leave of 1 is the chance that it is none of these. Short forms that are
    looked up together compete for the full forms.
    """
    shorts = list(dict.fromkeys(map(folded, short_forms)))
    options: list[_Option] = []
    for start in range(0, len(shorts), _BATCH):
        report(Progress(_("Looking up"), start / len(shorts)))
        options += _options(shorts[start : start + _BATCH], start, own)
    found: dict[str, list[Match]] = {short: [] for short in shorts}
    probabilities = _probabilities(options, len(shorts)) if options else np.zeros(0)
    for at in np.argsort(-probabilities, kind="stable").tolist():
        short, key, probability = shorts[options[at].short], options[at].key, float(probabilities[at])
        if probability >= LEAST and len(found[short]) < top:
            listed = own.by_key.get(key) or built_in().by_key[key]
            stated = own.stated_for(short).get(key) or built_in().stated_for(short).get(key)
            _full_form, _answer, kind, source = stated or listed
            if not stated and has_chinese("".join(set(spelling(short)) - set(spelling(key)))):
                probability = min(probability, _MOST_IF_REWORDED)
            found[short].append(Match(listed.full_form, probability, kind, source, stated is not None))
    return [found[folded(short)] for short in short_forms]


def _options(shorts: Sequence[str], first: int, own: FullForms) -> Iterator[_Option]:
    guesses = zip(shorts, own.guesses(shorts), built_in().guesses(shorts), strict=True)
    for number, (short, own_guesses, others) in enumerate(guesses, first):
        stated = {**built_in().stated_for(short), **own.stated_for(short)}
        weight = _BUILT_IN_GUESS if own.by_key else 1
        odds = {
            key: min(weight * each, _MOST_BUILT_IN_ODDS)
            for key, each in others.items()
            if key not in own.by_key
        }
        for key, each in own_guesses.items():
            holds_stated = any(full in key for full in stated if full not in own.by_key)
            odds[key] = each * (_HOLDS_STATED if holds_stated else 1)
        if short in own.by_key or short in built_in().by_key:
            odds[short] = _SAME_TEXT_ODDS if short in own.by_key else _SAME_BUILT_IN_ODDS
        for key, statement in stated.items():
            odds[key] = _STATED_ODDS.get(statement.kind, _OTHER_STATED_ODDS) * (1 + odds.get(key, 0))
        yield from (_Option(number, key, each, key in own.by_key) for key, each in odds.items())


def _probabilities(options: Sequence[_Option], count: int) -> np.ndarray:
    """Let `count` short forms compete for the full forms, by belief propagation.

    Two things are learned from them on the way: how many have their full form in the user's list, and how
    far the built-in lists explain them. Among companies, 大同 is no city.
    """
    numbers: dict[str, int] = {}
    keys = np.array([numbers.setdefault(each.key, len(numbers)) for each in options])
    shorts, odds = np.array([each.short for each in options]), np.array([each.odds for each in options])
    is_own = np.array([each.is_own for each in options])
    free, own_weight, built_in_weight = np.ones(len(odds)), 1.0, 1.0
    for _round in range(_ROUNDS):
        weighed = odds * np.where(is_own, own_weight, built_in_weight)
        totals = 1 + np.bincount(shorts, weighed * free)[shorts]
        probabilities = weighed * free / totals
        present, elsewhere = probabilities[is_own].sum(), probabilities[~is_own].sum()
        absent = count - present - elsewhere
        shift = (_USUAL_ROWS + present / (1 - ABSENT_SHARE)) / (_USUAL_ROWS + absent / ABSENT_SHARE)
        own_weight = min(max(shift, 1 / _MOST_SHIFT), _MOST_SHIFT)
        built_in_weight = min((elsewhere + 1) / (present + 1), 1)
        claims = weighed / (totals - weighed * free)
        rivals = np.maximum(np.bincount(keys, claims)[keys] - claims, 0)
        # Damping keeps two equal rivals from oscillating.
        free = np.sqrt(free * (1 + _SHARING * rivals) / (1 + rivals))
    return probabilities
