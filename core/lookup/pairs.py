"""Describing how each shortlisted full form would have been shortened to a short form."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.lookup.index import Index, spelling

# Characters beyond the Basic Multilingual Plane share its last row.
TABLE_SIZE = 0x10000


class Habits(NamedTuple):
    """How often each character is kept, and how rare it is in full forms, by code point."""

    kept: np.ndarray
    surprise: np.ndarray


class Pairs(NamedTuple):
    """Pairs of a short form and a shortlisted full form, as indices, with each pair's features."""

    shorts: np.ndarray
    forms: np.ndarray
    features: np.ndarray


def align(short: str, full: str) -> list[int]:
    """Return where each character of `short` is in `full`, or -1. Long runs, in order, are preferred."""
    # Working backwards shows how late each character may stand and still leave room for the rest.
    limits, limit = [], len(full)
    for character in reversed(short):
        found = full.rfind(character, 0, limit)
        limits.append(found + 1 if found >= 0 else len(full))
        limit = found if found >= 0 else limit
    limits.reverse()
    places: list[int] = []
    cursor = 0
    while (start := len(places)) < len(short):
        at, end = full.find(short[start], cursor), start + 1
        if at < 0:
            at = full.rfind(short[start])
            places.append(-1 if at in places else at)
            cursor = at + 1 if places[-1] >= 0 else cursor
            continue
        while end < len(short) and (run := full.find(short[start : end + 1], at, limits[end])) >= 0:
            at, end = run, end + 1
        cursor = at + end - start
        places += range(at, cursor)
    return places


def describe(index: Index, short_forms: Sequence[str], habits: Habits) -> Pairs:
    texts = [spelling(each) for each in short_forms]
    listed, held, rivals = zip(*map(index.shortlist, texts), strict=True)
    shorts, forms = np.repeat(np.arange(len(texts)), [len(each) for each in listed]), np.concatenate(listed)
    if not len(forms):
        return Pairs(shorts, forms, np.zeros((0, 0)))
    paired = [texts[each] for each in shorts.tolist()]
    aligned = zip(paired, (index.texts[each] for each in forms.tolist()), strict=True)
    places = np.array([place for short, full in aligned for place in align(short, full)])
    lengths = np.array([len(each) for each in paired])
    shares = np.concatenate(held)
    columns = [
        shares,
        shares - np.array([each.max(initial=0) for each in held])[shorts],
        np.log(np.array(rivals)[shorts]),
        np.full(len(forms), np.log(index.size)),
        np.log(lengths),
        np.log(index.lengths[forms]),
        lengths >= index.lengths[forms],
        *_of_short_forms("".join(paired), lengths, places, habits),
        *_of_full_forms(index, forms, lengths, places, habits),
    ]
    return Pairs(shorts, forms, np.stack(columns, axis=1).astype(np.float32))


def _is_digit(codes: np.ndarray) -> np.ndarray:
    return (codes >= ord("0")) & (codes <= ord("9"))


def _of_short_forms(text: str, lengths: np.ndarray, places: np.ndarray, habits: Habits) -> list[np.ndarray]:
    """Describe which of the short form's characters were found, and in what order."""
    codes = np.minimum(np.fromiter(map(ord, text), int), TABLE_SIZE - 1)
    starts = np.cumsum(lengths) - lengths
    missing, is_latin = places < 0, (codes < 128) & ~_is_digit(codes)
    step = np.diff(places, prepend=0)
    follows = ~missing & ~np.roll(missing, 1)
    follows[starts] = False

    def total(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values.astype(float), starts)

    foreign = total(missing & ~is_latin)
    return [
        foreign > 0,
        foreign / lengths,
        np.log1p(total(missing & is_latin)),
        total(missing & _is_digit(codes)) > 0,
        np.log1p(total(missing * habits.surprise[codes])),
        np.log1p(total(~missing * habits.surprise[codes])),
        np.log1p(total(follows & (step < 0))),
        np.log1p(total(follows & (step > 1))),
        np.log1p(total(follows & (step == 1))),
        np.log1p(total(follows * np.maximum(step - 1, 0))),
        missing[starts],
        places[starts] == 0,
        np.log1p(np.maximum(places[starts], 0)),
    ]


def _of_full_forms(
    index: Index, forms: np.ndarray, short_lengths: np.ndarray, places: np.ndarray, habits: Habits
) -> list[np.ndarray]:
    """Describe what the full form keeps and loses, by character and by word."""
    lengths = index.lengths[forms]
    starts = np.cumsum(lengths) - lengths
    at = np.arange(lengths.sum()) + np.repeat(index.starts[forms] - starts, lengths)
    kept = np.zeros(len(at), bool)
    kept[(places + np.repeat(starts, short_lengths))[places >= 0]] = True
    codes, rarity = np.minimum(index.characters[at], TABLE_SIZE - 1), index.rarity[at]
    begins, usual = index.word_beginnings(forms)[at], habits.kept[codes]
    word = np.cumsum(begins) - 1
    kept_of_word, word_length = np.bincount(word, kept)[word], np.bincount(word)[word]
    in_lost_word = kept_of_word == 0
    kept_before = np.cumsum(kept) - np.repeat((np.cumsum(kept) - kept)[starts], lengths)

    def total(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values.astype(float), starts)

    is_before, is_after = kept_before == 0, ~kept & (kept_before == np.repeat(total(kept), lengths))
    is_digit = _is_digit(codes)
    sums = [
        kept * rarity,
        ~kept * rarity,
        ~kept * rarity * usual,
        kept * -np.log(usual),
        ~kept * -np.log1p(-usual),
        ~kept & (index.sharers[at] == 1),
        in_lost_word & begins,
        in_lost_word * rarity * usual,
        is_before * rarity,
        is_after * rarity,
        in_lost_word * ~is_before * ~is_after * rarity,
        kept & begins,
        begins & ~kept & ~in_lost_word,
        begins & (kept_of_word == word_length),
        ~kept & ~in_lost_word,
        ~kept & is_digit,
        # 50 is not short for 500.
        ~kept & is_digit & (np.roll(kept & is_digit, 1) | np.roll(kept & is_digit, -1)),
    ]
    return [
        *(np.log1p(total(each)) for each in sums),
        total(kept * rarity) / total(rarity),
        kept[starts + lengths - 1],
    ]
