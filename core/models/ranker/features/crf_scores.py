"""The CRF's log-probability of a candidate, and how it compares with the best one's."""

import numpy as np

from core.models.hashing import HashTable
from core.models.ranker.features.group import Columns, FeatureGroup
from core.models.ranker.pool import Pool

LOWEST_SCORE = -25.0


def _columns(pool: Pool, table: HashTable) -> Columns:
    scores = np.maximum(pool.shortlist.scores, LOWEST_SCORE)
    best = scores[:, 1:].max(axis=1, keepdims=True)
    yield scores
    yield np.exp(scores)
    yield np.clip(scores - best, -12, 12)
    yield np.clip(scores[:, :1] - best, -12, 12)
    yield np.exp(best)


GROUP = FeatureGroup("crf_scores", _columns)
