"""Noun phrases that are far more frequent in the documents than in general text."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, repeat
from typing import NamedTuple

from core.chinese import HAN
from core.documents.document import Document, search_key
from core.documents.words import log_probability
from core.i18n import _
from core.progress import Progress, Reporter, silent

# A larger corpus is sampled evenly, by line.
CHARACTERS_READ = 2_000_000
_LENGTHS = range(4, 17)
_LEAST_COUNT = 2
_LEAST_LOG_RATIO = math.log(30)
# The words of a real phrase occur together more often than chance, in general text too.
_LOG_COHESION = math.log(200)
_LOG_COMMON_VERB = math.log(2e-5)
_NOUNS = ("n", "ns", "nt", "nz", "nrt", "vn", "an", "j", "l", "ng")
_PHRASE_PARTS = (*_NOUNS, "b", "nr")
_IS_CHINESE = re.compile(f"[{HAN}]+").fullmatch


class KeyTerm(NamedTuple):
    text: str
    uses: int
    # The natural log of how many times more frequent it is here.
    log_ratio: float


def find_key_terms(documents: Sequence[Document], report: Reporter = silent) -> list[KeyTerm]:
    """The most telling first: by count times log ratio, the phrase's share of the two texts' divergence."""
    counts: Counter[str] = Counter()
    first_seen: dict[str, tuple[str, float]] = {}
    step = -(-sum(len(each.text) for each in documents) // CHARACTERS_READ) or 1
    words_read = 0
    for done, document in enumerate(documents):
        report(Progress(_("Looking for new terms"), done / len(documents)))
        lines = list(zip(document.text.split("\n"), document.counts or repeat(1), strict=False))
        for line, weight in lines[done % step :: step]:
            words_read += weight * len(line) // 2
            for start, words in _noun_phrases(search_key(line[:CHARACTERS_READ])):
                if len(key := "".join(words)) in _LENGTHS:
                    counts[key] += weight
                    if key not in first_seen:
                        first_seen[key] = line[start : start + len(key)], _expected(words)
    found = [
        KeyTerm(first_seen[key][0], count, math.log(count / max(words_read, 1)) - first_seen[key][1])
        for key, count in counts.items()
        if count >= _LEAST_COUNT
    ]
    telling = [each for each in found if each.log_ratio > _LEAST_LOG_RATIO]
    return sorted(telling, key=lambda each: -each.uses * each.log_ratio)


def _noun_phrases(key: str) -> Iterator[tuple[int, list[str]]]:
    """Whole runs only, so that 市人民政府办公厅 does not also count for 政府办公厅."""
    import rjieba

    start = 0
    for is_part, group in groupby(rjieba.tag(key), lambda token: _is_part(*token)):
        tokens = list(group)
        words = [word for word, _pos in tokens]
        if is_part and (nouns := [at for at, (_word, pos) in enumerate(tokens) if pos != "v"]):
            phrase = words[nouns[0] : nouns[-1] + 1]
            if tokens[nouns[-1]][1] in _NOUNS and _IS_CHINESE("".join(phrase)):
                yield start + sum(map(len, words[: nouns[0]])), phrase
        start += sum(map(len, words))


def _is_part(word: str, pos: str) -> bool:
    """jieba tags 透析 as a verb even in 血液透析中心. A common verb is more likely to be one."""
    return pos in _PHRASE_PARTS or (pos == "v" and len(word) > 1 and log_probability(word) < _LOG_COMMON_VERB)


def _expected(words: list[str]) -> float:
    """The log probability of the phrase in general text."""
    rarest = log_probability("\0")
    return sum(max(log_probability(word), rarest) for word in words) + _LOG_COHESION * (len(words) - 1)
