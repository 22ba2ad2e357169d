"""Counts of how words, substrings and shapes of terms were shortened in the training labels."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.models.hashing import HashTable, combine, keys_of
from core.models.ranker.pool import Pool
from core.models.tagging.batch import sequence_hash

_SPAN_LENGTHS = (2, 3, 4, 6)
# Outcomes that stand for "abbreviated in any way" and for NULL.
_ANY, _NULL = 0xA11A11A11A11, 0x404040404040
_MOST = 60_000


class Query(NamedTuple):
    """The contexts that a form has (its words, say), and how each candidate shortens them."""

    contexts: np.ndarray  # (contexts, forms): hashes
    present: np.ndarray  # (contexts, forms): false in padding
    outcomes: np.ndarray  # (contexts, forms, slots)


class Tally(NamedTuple):
    alike: np.ndarray  # (contexts, forms, slots): labels with the candidate's outcome
    abbreviated: np.ndarray  # (contexts, forms): labels with an abbreviation
    null: np.ndarray  # (contexts, forms): labels with none


def word_queries(pool: Pool) -> list[Query]:
    batch = pool.batch
    place = 2 * (batch.words_before > 0) + (batch.words_after > 0)
    contexts = (
        batch.word,
        combine(batch.word, place),
        combine(batch.pos, batch.word_length, place, np.minimum(batch.words_before + batch.words_after, 4)),
    )
    return [
        Query(combine(batch.by_word(each), number), batch.word_lengths > 0, pool.word_patterns)
        for number, each in enumerate(contexts)
    ]


def span_queries(pool: Pool) -> Iterator[Query]:
    batch = pool.batch
    for length in _SPAN_LENGTHS:
        starts = np.arange(max(batch.length - length + 1, 1))
        contexts = combine(batch.spans[length - 1].T[starts], 10)
        present = np.full(contexts.shape, length <= batch.length)
        yield Query(contexts, present, pool.patterns(starts[:, None], length))


def form_query(pool: Pool) -> Query:
    """Return the query for contexts of the whole form, such as its word structure or its last word."""
    batch = pool.batch
    shape = combine(sequence_hash(batch.begins_word), batch.length)
    first_word, last_word, last_character = batch.word[:, :1], batch.word[:, -1:], batch.characters[:, -1:]
    words = batch.words_after[:, :1]
    tail = pool.masks >> np.uint64(max(batch.length - 2, 0))
    words_used = np.sum((pool.word_patterns > 0) << np.arange(len(pool.word_patterns))[:, None, None], axis=0)
    words_used_at_end, head = (words_used << 3) >> words, words_used & 3
    pairs = [
        (shape, pool.masks),
        (combine(shape, last_word), pool.masks),
        (combine(shape, last_character), pool.masks),
        (combine(shape, first_word), pool.masks),
        (combine(shape, sequence_hash(batch.pos)), pool.masks),
        (sequence_hash(batch.pos * batch.begins_word), words_used),
        (combine(last_word, words), words_used),
        (last_word, pool.lengths),
        (last_character, combine(pool.lengths, tail)),
        (combine(first_word), combine(pool.lengths, pool.word_patterns[0])),
        (combine(words, batch.length), pool.lengths),
        (last_word, pool.ending(2)),
        (last_character, combine(pool.ending(1), pool.word_patterns[0] > 0)),
        (
            combine(last_word, batch.of_previous_word(batch.word)[:, -1:]),
            combine(tail, words_used_at_end, head),
        ),
        (combine(last_word, batch.pos[:, :1], words), combine(head, np.bitwise_count(words_used), tail)),
    ]
    contexts = np.hstack(
        [combine(context, 20 + number) for number, (context, _outcome) in enumerate(pairs)]
    ).T
    outcomes = np.stack([outcome for _context, outcome in pairs], dtype=np.uint64, casting="unsafe")
    return Query(contexts, np.ones(contexts.shape, bool), outcomes)


def answer_keys(hashes: np.ndarray) -> np.ndarray:
    return keys_of(combine(hashes, 40))


def pair_keys(pool: Pool) -> np.ndarray:
    return keys_of(combine(pool.bigrams.hashes, 41 + pool.bigrams.is_join))


def observations(answers: Pool) -> np.ndarray:
    """Return the keys that these labels add to the counts. `answers` has one slot for each form."""
    abbreviated = answers.masks > 0
    keys = [answer_keys(answers.shortlist.hashes)[abbreviated], pair_keys(answers)]
    queries = (*word_queries(answers), *span_queries(answers), form_query(answers))
    return np.concatenate([*keys, *(observed_in(answers, query) for query in queries)])


def observed_in(answers: Pool, query: Query) -> np.ndarray:
    abbreviated, (contexts, present, outcomes) = answers.masks[:, 0] > 0, query
    whether = keys_of(combine(contexts, np.where(abbreviated, _ANY, _NULL)))[present]
    return np.concatenate([whether, keys_of(combine(contexts, outcomes[..., 0]))[present & abbreviated]])


def count(observed: Sequence[np.ndarray], at_least: int = 1) -> HashTable:
    keys, counts = np.unique(np.concatenate([np.empty(0, np.uint32), *observed]), return_counts=True)
    kept = counts >= at_least
    return HashTable(keys[kept], np.minimum(counts[kept], _MOST).astype(np.uint16)[:, None])


def times(table: HashTable, keys: np.ndarray) -> np.ndarray:
    return table[keys][..., 0].astype(np.float32)


def tally(table: HashTable, query: Query) -> Tally:
    contexts, present, outcomes = query
    whether = np.array([_ANY, _NULL])[:, None, None]
    abbreviated, null = times(table, keys_of(combine(contexts, whether))) * present
    # Most long contexts were never met, and then no outcome need be looked up.
    met, alike = abbreviated > 0, np.zeros(outcomes.shape, np.float32)
    known, asked = contexts[met, None], outcomes[met]
    if (choices := int(asked.max(initial=0)) + 1) < asked.shape[1]:
        # A short span has fewer outcomes than there are candidates, so each is looked up once.
        by_outcome = times(table, keys_of(combine(known, np.arange(choices))))
        alike[met] = by_outcome.take(asked.view(np.int64) + choices * np.arange(len(known))[:, None])
    else:
        alike[met] = times(table, keys_of(combine(known, asked)))
    return Tally(alike, abbreviated, null)
