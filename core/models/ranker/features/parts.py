"""Whether parts of a candidate are in the word lists: 书协 in 中国石油书协."""

import numpy as np

from core.i18n import _
from core.models import lexicon
from core.models.hashing import HashTable
from core.models.ranker.features.columns import POS_NUMBERS
from core.models.ranker.features.group import Columns, Explained, FeatureGroup, Finding
from core.models.ranker.pool import Pool


def _columns(pool: Pool, table: HashTable) -> Columns:
    bigrams = pool.bigrams
    pairs, inner = lexicon.look_up(bigrams.hashes), pool.lengths > 2
    listed = lexicon.is_listed(pairs)
    for values in (
        listed & bigrams.is_join,
        listed & ~bigrams.is_join,
        ~listed & bigrams.is_join,
        pairs[:, lexicon.FREQUENCY] * bigrams.is_join,
        pairs[:, lexicon.POS] == POS_NUMBERS["j"],
    ):
        yield pool.over_bigrams(values) * inner
    parts = lexicon.look_up(np.stack([pool.beginning(2), pool.ending(2), pool.beginning(3), pool.ending(3)]))
    for entries in parts:
        yield entries[..., lexicon.FREQUENCY]
        yield entries[..., lexicon.HEADWORD] > 0
        yield entries[..., lexicon.POS] == POS_NUMBERS["j"]
    yield parts[0, ..., lexicon.AS_PREFIX]
    yield parts[1, ..., lexicon.AS_SUFFIX]


def _explain(explained: Explained) -> Finding | None:
    pool, slot, abbreviation, *_tables = explained
    bigrams = pool.bigrams
    coined = (lexicon.is_listed(lexicon.look_up(bigrams.hashes)) & bigrams.is_join)[bigrams.candidate == slot]
    if abbreviation is None or len(abbreviation) <= 2 or not coined.any():
        return None
    start = int(np.argmax(coined))
    text = _("Its part “{part}” is a word in the dictionary.")
    return Finding(text.format(part=abbreviation[start : start + 2]))


GROUP = FeatureGroup("parts", _columns, _explain)
