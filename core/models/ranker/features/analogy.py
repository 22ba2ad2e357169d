"""How often the form's words, substrings and shape were shortened in the candidate's way."""

import numpy as np

from core.models.hashing import HashTable
from core.models.ranker import precedents
from core.models.ranker.features.columns import across
from core.models.ranker.features.group import Columns, FeatureGroup
from core.models.ranker.pool import Pool


def _columns(pool: Pool, table: HashTable) -> Columns:
    abbreviation = pool.masks > 0
    for query in (*precedents.word_queries(pool), *precedents.span_queries(pool)):
        alike, abbreviated, null = precedents.tally(table, query)
        yield across(np.log((alike + 0.25) / (abbreviated[:, None] + 1)), abbreviated > 0) * abbreviation
        yield across(alike, 1 / (abbreviated + 1)) * abbreviation
        yield across(alike == 0, np.log1p(abbreviated)) * abbreviation
        contexts = np.maximum(across(query.present), 1)
        yield (across(abbreviated / (abbreviated + null + 1)) / contexts)[:, None]
        yield (across(null / (abbreviated + null + 1)) / contexts)[:, None]
    alike, abbreviated, null = precedents.tally(table, precedents.form_query(pool))
    met = abbreviated[:, None]
    yield from (np.log((alike + 0.2) / (met + 2) * 10) * abbreviation[..., None]).transpose(2, 0, 1)
    yield from np.log((null + 0.5) / (abbreviated + 1.5)).T[..., None]


GROUP = FeatureGroup("analogy", _columns)
