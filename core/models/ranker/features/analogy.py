"""How often the form's words, substrings and shape were shortened in the candidate's way."""

import numpy as np

from core.models.hashing import HashTable
from core.models.ranker import precedents
from core.models.ranker.features.group import Columns, FeatureGroup
from core.models.ranker.pool import Pool


def _columns(pool: Pool, table: HashTable) -> Columns:
    abbreviation = pool.masks > 0

    def over_contexts(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return np.einsum("cfs,cf->fs", values, weights, dtype=np.float32) * abbreviation

    for query in (*precedents.word_queries(pool), *precedents.span_queries(pool)):
        alike, abbreviated, null = precedents.tally(table, query)
        yield over_contexts(np.log((alike + 0.25) / (abbreviated[..., None] + 1)), abbreviated > 0)
        yield over_contexts(alike, 1 / (abbreviated + 1))
        yield over_contexts(alike == 0, np.log1p(abbreviated))
        shares = np.stack([abbreviated, null]) / (abbreviated + null + 1)
        yield from (shares.sum(axis=1) / np.maximum(query.present.sum(axis=0), 1))[..., None]
    alike, abbreviated, null = precedents.tally(table, precedents.form_query(pool))
    yield from np.log((alike + 0.2) / (abbreviated[..., None] + 2) * 10) * abbreviation
    yield from np.log((null + 0.5) / (abbreviated + 1.5))[..., None]


GROUP = FeatureGroup("analogy", _columns)
