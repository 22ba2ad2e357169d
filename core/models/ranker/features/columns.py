"""Helpers that several feature groups use to make their columns."""

import numpy as np

from core.models import lexicon
from core.models.ranker.features.group import Columns
from core.models.ranker.pool import Pool

POS_NUMBERS = {name: number for number, name in enumerate(lexicon.PARTS_OF_SPEECH)}


def entry_columns(entries: np.ndarray, parts_of_speech: tuple[str, ...]) -> Columns:
    yield entries[..., lexicon.POS] > 0
    yield entries[..., lexicon.FREQUENCY]
    yield entries[..., lexicon.HEADWORD] == lexicon.COMMON_HEADWORD
    yield entries[..., lexicon.HEADWORD] == lexicon.PROPER_HEADWORD
    yield from (entries[..., lexicon.POS] == POS_NUMBERS[name] for name in parts_of_speech)


def kept_and_overall(pool: Pool, measures: np.ndarray) -> Columns:
    """Yield the means of `measures` (forms, characters, k) over each candidate and over the whole form."""
    means = (pool.kept.astype(np.float32) @ measures) / np.maximum(pool.lengths, 1)[..., None]
    yield from means.transpose(2, 0, 1)
    yield from measures.mean(axis=1).T[..., None]
