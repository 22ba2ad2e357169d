"""A candidate's length and pattern, how it treats each word, and what the word lists say of the form."""

import numpy as np

from core.models import lexicon
from core.models.hashing import HashTable
from core.models.ranker.features.columns import entry_columns, kept_and_overall
from core.models.ranker.features.group import Columns, FeatureGroup
from core.models.ranker.pool import Pool
from core.models.tagging.character_features import is_numeral


def _words_where(marked: np.ndarray) -> np.ndarray:
    return marked.sum(axis=0, dtype=np.uint8)


def _columns(pool: Pool, table: HashTable) -> Columns:
    batch, masks, lengths = pool.batch, pool.masks, pool.lengths
    yield masks == 0
    yield from (lengths == length for length in (1, 2, 3, 4))
    yield np.log1p(lengths)
    yield lengths / batch.length
    yield from (np.array(batch.length == length) for length in (3, 4))
    yield np.log(batch.length)
    yield np.log1p(batch.words_after[:, :1])
    yield batch.words_after[:, :1] == 0
    yield pool.runs
    yield pool.runs == 1
    yield pool.kept[..., 0]
    yield pool.kept[..., -1]

    patterns, widths = pool.word_patterns, batch.word_lengths.astype(np.uint8)[..., None]
    taken = np.bitwise_count(patterns)
    partial = (taken > 0) & (taken < widths)
    whole = (taken > 0) & (taken == widths)
    skipped = (taken == 0) & (widths > 0)
    yield _words_where(skipped)
    yield ~skipped.any(axis=0)
    yield _words_where(whole & (widths > 1))
    yield _words_where(whole & (widths == 1))
    yield _words_where(partial)
    yield ~partial.any(axis=0)
    yield _words_where(partial & (patterns == 1))
    yield _words_where(partial & (patterns & np.uint64(1) == 0))
    last_word = batch.words_after[:, 0], np.arange(batch.size)
    yield from (skipped[0], whole[0], skipped[last_word], whole[last_word])
    bigrams = pool.bigrams
    yield pool.over_bigrams(batch.characters.take(bigrams.first) == batch.characters.take(bigrams.second))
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
    yield from kept_and_overall(pool, measures)
    yield from entry_columns(batch.whole_entries, ("n", "nr", "ns", "nt", "nz", "i", "l", "nrt"))


GROUP = FeatureGroup("shape", _columns)
