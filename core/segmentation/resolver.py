"""Narrowing each competing span of a sentence to the paths that the evidence supports."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from random import Random
from typing import NamedTuple

from core.chinese import simplified
from core.segmentation.compounds import split_compounds
from core.segmentation.english import lemmas_of
from core.segmentation.lattice import PathLattice, chunks
from core.segmentation.lexicon import Lexicon
from core.segmentation.report import Clue, Decider
from core.segmentation.translations import Translations
from core.segmentation.units import keys_of, words_at

WordScore = Callable[[str], int]
# A word that the corpus never shows alone still counts a little.
_UNSEEN_COUNT = 0.1
# Ties are drawn from at most this many paths of a span.
_MAX_PATHS_DRAWN_FROM = 32


class SpanDecision(NamedTuple):
    lattice: PathLattice
    kept: PathLattice
    decider: Decider


class Resolution(NamedTuple):
    """A sentence with its competing spans decided.

    `certain_ends` are the positions, in units, at which words end outside those spans.
    """

    text: str
    keys: list[str]
    certain_ends: list[int]
    decisions: list[SpanDecision]


@dataclass
class Resolver:
    """Decides competing spans. Without `translations` it makes data B; without `counts`, no tie-break."""

    lexicon: Lexicon
    translations: Translations | None = None
    professional: frozenset[str] = frozenset()
    counts: Counter[str] | None = None
    compounds: dict[str, tuple[int, ...]] = field(default_factory=dict)
    random: Random = field(default_factory=lambda: Random(0))

    def __post_init__(self) -> None:
        self._log_total = math.log(self.counts.total() + 1) if self.counts else 0

    def resolve(self, chinese: str, english: str) -> Resolution:
        keys = keys_of(chinese)
        ends, decisions = [], []
        lemmas = None
        for chunk in chunks(len(keys), self.lexicon.find(keys)):
            if isinstance(chunk, PathLattice):
                if lemmas is None:
                    lemmas = lemmas_of(english) if self.translations else {}
                decisions.append(self._decide(chunk, keys, lemmas))
            else:
                ends.append(chunk[1])
        return Resolution(chinese, keys, ends, decisions)

    def segmentations(self, resolution: Resolution, limit: int) -> Iterator[list[str]]:
        """Yield the sentence's words, once for each tied path of the span with the most, up to `limit`."""
        text, keys, certain_ends, decisions = resolution
        tied = [list(islice(each.kept.paths(), max(limit, _MAX_PATHS_DRAWN_FROM))) for each in decisions]
        for paths in tied:
            self.random.shuffle(paths)
        for turn in range(min(limit, max(map(len, tied), default=1))):
            ends = sorted(certain_ends + [end for paths in tied for end in paths[turn % len(paths)]])
            words = [word for word in words_at(text, keys, ends) if not word.isspace()]
            yield split_compounds(words, self.compounds) if self.compounds else words

    def clues(
        self, decision: SpanDecision, kept: list[str], rivals: list[list[str]], english: str
    ) -> list[Clue]:
        """Return the English that supports the kept words, leaving out words that every rival has too."""
        if self.translations is None or decision.decider != Decider.ENGLISH:
            return []
        lemmas = lemmas_of(english)
        cues = {word: cue for word in kept if (cue := self.translations.support(simplified(word), lemmas))}
        telling = [word for word in cues if not all(word in rival for rival in rivals)] or list(cues)
        return [
            Clue(word, " ".join(lemmas[lemma] for lemma in cues[word].lemmas), cues[word].through)
            for word in sorted(telling, key=lambda word: -cues[word].strength)
        ]

    def _decide(self, lattice: PathLattice, keys: list[str], lemmas: dict[str, str]) -> SpanDecision:
        def span_score(score: WordScore, start: int, end: int) -> int:
            return score("".join(keys[start:end]))

        kept = lattice
        for decider, score in self._criteria(lemmas):
            kept = kept.best(partial(span_score, score))
            if not kept.is_competing:
                return SpanDecision(lattice, kept, decider)
        return SpanDecision(lattice, kept, Decider.UNDECIDED)

    def _criteria(self, lemmas: dict[str, str]) -> Iterator[tuple[Decider, WordScore]]:
        """Yield the ways to score a word, most reliable first.

        Each only breaks the ties of the earlier ones.
        """
        translations, counts = self.translations, self.counts

        def support(word: str, firm: bool) -> int:
            cue = translations.support(word, lemmas) if translations else None
            return cue.strength if cue and cue.is_firm == firm else 0

        if translations:
            yield Decider.ENGLISH, partial(support, firm=True)
        if self.professional:
            yield Decider.PROFESSIONAL_LEXICON, lambda word: len(word) * (word in self.professional)
        if counts:
            yield Decider.TIE_BREAK, partial(self._log_probability, counts)
        if translations:
            yield Decider.ENGLISH, partial(support, firm=False)

    def _log_probability(self, counts: Counter[str], word: str) -> int:
        return round(1000 * (math.log(counts[word] + _UNSEEN_COUNT) - self._log_total))


def certain_words(lexicon: Lexicon, chinese: str) -> list[str]:
    """Return the sentence's words in simplified characters, with "" for each competing span."""
    keys = keys_of(chinese)
    return [
        "" if isinstance(chunk, PathLattice) else "".join(keys[chunk[0] : chunk[1]])
        for chunk in chunks(len(keys), lexicon.find(keys))
    ]
