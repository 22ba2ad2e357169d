"""Noun phrases that are far more frequent in the documents than in general text."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, repeat
from typing import NamedTuple

from core.chinese import HAN
from core.documents.document import Document, search_key
from core.documents.examples import is_sentence
from core.documents.words import log_probability
from core.i18n import _
from core.progress import Progress, Reporter, silent

# A larger corpus is sampled evenly, by line.
CHARACTERS_READ = 2_000_000
_LENGTHS = range(4, 17)
_LEAST_COUNT = 2
_LEAST_LOG_RATIO = math.log(30)
# Any long run of nouns is unheard of in general text, so past this, being rarer counts for nothing.
_MOST_LOG_RATIO = math.log(1e6)
# The words of a real phrase occur together more often than chance, in general text too.
_LOG_COHESION = math.log(200)
_LOG_COMMON_VERB = math.log(2e-5)
_NOUNS = ("n", "ns", "nt", "nz", "nrt", "vn", "an", "j", "l", "ng")
_PHRASE_PARTS = (*_NOUNS, "b", "nr")
# A phrase that begins so refers to something, and names nothing.
_POINTING = re.compile("本[次期条办法招报公]|前[款述]|上述|下列|有关|相关|部分|其他|相应|主要")
_SENTENCE = re.compile("[^。！？]+[。！？]?")
_IS_CHINESE = re.compile(f"[{HAN}]+").fullmatch


class KeyTerm(NamedTuple):
    text: str
    uses: int
    # The natural log of how many times more frequent it is here.
    log_ratio: float


@dataclass
class _Sightings:
    """Where a phrase was met as a whole."""

    text: str
    words: list[str]
    count: int = 0
    # The characters on each side. "" is the passage's edge.
    before: Counter[str] = field(default_factory=Counter)
    after: Counter[str] = field(default_factory=Counter)

    @property
    def variety(self) -> int:
        """Return the phrase's accessor variety.

        A term has many neighbours on both sides, and a piece of a name has one.
        """
        return min(len(side.keys() - {""}) + side[""] for side in (self.before, self.after))


def find_key_terms(documents: Sequence[Document], report: Reporter = silent) -> list[KeyTerm]:
    """List the noun phrases that are far more frequent here than in general text, the most telling first."""
    seen: dict[str, _Sightings] = {}
    words_read = 0
    for passage, weight in _passages(documents, report):
        words_read += weight * len(passage) // 2
        key = search_key(passage)
        for start, words in _noun_phrases(key):
            if len(phrase := "".join(words)) in _LENGTHS and not _POINTING.match(phrase):
                end = start + len(phrase)
                if phrase not in seen:
                    seen[phrase] = _Sightings(passage[start:end], words)
                each = seen[phrase]
                each.count += weight
                each.before[key[start - 1 : start]] += weight
                each.after[key[end : end + 1]] += weight
    scores = {}
    for each in seen.values():
        if each.count >= _LEAST_COUNT and not _only_extends(each, seen):
            log_ratio = math.log(each.count / max(words_read, 1)) - _expected(each.words)
            if log_ratio > _LEAST_LOG_RATIO:
                term = KeyTerm(each.text, each.count, log_ratio)
                scores[term] = each.variety * min(log_ratio, _MOST_LOG_RATIO)
    return sorted(scores, key=lambda term: -scores[term])


def _only_extends(phrase: _Sightings, seen: Mapping[str, _Sightings]) -> bool:
    """Say whether it is a much more frequent term with one word added, as 新能源汽车销量 is."""
    shorter = (seen.get("".join(words)) for words in (phrase.words[:-1], phrase.words[1:]))
    return any(each and each.variety >= 2 * phrase.variety for each in shorter)


def _passages(documents: Sequence[Document], report: Reporter) -> Iterator[tuple[str, int]]:
    """Yield each sentence once, or each query of a log with its count.

    Tables and headings are left out, since they repeat labels such as 期末余额.
    """
    step = -(-sum(len(each.text) for each in documents) // CHARACTERS_READ) or 1
    met: set[str] = set()
    for done, document in enumerate(documents):
        report(Progress(_("Looking for new terms"), done / len(documents)))
        lines = list(zip(document.text.split("\n"), document.counts or repeat(1), strict=False))
        has_prose = document.has_prose
        for line, weight in lines[done % step :: step]:
            if not has_prose:
                yield line[:CHARACTERS_READ], weight
            elif "\t" not in line:
                for sentence in _SENTENCE.findall(line[:CHARACTERS_READ]):
                    if is_sentence(sentence) and sentence not in met:
                        met.add(sentence)
                        yield sentence, 1


def _noun_phrases(key: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each whole run of nouns, so that 市人民政府办公厅 does not also count for 政府办公厅."""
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
    """Say whether a word can be part of a term.

    jieba tags 透析 as a verb even in 血液透析中心. A common verb is more likely to be one.
    """
    return pos in _PHRASE_PARTS or (pos == "v" and len(word) > 1 and log_probability(word) < _LOG_COMMON_VERB)


def _expected(words: list[str]) -> float:
    """Return the log probability of the phrase in general text."""
    rarest = log_probability("\0")
    return sum(max(log_probability(word), rarest) for word in words) + _LOG_COHESION * (len(words) - 1)
