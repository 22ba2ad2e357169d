"""The traits of a candidate that a house style may favour, such as two characters long, or 公司 left out.

Each has a prior variance, which says how readily a few labels move its weight. The variances were fitted so
that a few labels of a training list best predict its other terms.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.models import lexicon
from core.models.hashing import combine, keys_of
from core.models.ranker.pool import Pool

# How a candidate treats a word.
_SKIPPED, _WHOLE, _INITIAL, _OTHER = range(4)
_NULL_VARIANCE = 1.0
# The variances were fitted with the starter alone. Beside the other sources, this share of them does best.
_CAUTION = 0.5


class Traits(NamedTuple):
    keys: np.ndarray  # (forms, slots, traits); 0 where there is none
    deviations: np.ndarray  # (traits,): of the prior on each one's weight


def traits_of(pool: Pool) -> Traits:
    batch, treatments = pool.batch, _treatments(pool)
    is_null, ending = (pool.masks == 0)[..., None], batch.characters[:, -1:, None]
    # Each is a hash, where it is present, and its variance. NULL has traits of its own, lest it gain from
    # every label that leaves a word out.
    traits = [(is_null, True, _NULL_VARIANCE), (combine(is_null, ending), True, _NULL_VARIANCE / 4)]
    for values, variance, variance_by_ending in _shapes(pool, treatments):
        traits.append((values[..., None], ~is_null, variance))
        if variance_by_ending:
            traits.append((combine(values[..., None], ending), ~is_null, variance_by_ending))
    has_word = ~is_null & (batch.word_lengths > 0)[:, None]
    traits += [
        (combine(batch.by_word(words)[:, None], treatments), has_word, variance)
        for words, variance in _words(pool)
    ]
    keys = [
        keys_of(combine(hashes, number + 1)) * has for number, (hashes, has, _variance) in enumerate(traits)
    ]
    variances = np.repeat([variance for _hashes, _has, variance in traits], [each.shape[2] for each in keys])
    return Traits(np.dstack(keys), np.sqrt(_CAUTION * variances))


def _treatments(pool: Pool) -> np.ndarray:
    """Return how each candidate treats each word, as (forms, slots, words)."""
    patterns = pool.word_patterns
    whole = np.bitwise_count(patterns) == pool.batch.word_lengths[:, None]
    return np.select([patterns == 0, whole, patterns == 1], [_SKIPPED, _WHOLE, _INITIAL], _OTHER)


def _shapes(pool: Pool, treatments: np.ndarray) -> Iterator[tuple[np.ndarray, float, float]]:
    """Yield traits of the whole candidate, with their variance in all terms and in terms that end alike.

    The second lets a mixed list keep its kinds of term apart.
    """
    batch, masks, lengths = pool.batch, pool.masks, pool.lengths
    runs = np.bitwise_count(masks & ~(masks << np.uint64(1)))
    first = np.arange(batch.size)[:, None], pool.sources[..., 0]
    last = first[0], np.take_along_axis(pool.sources, np.maximum(lengths - 1, 0)[..., None], axis=2)[..., 0]
    yield masks, 1.0, 0
    yield masks & (masks + np.uint64(1)) == 0, 1.1, 0  # It is the term's beginning.
    yield np.minimum(lengths, 8), 0.2, 0
    yield lengths * 3 // batch.length, 0.2, 0
    yield lengths > 2, 0.8, 0.7
    yield lengths > 3, 1.1, 1.1
    yield from (
        (lengths > limit, variance, 0) for limit, variance in ((4, 1.3), (5, 0.6), (6, 1.1), (8, 0.25))
    )
    yield np.minimum(runs, 3), 0.3, 0
    yield combine(runs == 1, pool.kept[..., 0], pool.kept[..., -1]), 0.5, 0.2
    yield pool.kept[..., -1], 0.8, 0
    yield np.minimum((treatments >= _INITIAL).sum(axis=2), 3), 0.9, 0.2
    yield combine(batch.begins_word[first], batch.ends_word[last]), 0.2, 0.5
    yield lexicon.is_listed(lexicon.look_up(pool.shortlist.hashes)), 0.5, 0
    yield batch.characters[first], 2.0, 0
    yield batch.pos[first], 0.3, 0
    yield np.minimum(batch.words_before, 3)[first], 0.4, 0.4
    yield batch.of_previous_word(batch.word)[first], 1.0, 0
    yield pool.ending(2), 0.4, 0.4
    yield batch.pos[last], 0.4, 0
    yield batch.of_next_word(batch.word)[last], 0.3, 0


def _words(pool: Pool) -> Iterator[tuple[np.ndarray, float]]:
    """Yield ways to describe a word, whose treatment is then a trait, with their variances."""
    batch = pool.batch
    place = 2 * (batch.words_before > 0) + (batch.words_after > 0)
    yield batch.word, 0.6
    yield batch.of_previous_word(batch.word), 0.5
    yield batch.of_next_word(batch.word), 0.4
    yield combine(batch.word_entries[..., lexicon.FREQUENCY] // 8, place), 0.35
