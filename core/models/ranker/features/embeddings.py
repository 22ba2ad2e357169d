"""Features from character vectors: how word-like a candidate is, and what kinds of character it keeps."""

import numpy as np

from core.models import lexicon
from core.models.hashing import HashTable
from core.models.ranker.features.columns import kept_and_overall
from core.models.ranker.features.group import Columns, FeatureGroup
from core.models.ranker.pool import Pool

_MAIN_DIMENSIONS = 16


def _columns(pool: Pool, table: HashTable) -> Columns:
    vectors = lexicon.vectors_of(pool.batch.characters)
    context_vectors = vectors[..., lexicon.CONTEXT]
    fits = vectors[..., lexicon.BEGINNING] @ vectors[..., lexicon.ENDING].swapaxes(1, 2)
    similarities = context_vectors @ context_vectors.swapaxes(1, 2)
    _candidate, first, second, _hashes, is_join = pool.bigrams
    both, joins = first * pool.batch.length + second % pool.batch.length, np.maximum(pool.runs, 2) - 1
    # The factors bring each feature's standard deviation near to one.
    for by_bigram in (
        10 * fits.take(both),
        similarities.take(both),
        6 * vectors[..., lexicon.WORDS_BEGUN].take(first),
        6 * vectors[..., lexicon.WORDS_ENDED].take(second),
    ):
        yield pool.over_bigrams(by_bigram * is_join) / joins
    kinds = 3 * np.dstack([context_vectors[..., :_MAIN_DIMENSIONS], vectors[..., lexicon.WORD_CLASSES]])
    yield from kept_and_overall(pool, kinds)


GROUP = FeatureGroup("embeddings", _columns)
