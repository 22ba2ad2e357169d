"""Which of a term's subsequences the documents use, and how."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.documents.corpus import BREAK, Corpus
from core.documents.document import search_key
from core.documents.suffixes import DEPTH, SuffixIndex

SHORTEST, LONGEST = 2, DEPTH
# These bound the work for one term, whatever the corpus.
MOST_STRINGS = 2000
NEARBY_CHARACTERS = 90_000
_NEARBY_DOCUMENTS = 12
_NEIGHBOURS_SAMPLED = 32
_MOST_DEFINITIONS = 200
_DEFINITION = re.compile(r'[》”」"]? ?[(,][^(),。;\n]{0,8}?(?:简称|下称|统称|缩写|略称)[^(),。;\n]{0,30}')
# Beside one of these, a string is seldom part of a longer word.
_SEPARATORS = "\n ,。、;:()《》“”?!的和与及或在是由对向为等应可了将"


class Nearby(NamedTuple):
    """Uses in the documents that hold the term, outside its own mentions. Each is an array by string."""

    total: np.ndarray
    after_first_mention: np.ndarray
    # Not inside a longer subsequence of the term.
    standalone: np.ndarray
    # How many different characters stand to the left, and to the right.
    left_variety: np.ndarray
    right_variety: np.ndarray
    # How many have punctuation or a function word to the left, and to the right.
    left_separated: np.ndarray
    right_separated: np.ndarray
    # How many have the commonest other character there.
    left_bound: np.ndarray
    right_bound: np.ndarray
    # The fewest characters between a mention and a use after it; NEARBY_CHARACTERS if there is none.
    gap: np.ndarray
    # In how many of the documents it stands alone. Then, in the one where it most replaces the term:
    # its standalone uses before and after the first mention, and the term's mentions.
    documents: np.ndarray
    best_before: np.ndarray
    best_after: np.ndarray
    best_mentions: np.ndarray


@dataclass(frozen=True)
class Uses:
    """A term's subsequences in use, in its own characters. The arrays have an entry for each string."""

    term: str
    # Where the term itself stands in the corpus.
    mentions: np.ndarray
    strings: list[str]
    # In all documents, outside the term's own mentions and definitions. A query log's counts are weighed in.
    count: np.ndarray
    # The share of different characters among a sample of its left neighbours, in all documents.
    left_spread: np.ndarray
    nearby: Nearby


def find_uses(corpus: Corpus, term: str) -> Uses:
    letters = corpus.spell(term)
    index = corpus.index_for(letters)
    spelled, ranges = _subsequences_in_use(index, letters)
    mentions = corpus.find(term)
    own = dict(zip(reversed(letters), reversed(term), strict=True))
    strings = ["".join(map(own.__getitem__, each)) for each in spelled]
    as_found = "".join(map(own.__getitem__, letters))
    count = index.uses(ranges) - _uses_in_mentions(corpus, mentions, as_found, strings)
    ends = mentions + len(term)
    for at, definition in _definitions_after(corpus, ends).items():
        written = "".join(own.get(letter, "\n") for letter in corpus.spell(definition))
        count -= corpus.weights_at(ends[at]) * np.array([written.count(each) for each in strings])
        ends[at] += len(definition)
    nearby = _nearby(corpus, letters, spelled, mentions, ends)
    lengths = np.array([len(each) for each in strings], np.int64)
    kept = np.flatnonzero((lengths >= SHORTEST) & (lengths < len(term)) & (count > 0))
    return Uses(
        term,
        mentions,
        [strings[at] for at in kept],
        count[kept],
        _left_spread(corpus, index, ranges[kept]),
        Nearby(*(column[kept] for column in nearby)),
    )


def _definitions_after(corpus: Corpus, ends: np.ndarray) -> dict[int, str]:
    """Return the definition after each mention that has one, since a definition must not count as a use."""
    cues = [letter for letter in corpus.spell("称写") if letter != BREAK]
    following = corpus.letters.take(ends[:, None] + np.arange(14), mode="clip")
    found = {}
    for at in np.flatnonzero(np.isin(following, cues).any(axis=1))[:_MOST_DEFINITIONS].tolist():
        number, start = corpus.place(ends[at])
        if stated := _DEFINITION.match(search_key(corpus.documents[number].text[start : start + 50])):
            found[at] = stated[0]
    return found


def _uses_in_mentions(corpus: Corpus, mentions: np.ndarray, term: str, strings: list[str]) -> np.ndarray:
    # Where mentions overlap, each adds only the strings that end in its new characters.
    new_characters = np.minimum(np.diff(mentions, prepend=-len(term)), len(term))
    weight_by_new = np.bincount(new_characters, corpus.weights_at(mentions), len(term) + 1)
    weight_by_end = np.cumsum(weight_by_new[::-1]).tolist()
    inside: dict[str, float] = defaultdict(float)
    for start in range(len(term)):
        for end in range(start + 1, min(start + LONGEST, len(term)) + 1):
            inside[term[start:end]] += weight_by_end[end - 1]
    return np.array([inside.get(each, 0) for each in strings], np.int64)


def _subsequences_in_use(index: SuffixIndex, letters: list[int]) -> tuple[list[tuple[int, ...]], np.ndarray]:
    """Return the subsequences that occur, the empty one first, and their ranges in the index.

    From the term's end, each letter is put before every string found so far.
    """
    spelled: list[tuple[int, ...]] = [()]
    ranges = index.everything()
    # Strings that a letter has been tried before are not tried again, so repeats cost nothing.
    tried: dict[int, int] = {}
    for letter in reversed(letters):
        first, tried[letter] = tried.get(letter, 0), len(spelled)
        if letter != BREAK:
            longer = index.prepend(letter, ranges[first:])
            is_used = longer[:, 1] > longer[:, 0]
            is_used[:1] |= first == 0  # The letter alone, which a partial index may lack.
            found = [at for at in np.flatnonzero(is_used) if len(spelled[first + at]) < LONGEST]
            found = found[: MOST_STRINGS - len(spelled)]
            spelled += [(letter, *spelled[first + at]) for at in found]
            ranges = np.concatenate([ranges, longer[found]])
    return spelled, ranges


def _left_spread(corpus: Corpus, index: SuffixIndex, ranges: np.ndarray) -> np.ndarray:
    sizes = (ranges[:, 1] - ranges[:, 0]).astype(np.int64)
    ranks = ranges[:, :1] + sizes[:, None] * np.arange(_NEIGHBOURS_SAMPLED) // _NEIGHBOURS_SAMPLED
    neighbours = np.sort(corpus.letters[index.order[ranks] - 1], axis=1)
    return (1 + (neighbours[:, 1:] != neighbours[:, :-1]).sum(axis=1)) / np.minimum(
        sizes, _NEIGHBOURS_SAMPLED
    )


def _passages(corpus: Corpus, mentions: np.ndarray) -> list[tuple[int, int, int]]:
    """Return the start, first mention and end of a passage in some of the documents that hold the term."""
    numbers, firsts = np.unique(corpus.document_at(mentions), return_index=True)
    step = -(-len(numbers) // _NEARBY_DOCUMENTS) or 1
    chosen = list(zip(numbers[::step].tolist(), mentions[firsts[::step]].tolist(), strict=True))
    passages = []
    for number, first in chosen:
        room = NEARBY_CHARACTERS // len(chosen)
        start = max(int(corpus.starts[number]), first - room // 4)
        passages.append((start, first, min(int(corpus.starts[number + 1]) - 1, start + room)))
    return passages


def _nearby(
    corpus: Corpus, letters: list[int], spelled: list[tuple[int, ...]], mentions: np.ndarray, ends: np.ndarray
) -> Nearby:
    if not (passages := _passages(corpus, mentions)):
        return Nearby(*np.zeros((len(Nearby._fields), len(spelled)), np.int64))
    columns = {letter: column for column, letter in enumerate(set(letters), 1)}
    column_of = np.zeros(len(corpus.alphabet), np.uint8)
    column_of[list(columns)] = list(columns.values())
    # A trie: the string that each string becomes with one more letter, or 0.
    numbers = {each: number for number, each in enumerate(spelled)}
    grown = np.zeros((len(spelled), len(columns) + 1), np.int64)
    for each, number in numbers.items():
        if each and each[:-1] in numbers:
            grown[numbers[each[:-1]], columns[each[-1]]] = number

    places, is_after = [], []
    for start, first, end in passages:
        places.append(start + np.flatnonzero(column_of[corpus.letters[start:end]]))
        is_after.append(places[-1] > first)
    place, after = np.concatenate(places), np.concatenate(is_after)
    previous = np.maximum(np.searchsorted(mentions, place, "right") - 1, 0)
    outside = (place < mentions[previous]) | (place >= ends[previous])
    passage = np.repeat(np.arange(len(passages)), list(map(len, places)))[outside]
    place, after, gaps = place[outside], after[outside], (place - ends[previous])[outside]
    # Letters of the term that stand side by side, outside its mentions, can spell a subsequence.
    column = np.append(column_of[corpus.letters[place]], 0)
    next_column = np.where(np.append(np.diff(place) == 1, False)[: len(place)], column[1:], 0)

    begins, string = np.arange(len(place)), grown[0, column[:-1]]
    longest, levels = np.zeros(len(place), np.int64), []
    for length in range(2, LONGEST + 1):
        string = grown[string, next_column[begins + length - 2]] * (string > 0)
        begins, string = begins[string > 0], string[string > 0]
        longest[begins] = length
        levels.append((begins, string, np.full(len(begins), length)))
        if not len(begins):
            break
    begins, string, lengths = map(np.concatenate, zip(*levels, strict=True))
    reach_from_before = np.append(0, np.maximum.accumulate(place + longest))[begins]
    alone = (longest[begins] == lengths) & (reach_from_before < place[begins] + lengths)
    weights = corpus.weights_at(place[begins])

    def total(which: np.ndarray | bool) -> np.ndarray:
        return np.bincount(string, weights * which, len(spelled)).astype(np.int64)

    is_separator = np.zeros(len(corpus.alphabet), bool)
    is_separator[corpus.spell(_SEPARATORS)] = True

    def neighbours(offset: np.ndarray | int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        beside = corpus.letters[place[begins] + offset]
        pairs, which = np.unique(string * len(is_separator) + beside, return_inverse=True)
        owners, bound = pairs // len(is_separator), np.zeros(len(spelled), np.int64)
        np.maximum.at(bound, owners, np.bincount(which, weights * ~is_separator[beside]).astype(np.int64))
        return np.bincount(owners, minlength=len(spelled)), total(is_separator[beside]), bound

    gap = np.full(len(spelled), NEARBY_CHARACTERS)
    np.minimum.at(gap, string[alone & after[begins]], gaps[begins][alone & after[begins]])
    sides = [side for both in zip(neighbours(-1), neighbours(lengths), strict=True) for side in both]
    by_document = np.zeros((len(spelled), len(passages), 2), np.int64)
    np.add.at(by_document, (string, passage[begins], after[begins].astype(int)), weights * alone)
    said = np.diff(np.searchsorted(mentions, np.array(passages)[:, ::2]))[:, 0]
    best = (by_document[..., 1] / (by_document[..., 0] + said + 1)).argmax(axis=1)
    in_best = *by_document[np.arange(len(spelled)), best].T, said[best]
    documents = by_document.any(axis=2).sum(axis=1)
    return Nearby._make([total(True), total(after[begins]), total(alone), *sides, gap, documents, *in_best])
