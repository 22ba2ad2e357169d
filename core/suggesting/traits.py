"""The traits of a candidate that a house style may favour, such as two characters long, or 公司 left out.

Each has a prior variance, which says how readily a few labels move its weight. The variances were fitted so
that a few labels of a training list best predict its other terms.

A term's many candidates differ in a few choices, such as a length or a first character. So a trait is
described once for each option of such a choice, and a candidate has the traits of the options that it takes.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from core.models import lexicon
from core.models.hashing import HashTable, combine, keys_of
from core.models.ranker.pool import Pool

# How a candidate treats a word.
_SKIPPED, _WHOLE, _INITIAL, _OTHER = _TREATMENTS = range(4)
_NO_OPTION = -1
# The variances were fitted with the starter alone. Beside the other sources, this share of them does best.
_CAUTION = 0.5


class Traits(NamedTuple):
    keys: np.ndarray  # (forms, slots, traits); 0 where there is none
    deviations: np.ndarray  # (traits,): of the prior on each one's weight


class _Trait(NamedTuple):
    values: np.ndarray  # (forms, options), or (options,) if they are the same for every form
    variance: float
    # The variance of a copy for each last character of a term. It lets a mixed list keep its kinds apart.
    by_ending: float = 0


class _Options(NamedTuple):
    """The traits of one choice's options, and the options that each candidate takes."""

    keys: np.ndarray  # (traits, all the forms' options end to end)
    variances: list[float]
    taken: np.ndarray  # (options taken at once, forms, slots)


def traits_of(pool: Pool) -> Traits:
    keys, variances = [], list[float]()
    for each in _all_options(pool):
        keys.append(each.keys.T[each.taken.transpose(1, 2, 0)].reshape(*pool.masks.shape, -1))
        variances += each.variances * len(each.taken)
    return Traits(np.dstack(keys), np.sqrt(_CAUTION * np.array(variances)))


def style_scores(pool: Pool, style: HashTable, fits: np.ndarray) -> np.ndarray:
    """Return the total weight of each candidate's traits, as (forms, slots)."""
    scores = np.zeros(pool.masks.shape)
    for keys, _variances, taken in _all_options(pool):
        by_option = style.column(keys, fits.repeat(keys.shape[1] // len(fits))).sum(axis=0)
        scores += by_option.take(taken).sum(axis=0)
    return scores


def _all_options(pool: Pool) -> Iterator[_Options]:
    size, ending, numbers = pool.batch.size, pool.batch.characters[:, -1:], count(1)
    for taken, traits in _choices(pool):
        traits += [_Trait(combine(each.values, ending), each.by_ending) for each in traits if each.by_ending]
        # Each form's options begin with an empty one, which stands for no option.
        hashes = np.zeros((len(traits), size, 1 + traits[0].values.shape[-1]), np.uint64)
        for row, trait in zip(hashes, traits, strict=True):
            row[:, 1:] = combine(trait.values, next(numbers))
        firsts = 1 + hashes.shape[2] * np.arange(size)[:, None]
        keys = keys_of(hashes).reshape(len(traits), -1)
        yield _Options(
            keys, [each.variance for each in traits], taken.reshape(-1, *pool.masks.shape) + firsts
        )


def _choices(pool: Pool) -> Iterator[tuple[np.ndarray, list[_Trait]]]:
    """Yield each choice: the options that the candidates take, and the options' traits."""
    batch, masks, is_null = pool.batch, pool.masks, pool.masks == 0
    rows, treatments = np.arange(batch.size)[:, None], _treatments(pool)

    def unless_null(taken: np.ndarray) -> np.ndarray:
        # NULL has traits of its own, lest it gain from every label that leaves a word out.
        return np.where(is_null, _NO_OPTION, taken)

    yield is_null, [_Trait(np.arange(2), 1.0, 0.25)]

    length = np.arange(batch.length + 1)
    limits = (2, 0.8, 0.7), (3, 1.1, 1.1), (4, 1.3, 0), (5, 0.6, 0), (6, 1.1, 0), (8, 0.25, 0)
    traits = [_Trait(length > limit, variance, by_ending) for limit, variance, by_ending in limits]
    traits += [_Trait(np.minimum(length, 8), 0.2), _Trait(length * 3 // batch.length, 0.2)]
    yield unless_null(pool.lengths), traits

    # How many runs of characters it keeps, and whether it keeps the first character and the last.
    shape = (4, 2, 2)
    runs, keeps_first, keeps_last = np.indices(shape).reshape(len(shape), -1)
    traits = [
        _Trait((runs == 1) & keeps_first, 1.1),
        _Trait(runs, 0.3),
        _Trait(combine(runs == 1, keeps_first, keeps_last), 0.5, 0.2),
        _Trait(keeps_last, 0.8),
    ]
    outline = np.minimum(pool.runs, 3), pool.kept[..., 0], pool.kept[..., -1]
    yield unless_null(np.ravel_multi_index(outline, shape)), traits

    cut_words = np.minimum((treatments >= _INITIAL).sum(axis=0), 3)
    yield unless_null(cut_words), [_Trait(np.arange(4), 0.9, 0.2)]
    at_boundaries = 2 * batch.begins_word[rows, pool.first] + batch.ends_word[rows, pool.last]
    yield unless_null(at_boundaries), [_Trait(np.arange(4), 0.2, 0.5)]

    traits = [
        _Trait(batch.characters, 2.0),
        _Trait(batch.pos, 0.3),
        _Trait(np.minimum(batch.words_before, 3), 0.4, 0.4),
        _Trait(batch.of_previous_word(batch.word), 1.0),
    ]
    yield unless_null(pool.first), traits
    yield unless_null(pool.last), [_Trait(batch.pos, 0.4), _Trait(batch.of_next_word(batch.word), 0.3)]

    is_listed = lexicon.is_listed(lexicon.look_up(pool.shortlist.hashes))
    traits = [_Trait(masks, 1.0), _Trait(is_listed, 0.5), _Trait(pool.ending(2), 0.4, 0.4)]
    yield unless_null(np.arange(masks.shape[1])), traits

    # A candidate takes one treatment of each word.
    traits = [
        _Trait(
            combine(batch.by_word(words).T[..., None], np.array(_TREATMENTS)).reshape(batch.size, -1),
            variance,
        )
        for words, variance in _words(pool)
    ]
    taken = len(_TREATMENTS) * np.arange(len(treatments))[:, None, None] + treatments
    yield unless_null(np.where(batch.word_lengths[..., None] > 0, taken, _NO_OPTION)), traits


def _treatments(pool: Pool) -> np.ndarray:
    """Return how each candidate treats each word, as (words, forms, slots)."""
    patterns = pool.word_patterns
    whole = np.bitwise_count(patterns) == pool.batch.word_lengths[..., None]
    return np.select([patterns == 0, whole, patterns == 1], [_SKIPPED, _WHOLE, _INITIAL], _OTHER)


def _words(pool: Pool) -> Iterator[tuple[np.ndarray, float]]:
    """Yield ways to describe a word, whose treatment is then a trait, with their variances."""
    batch = pool.batch
    place = 2 * (batch.words_before > 0) + (batch.words_after > 0)
    yield batch.word, 0.6
    yield batch.of_previous_word(batch.word), 0.5
    yield batch.of_next_word(batch.word), 0.4
    yield combine(batch.word_entries[..., lexicon.FREQUENCY] // 8, place), 0.35
