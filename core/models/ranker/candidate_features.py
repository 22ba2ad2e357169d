"""The features of a whole candidate, for the ranker. Saved models depend on their order.

Each is an array by form and slot, or by form alone.
"""

from collections.abc import Iterator

import numpy as np

from core.models import lexicon
from core.models.hashing import HashTable
from core.models.ranker import precedents
from core.models.ranker.pool import Pool
from core.models.tagging.character_features import is_numeral
from core.models.tagging.lattice import IMPOSSIBLE, log_softmax

Features = Iterator[np.ndarray]

COUNT = 218
LOWEST_SCORE = -25.0
_MAIN_DIMENSIONS = 16
_POS = {name: number for number, name in enumerate(lexicon.PARTS_OF_SPEECH)}


def describe(pool: Pool, table: HashTable, ignored: str = "") -> np.ndarray:
    """By form, slot and feature. In the `ignored` group, every abbreviation looks like the average one."""
    groups = {
        "opinion": opinion(pool),
        "shape": shape(pool),
        "listing": listing(pool),
        "parts": parts(pool),
        "likeness": likeness(pool),
        "usage": usage(pool, table),
        "analogy": analogy(pool, table),
    }
    stack = np.empty((COUNT, *pool.masks.shape), np.float32)
    columns = ((name, column) for name, group in groups.items() for column in group)
    for row, (name, column) in zip(stack, columns, strict=True):
        row[:] = column
        if name == ignored:
            row[:, 1:] = row[:, 1:].mean(axis=1, keepdims=True, where=pool.shortlist.used[:, 1:])
    return stack.transpose(1, 2, 0)


def across(values: np.ndarray) -> np.ndarray:
    """The sum along a short last axis, where a matrix product is far quicker than `sum`."""
    return values.astype(np.float32, copy=False) @ np.ones(values.shape[-1], np.float32)


def opinion(pool: Pool) -> Features:
    """What the generator thinks of the candidates."""
    scores = np.maximum(pool.shortlist.scores, LOWEST_SCORE)
    best = scores[:, 1:].max(axis=1, keepdims=True)
    yield scores
    yield np.exp(scores)
    yield np.clip(scores - best, -12, 12)
    yield np.clip(scores[:, :1] - best, -12, 12)
    yield np.exp(best)


def shape(pool: Pool) -> Features:
    batch, masks, lengths = pool.batch, pool.masks, pool.lengths
    yield masks == 0
    yield from (lengths == length for length in (1, 2, 3, 4))
    yield np.log1p(lengths)
    yield lengths / batch.length
    yield from (np.array(batch.length == length) for length in (3, 4))
    yield np.log(batch.length)
    yield np.log1p(batch.words_after[:, :1])
    yield batch.words_after[:, :1] == 0
    runs = np.bitwise_count(masks & ~(masks << np.uint64(1)))
    yield runs
    yield runs == 1
    yield pool.kept[..., 0]
    yield pool.kept[..., -1]

    patterns, widths = pool.word_patterns, batch.word_lengths[:, None]
    taken = np.bitwise_count(patterns)
    partial = (taken > 0) & (taken < widths)
    whole = (taken > 0) & (taken == widths)
    skipped = (taken == 0) & (widths > 0)
    yield across(skipped)
    yield across(skipped) == 0
    yield across(whole & (widths > 1))
    yield across(whole & (widths == 1))
    yield across(partial)
    yield across(partial) == 0
    yield across(partial & (patterns == 1))
    yield across(partial & (patterns & np.uint64(1) == 0))
    yield skipped[..., 0]
    yield whole[..., 0]
    yield np.take_along_axis(skipped, batch.words_after[:, :1, None], axis=2)[..., 0]
    yield np.take_along_axis(whole, batch.words_after[:, :1, None], axis=2)[..., 0]
    yield across(pool.has_pair & (pool.characters[..., 1:] == pool.characters[..., :-1]))
    # A character that the form repeats (中学小学, 中小学) tends to be kept once.
    repeats = (batch.characters[:, :, None] == batch.characters[:, None]).sum(axis=2) > 1
    character = batch.span_entries[0]
    measures = np.dstack(
        [
            repeats,
            is_numeral(batch),
            character[..., lexicon.FREQUENCY] / 10,
            character[..., lexicon.IN_ABBREVIATIONS] / 10,
            (character[..., lexicon.AS_PREFIX] + character[..., lexicon.AS_SUFFIX]) / 20,
        ]
    ).astype(np.float32)
    yield from _kept_and_overall(pool, measures)
    yield from _entry(batch.whole_entries, ("n", "nr", "ns", "nt", "nz", "i", "l", "nrt"))


def _entry(entries: np.ndarray, parts_of_speech: tuple[str, ...]) -> Features:
    yield entries[..., lexicon.POS] > 0
    yield entries[..., lexicon.FREQUENCY]
    yield entries[..., lexicon.HEADWORD] == lexicon.COMMON_HEADWORD
    yield entries[..., lexicon.HEADWORD] == lexicon.PROPER_HEADWORD
    yield from (entries[..., lexicon.POS] == _POS[name] for name in parts_of_speech)


def listing(pool: Pool) -> Features:
    """Whether a candidate is in the word lists."""
    joined = across(pool.is_join) > 0
    entries = lexicon.look_up(pool.shortlist.hashes) * ((pool.lengths > 1) & pool.shortlist.used)[..., None]
    listed, frequency = lexicon.is_listed(entries), entries[..., lexicon.FREQUENCY]
    yield from _entry(entries, ("n", "v", "j", "nr", "ns", "nt", "nz", "vn"))
    yield entries[..., lexicon.AS_PREFIX]
    yield entries[..., lexicon.AS_SUFFIX]
    yield listed & joined
    yield listed * pool.lengths
    yield frequency * joined
    yield (entries[..., lexicon.HEADWORD] > 0) & joined
    yield listed * (frequency.astype(np.float32) - pool.batch.whole_entries[..., lexicon.FREQUENCY])
    probabilities = np.exp(log_softmax(np.where(pool.masks > 0, pool.shortlist.scores, IMPOSSIBLE))) * listed
    yield (probabilities * joined).sum(axis=1, keepdims=True)
    yield (probabilities * ~joined).sum(axis=1, keepdims=True)
    yield (listed & joined).sum(axis=1, keepdims=True)
    yield (entries[..., lexicon.POS] == _POS["j"]).any(axis=1, keepdims=True)


def parts(pool: Pool) -> Features:
    """Whether parts of a candidate are in the word lists: 书协 in 中国石油书协."""
    pairs = lexicon.look_up(pool.pairs)
    inner = pool.has_pair & (pool.lengths > 2)[..., None]
    listed = lexicon.is_listed(pairs) & inner
    yield across(listed & pool.is_join)
    yield across(listed & ~pool.is_join)
    yield across(~listed & inner & pool.is_join)
    yield across(pairs[..., lexicon.FREQUENCY] * (inner & pool.is_join))
    yield across((pairs[..., lexicon.POS] == _POS["j"]) & inner)
    for hashes in (pool.beginning(2), pool.ending(2), pool.beginning(3), pool.ending(3)):
        entries = lexicon.look_up(hashes)
        yield entries[..., lexicon.FREQUENCY]
        yield entries[..., lexicon.HEADWORD] > 0
        yield entries[..., lexicon.POS] == _POS["j"]
    yield lexicon.look_up(pool.beginning(2))[..., lexicon.AS_PREFIX]
    yield lexicon.look_up(pool.ending(2))[..., lexicon.AS_SUFFIX]


def likeness(pool: Pool) -> Features:
    """Whether a candidate looks like a word, even if no list has it, and what kinds of character it keeps."""
    vectors = lexicon.vectors_of(pool.batch.characters)
    context_vectors = vectors[..., lexicon.CONTEXT]
    fits = vectors[..., lexicon.BEGINNING] @ vectors[..., lexicon.ENDING].swapaxes(1, 2)
    similarities = context_vectors @ context_vectors.swapaxes(1, 2)
    forms, firsts, seconds = (
        np.arange(pool.batch.size)[:, None, None],
        pool.sources[..., :-1],
        pool.sources[..., 1:],
    )
    joins = np.maximum(across(pool.is_join), 1)
    # The factors bring each feature's scale near to one.
    for by_pair in (
        10 * fits[forms, firsts, seconds],
        similarities[forms, firsts, seconds],
        6 * vectors[forms, firsts, lexicon.WORDS_BEGUN],
        6 * vectors[forms, seconds, lexicon.WORDS_ENDED],
    ):
        yield across(by_pair * pool.is_join) / joins
    kinds = 3 * np.dstack([context_vectors[..., :_MAIN_DIMENSIONS], vectors[..., lexicon.WORD_CLASSES]])
    yield from _kept_and_overall(pool, kinds)


def _kept_and_overall(pool: Pool, measures: np.ndarray) -> Features:
    """The means of measures, given by form and character, over each candidate and over the form."""
    means = (pool.kept.astype(np.float32) @ measures) / np.maximum(pool.lengths, 1)[..., None]
    yield from means.transpose(2, 0, 1)
    yield from measures.mean(axis=1).T[..., None]


def usage(pool: Pool, table: HashTable) -> Features:
    """Whether a candidate, or part of it, occurs among the abbreviations of the training labels."""
    known = np.log1p(precedents.times(table, precedents.answer_keys(pool.shortlist.hashes)))
    yield known
    yield known > 0
    yield (known * np.exp(pool.shortlist.scores)).sum(axis=1, keepdims=True)
    for hashes in (pool.beginning(2), pool.ending(2), pool.beginning(3), pool.ending(3)):
        yield np.log1p(precedents.times(table, precedents.answer_keys(hashes)))
    pairs = np.log1p(precedents.times(table, precedents.pair_keys(pool)))
    for among in (pool.is_join, pool.has_pair & ~pool.is_join):
        yield across(pairs * among)
        yield across((pairs == 0) & among)


def analogy(pool: Pool, table: HashTable) -> Features:
    """How often the form's words, substrings and shape were shortened in the candidate's way."""
    abbreviation = pool.masks > 0
    for query in (*precedents.word_queries(pool), *precedents.span_queries(pool)):
        alike, abbreviated, null = precedents.tally(table, query)
        met = abbreviated[:, None]
        yield across(np.log((alike + 0.25) / (met + 1)) * (met > 0)) * abbreviation
        yield across(alike / (met + 1)) * abbreviation
        yield across((alike == 0) * np.log1p(met)) * abbreviation
        contexts = np.maximum(across(query.present), 1)
        yield (across(abbreviated / (abbreviated + null + 1)) / contexts)[:, None]
        yield (across(null / (abbreviated + null + 1)) / contexts)[:, None]
    alike, abbreviated, null = precedents.tally(table, precedents.form_query(pool))
    met = abbreviated[:, None]
    yield from (np.log((alike + 0.2) / (met + 2) * 10) * abbreviation[..., None]).transpose(2, 0, 1)
    yield from np.log((null + 0.5) / (abbreviated + 1.5)).T[..., None]
