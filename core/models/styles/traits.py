"""The traits of a candidate that a house style may favour, such as two characters long, or 公司 left out."""

from typing import NamedTuple

import numpy as np

from core.models import lexicon
from core.models.hashing import combine, keys_of
from core.models.ranker.features.columns import POS_NUMBERS
from core.models.ranker.pool import Pool

# How a candidate treats a word.
_SKIPPED, _WHOLE, _INITIAL, _OTHER = range(4)
# Prior variances of the weights: of a shape in all forms, in forms of one style and in forms with one last
# character; of the treatment of one word, and of a kind of word.
VARIANCES = (0.15, 0.25, 0.2, 0.7, 0.15)


class Traits(NamedTuple):
    keys: np.ndarray  # (forms, slots, traits); 0 where there is none
    variances: np.ndarray  # (traits,)


def traits_of(pool: Pool, styles: np.ndarray) -> Traits:
    """`styles` is (forms,): the style that the gate finds likeliest for each."""
    batch, treatments = pool.batch, _treatments(pool)
    is_null = (pool.masks == 0)[..., None]
    shapes = np.dstack([combine(each, number) for number, each in enumerate(_shapes(pool, treatments))])
    # NULL has one trait, lest it gain from every label that leaves a word out.
    has_shape = ~is_null | (np.arange(shapes.shape[2]) == 0)
    has_word = ~is_null & (batch.word_lengths > 0)[:, None]
    place = 2 * (batch.words_before > 0) + (batch.words_after > 0)
    kinds = batch.by_word(combine(batch.pos, place))
    groups = [
        (shapes, has_shape),
        (combine(shapes, styles[:, None, None]), has_shape),
        (combine(shapes, batch.characters[:, -1:, None]), has_shape),
        (combine(batch.by_word(batch.word)[:, None], treatments), has_word),
        (combine(kinds[:, None], treatments), has_word),
    ]
    return Traits(
        np.dstack([keys_of(combine(hashes, group)) * has for group, (hashes, has) in enumerate(groups)]),
        np.repeat(VARIANCES, [hashes.shape[2] for hashes, _has in groups]),
    )


def _treatments(pool: Pool) -> np.ndarray:
    """(forms, slots, words)."""
    patterns = pool.word_patterns
    whole = np.bitwise_count(patterns) == pool.batch.word_lengths[:, None]
    return np.select([patterns == 0, whole, patterns == 1], [_SKIPPED, _WHOLE, _INITIAL], _OTHER)


def _shapes(pool: Pool, treatments: np.ndarray) -> list[np.ndarray]:
    batch, masks, lengths = pool.batch, pool.masks, pool.lengths
    runs = np.bitwise_count(masks & ~(masks << np.uint64(1)))
    first = treatments[..., 0]
    last = np.take_along_axis(treatments, batch.words_after[:, :1, None], axis=2)[..., 0]
    is_place = batch.word_entries[:, :1, lexicon.POS] == POS_NUMBERS["ns"]
    return [
        masks == 0,
        masks,
        np.minimum(lengths, 8),
        lengths > 2,
        lengths > 4,
        lengths * 3 // batch.length,
        np.minimum(runs, 3),
        treatments.max(axis=2) >= _INITIAL,
        combine(runs == 1, pool.kept[..., 0], pool.kept[..., -1]),
        masks & np.uint64(3),
        combine(first, is_place),
        last,
        combine(first, last),
        np.minimum((treatments > 0).sum(axis=2), 4),
    ]
