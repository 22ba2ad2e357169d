"""How strongly an English sentence speaks for a Chinese word.

The paper widens each English lemma into its translations and their near-synonyms. Going the other way, from
the few competing Chinese words to their English, gives the same matches with far fewer look-ups.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from core.chinese import simplified
from core.segmentation.english import FUNCTION_WORDS, phrase_lemmas, senses_of
from core.segmentation.lexicon import cedict_glosses

# The user's glossary knows the field, so it outweighs CC-CEDICT. A listed synonym passes on half a strength.
USER_GLOSS, GLOSS, PART_OF_GLOSS, DERIVED_SYNONYM = 32, 8, 3, 1
# A sense that more words share is too vague to make them synonyms.
MAX_WORDS_OF_SENSE = 12
MAX_LEMMAS_OF_DIVISIBLE_GLOSS = 3


class EnglishCue(NamedTuple):
    """English lemmas that together speak for a word. `through` is the related word that they translate."""

    strength: int
    lemmas: tuple[str, ...]
    through: str = ""

    @property
    def is_firm(self) -> bool:
        return self.strength > PART_OF_GLOSS


@cache
def _cedict_words_of_sense() -> dict[str, list[str]]:
    words_of_sense = defaultdict(list)
    for word, glosses in cedict_glosses().items():
        for sense in senses_of(glosses):
            words_of_sense[sense].append(word)
    return dict(words_of_sense)


class Translations:
    def __init__(
        self,
        glossary: Iterable[tuple[str, str]] = (),
        synonyms: Iterable[list[str]] = (),
        use_cedict: bool = True,
    ) -> None:
        """Take (English, Chinese) pairs as `glossary`, and groups of Chinese words as `synonyms`."""
        self._cedict = cedict_glosses() if use_cedict else {}
        self._user_senses = defaultdict(list)
        for english, chinese in glossary:
            self._user_senses[simplified(chinese)].append(english)
        self._groups = defaultdict(list)
        for group in synonyms:
            words = [simplified(word) for word in group]
            for word in words:
                self._groups[word].append(words)
        self._cues = lru_cache(maxsize=1 << 15)(self._strongest_cues)

    def support(self, word: str, lemmas: dict[str, str]) -> EnglishCue | None:
        """Return the strongest cue for the word that the sentence holds, if any."""
        if len(word) == 1:
            return None  # A lone character has so many senses that its matches mislead.
        for cue in self._cues(word):
            if cue.lemmas[0] in lemmas and all(lemma in lemmas for lemma in cue.lemmas):
                return cue
        return None

    def _strongest_cues(self, word: str) -> list[EnglishCue]:
        strongest = {cue.lemmas: cue for cue in sorted(self._all_cues(word)) if cue.lemmas}
        return sorted(strongest.values(), reverse=True)

    def _all_cues(self, word: str) -> Iterator[EnglishCue]:
        own = self._glosses(word)
        yield from own
        for cue in own:
            if len(cue.lemmas) <= MAX_LEMMAS_OF_DIVISIBLE_GLOSS:
                yield from (EnglishCue(PART_OF_GLOSS, (lemma,)) for lemma in set(cue.lemmas) - FUNCTION_WORDS)
        for other in {other for group in self._groups.get(word, ()) for other in group} - {word}:
            yield from (EnglishCue(cue.strength // 2, cue.lemmas, other) for cue in self._glosses(other))
        for other in self._derived_synonyms(word):
            yield from (EnglishCue(DERIVED_SYNONYM, cue.lemmas, other) for cue in self._glosses(other))
        if not own:
            # Otherwise a listed term (卷积神经网络) would lose to the translated words inside it.
            for start, end in combinations(range(len(word) + 1), 2):
                if end - start > 1:
                    yield from (
                        cue._replace(through=word[start:end]) for cue in self._glosses(word[start:end])
                    )

    def _senses(self, word: str) -> list[str]:
        return senses_of(self._cedict.get(word, ()))

    def _glosses(self, word: str) -> list[EnglishCue]:
        cues = [EnglishCue(USER_GLOSS, phrase_lemmas(sense)) for sense in self._user_senses.get(word, ())]
        phrases = map(phrase_lemmas, self._senses(word))
        # Nearly every sentence has "in" or "and", so they tell nothing.
        return cues + [
            EnglishCue(GLOSS, lemmas) for lemmas in phrases if not FUNCTION_WORDS.issuperset(lemmas)
        ]

    def _derived_synonyms(self, word: str) -> set[str]:
        sharing = (_cedict_words_of_sense()[sense] for sense in self._senses(word))
        return {other for words in sharing if len(words) <= MAX_WORDS_OF_SENSE for other in words} - {word}
