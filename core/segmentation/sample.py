"""A bounded sample of segmented sentences, so that training needs the same memory for any corpus."""

import heapq
from collections.abc import Iterable, Sequence

from core.errors import UserError
from core.i18n import _
from core.segmentation.units import keys_of
from core.terms import fingerprint

MAX_WORDS_IN_SENTENCE = 200

# A sentence is its words, and a word is its units in simplified characters.
Sentence = list[list[str]]


def training_sample(sentences: Iterable[Sequence[str]], max_words: int) -> list[Sentence]:
    """Sample up to `max_words` of distinct sentences. They are chosen by hash, so their order is ignored."""
    heap: list[tuple[int, str]] = []
    kept: set[str] = set()
    size = 0
    for sentence in sentences:
        words = " ".join(sentence).split()
        for start in range(0, len(words), MAX_WORDS_IN_SENTENCE):
            line = " ".join(words[start : start + MAX_WORDS_IN_SENTENCE])
            if line not in kept:
                kept.add(line)
                heapq.heappush(heap, (-fingerprint(line), line))
                size += line.count(" ") + 1
            while size > max_words:
                dropped = heapq.heappop(heap)[1]
                kept.remove(dropped)
                size -= dropped.count(" ") + 1
    if not heap:
        raise UserError(_("There are no segmented sentences to train on."))
    return [[keys_of(word) for word in line.split(" ")] for _rank, line in sorted(heap)]
