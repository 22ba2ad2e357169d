"""The strings that the documents offer for a term, each described by numbers."""

from collections.abc import Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from core.documents.corpus import Corpus
from core.documents.document import search_key
from core.documents.uses import NEARBY_CHARACTERS, Uses, find_uses
from core.documents.words import log_probability

MOST_OPTIONS = 30
# The columns that hold the logarithms of the term's length and of the documents'.
SIZES = [4, 6]
_RAREST = -19.0
_MOST_REMEMBERED = 1000


class Options(NamedTuple):
    """The strings that may abbreviate a term in the documents.

    `features` has a row for each string, and a last one for "the documents use no abbreviation of it".
    """

    strings: list[str]
    features: np.ndarray
    is_mentioned: bool
    # Of every subsequence in use, not only the options.
    counts: Mapping[str, int]


_remembered: WeakKeyDictionary[Corpus, dict[str, Options]] = WeakKeyDictionary()


def options_for(corpus: Corpus, term: str) -> Options:
    """Return a term's options. They are remembered, since a card and the learning from it both ask."""
    known = _remembered.setdefault(corpus, {})
    if len(known) > _MOST_REMEMBERED:
        known.clear()
    found = known[term] = known.get(term) or _options(corpus, term)
    return found


def _options(corpus: Corpus, term: str) -> Options:
    uses = find_uses(corpus, term)
    near = uses.nearby
    lengths = np.array([len(each) for each in uses.strings])
    kept = np.lexsort((-uses.count * 4.0**lengths, -near.total, -near.standalone))[:MOST_OPTIONS]
    strings = [uses.strings[at] for at in kept]
    words = _Words(search_key(term))
    of_term = [
        len(uses.mentions) > 0,
        np.log1p(len(uses.mentions)),
        np.log1p(len(np.unique(corpus.document_at(uses.mentions)))),
        np.log(len(term)),
        np.log(len(words.sizes)),
        np.log(np.clip(len(corpus.letters), 500, 2e7)),
    ]
    shapes = np.reshape([words.describe(search_key(each)) for each in strings], (-1, _Words.FEATURES))
    own = np.hstack([_use_features(uses, kept), _rival_features(uses, kept), shapes])
    features = np.zeros((len(strings) + 1, 1 + len(of_term) + own.shape[1]), np.float32)
    features[-1, 0] = 1
    features[:, 1 : 1 + len(of_term)] = of_term
    features[:-1, 1 + len(of_term) :] = own
    return Options(
        strings, features, len(uses.mentions) > 0, dict(zip(uses.strings, uses.count.tolist(), strict=True))
    )


def _use_features(uses: Uses, kept: np.ndarray) -> np.ndarray:
    near, total = uses.nearby, uses.nearby.total + 0.5
    sides = near.left_separated, near.right_separated, near.left_bound, near.right_bound
    varieties = near.left_variety, near.right_variety
    columns = [
        near.total > 0,
        near.standalone > 0,
        *map(np.log1p, (uses.count, near.total, near.standalone, *varieties)),
        np.log1p(near.total - near.after_first_mention),
        *(each / total for each in (near.after_first_mention, near.standalone, *varieties, *sides)),
        near.total / uses.count,
        uses.left_spread,
        np.log((near.gap + 10) / (NEARBY_CHARACTERS + 10)) * (near.total > 0),
        near.standalone / (near.standalone.max(initial=0) + 0.5),
        near.standalone / (near.standalone + len(uses.mentions) + 0.5),
        *(
            np.log1p(each) * (near.total > 0)
            for each in (near.documents, near.best_before, near.best_mentions)
        ),
        np.log1p(near.best_after),
        near.best_after / (near.best_after + near.best_before + near.best_mentions + 1),
        near.best_after / (near.best_after.max(initial=0) + 0.5),
    ]
    return np.stack(columns, axis=1)[kept]


def _rival_features(uses: Uses, kept: np.ndarray) -> np.ndarray:
    """Measure the uses that each string loses to longer ones, and takes from shorter ones inside it."""
    strings = [uses.strings[at] for at in kept]
    inside = np.reshape([[a != b and a in b for b in strings] for a in strings], (len(kept), len(kept)))
    count, total, alone = uses.count[kept], uses.nearby.total[kept], uses.nearby.standalone[kept]
    columns = [
        (inside * count).max(axis=1, initial=0) / count,
        (inside * total).max(axis=1, initial=0) / (total + 0.5),
        np.log1p((inside * alone).max(axis=1, initial=0)),
        np.log1p((inside.T * alone).max(axis=1, initial=0)),
        (inside.T * total[:, None] / (total + 0.5)).max(axis=1, initial=0),
    ]
    return np.stack(columns, axis=1)


def places_in(term: str, string: str) -> list[int]:
    """Place a subsequence in a text from the end, taking the longest run that leaves room for the rest."""
    earliest = [0]
    for character in string:
        earliest.append(term.find(character, earliest[-1]) + 1)
    places: list[int] = []
    left, end = len(string), len(term)
    while left:
        runs = ((cut, term.rfind(string[cut:left], earliest[cut], end)) for cut in range(left))
        cut, end = next((run for run in runs if run[1] >= 0), (0, 0))
        places, left = [*range(end, end + left - cut), *places], cut
    return places


class _Words:
    """How a string lies in the term's words."""

    FEATURES = 27

    def __init__(self, term: str) -> None:
        import rjieba

        tagged = rjieba.tag(term)
        self.term = term
        self.sizes = [len(word) for word, _pos in tagged]
        self._owner = [number for number, size in enumerate(self.sizes) for _at in range(size)]
        self._is_place = [pos == "ns" for _word, pos in tagged]
        # Long dictionary words hold shorter ones, whose edges are boundaries too.
        self._edges = {0, len(term)}
        for _word, start, end in rjieba.tokenize(term, "search"):
            self._edges |= {start, end}

    def describe(self, string: str) -> list[float]:
        term, places = self.term, places_in(self.term, string)
        starts = [at for at in places if at - 1 not in places]
        ends = [at + 1 for at in places if at + 1 not in places]
        kept = [0] * len(self.sizes)
        for at in places:
            kept[self._owner[at]] += 1
        shares = [count / size for count, size in zip(kept, self.sizes, strict=True)]
        commonness = log_probability(string)
        return [
            np.log(len(string)),
            len(string) == 2,
            len(string) / len(term),
            len(starts) == 1,
            min(len(starts), 4),
            string[0] == term[0],
            string[-1] == term[-1],
            term.startswith(string),
            term.endswith(string),
            string[-2:] == term[-2:],
            starts[0] in self._edges,
            ends[-1] in self._edges,
            sum(at in self._edges for at in starts) / len(starts),
            sum(at in self._edges for at in ends) / len(ends),
            shares[0],
            shares[-1],
            sum(map(bool, kept)) / len(kept),
            sum(0 < share < 1 for share in shares) / sum(map(bool, kept)),
            self._is_place[self._owner[places[0]]],
            string[0] in "的和与及、等" or string[-1] in "的和与及、等",
            "的" in string,
            string[-1] == term[-1] and len(starts) > 1 and ends[-1] - starts[-1] == 1,
            sum(each == 1 for each in shares[-2:]),
            np.log1p(places[0]),
            np.log1p(len(term) - ends[-1]),
            commonness > _RAREST,
            max(commonness - _RAREST, 0),
        ]
