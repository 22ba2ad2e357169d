"""The sentences that best show a term or its abbreviation in use."""

import numpy as np

from core.documents.corpus import Corpus, Quotation
from core.documents.document import search_key
from core.documents.words import is_whole_word

_TRIED = 40
_COMFORTABLE_LENGTHS = range(12, 81)


def best_sentences(corpus: Corpus, term: str, abbreviation: str = "", count: int = 1) -> list[Quotation]:
    """Uses as a whole word, outside the term's own mentions; first those in a document that holds the term.

    With no abbreviation, sentences that hold the term.
    """
    mentions = corpus.find(term)
    positions = corpus.find(abbreviation) if abbreviation else mentions
    if abbreviation and len(mentions):
        previous = mentions[np.maximum(np.searchsorted(mentions, positions, "right") - 1, 0)]
        positions = positions[(positions < previous) | (positions >= previous + len(term))]
    is_near = np.isin(corpus.document_at(positions), corpus.document_at(mentions))
    ranked: dict[str, tuple[tuple[bool, bool], Quotation]] = {}
    for at in np.argsort(~is_near, kind="stable")[:_TRIED]:
        quotation = corpus.quote(positions[at], len(abbreviation or term))
        if not abbreviation or is_whole_word(search_key(quotation.sentence), quotation.start, quotation.end):
            flaws = not is_near[at], len(quotation.sentence) not in _COMFORTABLE_LENGTHS
            ranked.setdefault(quotation.sentence, (flaws, quotation))
            if sum(not any(each[0]) for each in ranked.values()) == count:
                break
    return [quotation for _flaws, quotation in sorted(ranked.values())[:count]]
