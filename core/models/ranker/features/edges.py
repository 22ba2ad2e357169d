"""Features of where a candidate begins and ends, and how it treats rare words, which are often names."""

import numpy as np

from core.models import lexicon
from core.models.hashing import HashTable
from core.models.ranker.features.columns import POS_NUMBERS
from core.models.ranker.features.group import Columns, FeatureGroup
from core.models.ranker.pool import Pool

_RARE = 8


def _columns(pool: Pool, table: HashTable) -> Columns:
    batch, entries = pool.batch, pool.batch.word_entries
    frequency, lone = entries[..., lexicon.FREQUENCY], batch.word_length == 1
    place = entries[..., lexicon.POS] == POS_NUMBERS["ns"]
    rare = lone | (frequency < _RARE) | (entries[..., lexicon.POS] == POS_NUMBERS["nr"])
    kept = pool.kept.astype(np.float32)
    kinds = np.dstack([place, rare, ~place & ~rare]).astype(np.float32)
    of_kind = kept @ kinds
    yield from np.log1p(of_kind).transpose(2, 0, 1)
    yield from np.log1p(kinds.sum(axis=1, keepdims=True) - of_kind).transpose(2, 0, 1)

    row_starts = batch.length * np.arange(batch.size)[:, None]
    for edge, at_boundary, words_outside in (
        (pool.first, batch.begins_word, batch.words_before),
        (pool.last, batch.ends_word, batch.words_after),
    ):
        measures = np.stack(
            [at_boundary, np.log1p(words_outside), place, lone, frequency / 10], dtype=np.float32
        )
        yield from measures.reshape(len(measures), -1).take(row_starts + edge, axis=1) * (pool.masks > 0)


GROUP = FeatureGroup("edges", _columns)
