"""English sentences and dictionary glosses as lemmas."""

import re
from functools import lru_cache

import simplemma

_WORD = re.compile(r"[^\W\d_]+")
_ASIDE = re.compile(r"\([^)]*\)|\[[^\]]*\]")
# These glosses point at another entry, and give no meaning.
_REFERENCE_STARTS = ("CL:", "see ", "surname ", "also written", "used in ")
_REFERENCE = re.compile(r"abbr\.|variant of|pr\. ")
_FILLERS = frozenset({"a", "an", "the", "to", "be", "of", "sb", "sth", "one", "s", "oneself", "etc"})
FUNCTION_WORDS = _FILLERS | frozenset(
    "and as at by can do for from have he i if in into it no not on or out she that they this up we "  # noqa: SIM905
    "which will with you".split()
)


@lru_cache(maxsize=1 << 16)
def _lemma(word: str) -> str:
    return simplemma.lemmatize(word.lower(), lang="en").lower()


def lemmas_of(sentence: str) -> dict[str, str]:
    """Map each lemma of a sentence to the word as it is spelled there."""
    return {_lemma(word): word for word in _WORD.findall(sentence)}


def senses_of(glosses: tuple[str, ...]) -> list[str]:
    """Return CC-CEDICT's glosses as bare phrases, without remarks or cross-references."""
    senses = []
    for gloss in glosses:
        if not gloss.startswith(_REFERENCE_STARTS) and not _REFERENCE.search(gloss):
            for phrase in _ASIDE.sub("", gloss).partition(",")[0].lower().split(";"):
                if sense := phrase.strip().removeprefix("to "):
                    senses.append(sense)
    return senses


def phrase_lemmas(phrase: str) -> tuple[str, ...]:
    """Return the lemmas that a sentence must have to contain the phrase."""
    lemmas = tuple(lemmas_of(phrase))
    return tuple(lemma for lemma in lemmas if lemma not in _FILLERS) or lemmas
