"""Whether parts of a candidate are in the word lists: 书协 in 中国石油书协."""

import numpy as np

from core.i18n import _
from core.models import lexicon
from core.models.hashing import HashTable
from core.models.ranker.features.columns import POS_NUMBERS, across
from core.models.ranker.features.group import Columns, Explained, FeatureGroup, Finding
from core.models.ranker.pool import Pool


def _columns(pool: Pool, table: HashTable) -> Columns:
    pairs = lexicon.look_up(pool.pairs)
    inner = pool.has_pair & (pool.lengths > 2)[..., None]
    listed = lexicon.is_listed(pairs) & inner
    yield across(listed & pool.is_join)
    yield across(listed & ~pool.is_join)
    yield across(~listed & inner & pool.is_join)
    yield across(pairs[..., lexicon.FREQUENCY] * (inner & pool.is_join))
    yield across((pairs[..., lexicon.POS] == POS_NUMBERS["j"]) & inner)
    for hashes in (pool.beginning(2), pool.ending(2), pool.beginning(3), pool.ending(3)):
        entries = lexicon.look_up(hashes)
        yield entries[..., lexicon.FREQUENCY]
        yield entries[..., lexicon.HEADWORD] > 0
        yield entries[..., lexicon.POS] == POS_NUMBERS["j"]
    yield lexicon.look_up(pool.beginning(2))[..., lexicon.AS_PREFIX]
    yield lexicon.look_up(pool.ending(2))[..., lexicon.AS_SUFFIX]


def _explain(explained: Explained) -> Finding | None:
    pool, slot, abbreviation, *_tables = explained
    coined = lexicon.is_listed(lexicon.look_up(pool.pairs[0, slot])) & pool.is_join[0, slot]
    if abbreviation is None or len(abbreviation) <= 2 or not coined.any():
        return None
    start = int(np.argmax(coined))
    text = _("Its part “{part}” is a word in the dictionary.")
    return Finding(text.format(part=abbreviation[start : start + 2]))


GROUP = FeatureGroup("parts", _columns, _explain)
