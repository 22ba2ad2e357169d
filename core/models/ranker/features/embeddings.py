"""Features from character vectors: how word-like a candidate is, and what kinds of character it keeps."""

import numpy as np

from core.models import lexicon
from core.models.hashing import HashTable
from core.models.ranker.features.columns import across, kept_and_overall
from core.models.ranker.features.group import Columns, FeatureGroup
from core.models.ranker.pool import Pool

_MAIN_DIMENSIONS = 16


def _columns(pool: Pool, table: HashTable) -> Columns:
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
    # The factors bring each feature's standard deviation near to one.
    for by_pair in (
        10 * fits[forms, firsts, seconds],
        similarities[forms, firsts, seconds],
        6 * vectors[forms, firsts, lexicon.WORDS_BEGUN],
        6 * vectors[forms, seconds, lexicon.WORDS_ENDED],
    ):
        yield across(by_pair * pool.is_join) / joins
    kinds = 3 * np.dstack([context_vectors[..., :_MAIN_DIMENSIONS], vectors[..., lexicon.WORD_CLASSES]])
    yield from kept_and_overall(pool, kinds)


GROUP = FeatureGroup("embeddings", _columns)
