"""Whether a candidate, or part of it, occurs among the abbreviations of the training labels."""

import numpy as np

from core.i18n import _
from core.models.hashing import HashTable
from core.models.ranker import precedents
from core.models.ranker.features.group import Columns, Explained, FeatureGroup, Finding
from core.models.ranker.pool import Pool


def _columns(pool: Pool, table: HashTable) -> Columns:
    hashes = pool.shortlist.hashes, pool.beginning(2), pool.ending(2), pool.beginning(3), pool.ending(3)
    known, *parts = np.log1p(precedents.times(table, precedents.answer_keys(np.stack(hashes))))
    yield known
    yield known > 0
    yield (known * np.exp(pool.shortlist.scores)).sum(axis=1, keepdims=True)
    yield from parts
    pairs = np.log1p(precedents.times(table, precedents.pair_keys(pool)))
    for among in (pool.bigrams.is_join, ~pool.bigrams.is_join):
        yield pool.over_bigrams(pairs * among)
        yield pool.over_bigrams((pairs == 0) & among)


def _explain(explained: Explained) -> Finding | None:
    keys = precedents.answer_keys(explained.pool.shortlist.hashes[:, explained.slot])
    for tables, text in (
        (explained.own_tables, _("“{abbreviation}” is already an abbreviation among the training labels.")),
        (explained.starter_tables, _("“{abbreviation}” is an abbreviation among the starter's examples.")),
    ):
        if explained.abbreviation and any(precedents.times(table, keys)[0] for table in tables):
            return Finding(text.format(abbreviation=explained.abbreviation))
    return None


GROUP = FeatureGroup("usage", _columns, _explain)
