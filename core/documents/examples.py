"""The sentences that best show a term or its abbreviation in use."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from core.documents.corpus import Corpus, Quotation
from core.documents.document import Document, search_key
from core.documents.words import is_whole_word

# A report's first hundred mentions may all be in its contents and tables. Telling words apart is slower.
_LOOKED_AT, _TRIED = 400, 40
_COMFORTABLE_LENGTHS = range(12, 81)
# Dots that lead to a page number.
_LEADER = re.compile(r"(?:[.．·•_-] ?){4,}\s*\d|[…⋯]{2,}\s*\d+(?:\s|$)")
_ends_as_prose = re.compile(r"(?:[。！？!?；;，：]|[a-z)]\.)[”’」』）)]*$").search


def is_sentence(text: str) -> bool:
    """Say whether a quoted text reads as prose, unlike a heading, a table's row or a line of the contents."""
    return bool(_ends_as_prose(text.rstrip())) and "\t" not in text and not _LEADER.search(text)


def _is_page_furniture(document: Document, quotation: Quotation) -> bool:
    start = quotation.position - quotation.start
    return start in document.layout.headings or bool(_LEADER.search(quotation.sentence))


def best_sentences(corpus: Corpus, term: str, abbreviation: str = "", count: int = 1) -> list[Quotation]:
    """Find uses of the abbreviation as a whole word outside the term or, with none given, of the term.

    Those in a document that holds the term come first, and then sentences before fragments, such as
    the queries of a log. Headings and lines of the contents are never given.
    """
    mentions = corpus.find(term)
    positions = corpus.find(abbreviation) if abbreviation else mentions
    if abbreviation and len(mentions):
        previous = mentions[np.maximum(np.searchsorted(mentions, positions, "right") - 1, 0)]
        positions = positions[(positions < previous) | (positions >= previous + len(term))]
    is_near = np.isin(corpus.document_at(positions), corpus.document_at(mentions))
    places = np.argsort(~is_near, kind="stable")[:_LOOKED_AT]
    quoted = ((corpus.quote(positions[at], len(abbreviation or term)), is_near[at]) for at in places)
    best: dict[str, Quotation] = {}
    for quotation in islice(_best_first(corpus, quoted), _TRIED):
        if not abbreviation or is_whole_word(search_key(quotation.sentence), quotation.start, quotation.end):
            sentence = quotation.sentence.replace("\t", " ")
            best.setdefault(sentence, quotation._replace(sentence=sentence))
            if len(best) == count:
                break
    return list(best.values())


def _best_first(corpus: Corpus, quoted: Iterable[tuple[Quotation, bool]]) -> Iterator[Quotation]:
    """Order quotations, each given with whether it is near the term. A flawless one is yielded at once."""
    flawed = []
    for quotation, is_near in quoted:
        if not _is_page_furniture(corpus.documents[quotation.document], quotation):
            flaws = not is_near, not is_sentence(quotation.sentence), not _is_comfortable(quotation.sentence)
            if any(flaws):
                flawed.append((flaws, quotation))
            else:
                yield quotation
    yield from (quotation for _flaws, quotation in sorted(flawed))


def _is_comfortable(sentence: str) -> bool:
    return len(sentence) in _COMFORTABLE_LENGTHS and sentence[-1] in "。！？!?."
