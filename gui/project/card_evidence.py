"""What the documents, or the sentences that a work package carries, show of a card's term. No Qt here."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from core.documents.corpus import Corpus
from core.documents.document import search_key
from core.documents.examples import best_sentences
from core.documents.ranking.options import options_for
from core.documents.uses import LONGEST, SHORTEST
from core.terms import Answer
from db.documents.examples import ExampleSentence

SENTENCES = 3


class Excerpt(NamedTuple):
    before: str
    match: str
    after: str
    # The document's title; a carried sentence has none.
    source: str = ""

    @classmethod
    def of(cls, sentence: str, start: int, end: int, source: str = "") -> "Excerpt":
        return cls(sentence[:start], sentence[start:end], sentence[end:], source)


class DocumentEvidence:
    def __init__(self, corpus: Corpus, term: str) -> None:
        self._corpus, self._term = corpus, term
        self._counts = options_for(corpus, term).counts
        self.mentions = int(corpus.weights_at(corpus.find(term)).sum())
        self._excerpts: dict[str, list[Excerpt]] = {}

    def count(self, answer: Answer) -> int | None:
        """Count an answer's uses outside the term. Return None for NULL, or a length that is not counted."""
        if not (answer and SHORTEST <= len(answer) <= LONGEST):
            return None
        uses = self._counts.get(answer, 0)
        # 疾控中 occurs wherever 疾控中心 does. A rarer longer string is chance, as 北大学 is in 北大学生.
        longer = max((count for each, count in self._counts.items() if answer in each != answer), default=0)
        return max(uses - longer, 0) if 2 * longer > uses else uses

    def excerpts(self, answer: Answer) -> list[Excerpt]:
        """Return sentences that use the answer or, failing that, the term."""
        key = answer or ""
        if key not in self._excerpts:
            self._excerpts[key] = [
                Excerpt.of(each.sentence, each.start, each.end, self._corpus.documents[each.document].title)
                for each in best_sentences(self._corpus, self._term, key, SENTENCES)
            ]
        return self._excerpts[key] or (self.excerpts(None) if key else [])


@lru_cache(maxsize=4)
def document_evidence(corpus: Corpus, term: str) -> DocumentEvidence:
    """Return a term's evidence. It is remembered, so that it can be worked out before the card is due."""
    return DocumentEvidence(corpus, term)


def carried_excerpts(examples: Sequence[ExampleSentence], label: Sequence[Answer]) -> list[Excerpt]:
    """Return a package's sentences for a term, without those that would give someone else's answer away."""
    found = []
    for term, abbreviation, sentence, _digest in examples:
        if not abbreviation or abbreviation in label:
            shown = abbreviation or term
            start = search_key(sentence).lower().find(search_key(shown).lower())
            found.append(Excerpt.of(sentence, max(start, 0), start + len(shown) if start >= 0 else 0))
    return found[:SENTENCES]
