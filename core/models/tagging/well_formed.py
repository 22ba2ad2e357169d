"""Keeping candidates well formed: no cut into 0.9% or H1N1, no lone bracket and no stray punctuation."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.models.tagging.batch import Batch

_LETTER = "0-9A-Za-zÀ-ÖØ-öø-ɏΑ-ω"
# A number, a code or a Latin word, with the signs that belong to it: 0.9%, COVID-19, C++, 1,000.
_TOKEN = re.compile(f"[{_LETTER}]+(?:(?:[-./&'+_]|(?<=[0-9])[,:](?=[0-9]))[{_LETTER}]+)*[%‰+#°℃]*")
_LATIN_WORD = re.compile("[A-Z][a-z]{2,}|[a-z]{3,}")
# A number with a fraction, a sign or a unit. A whole number can be a name, as 985 is.
_QUANTITY = re.compile(r"[\d,]+(?:\.\d+|(?:\.\d+)?(?:[%‰°℃]|[mμuk]?(?:g|[lL]|m|[WVA]h?)|cm|IU))")
_CLOSING = dict(zip("([{<《〈【〔「『“‘", ")]}>》〉】〕」』”’", strict=True)) | {'"': '"'}
_BRACKETS = {*_CLOSING, *_CLOSING.values()}
# These set off an aside, which cannot open an abbreviation. The others enclose titles and quotations.
_ASIDES = "([{【〔"
# High enough to keep ill-formed taggings out of the n-best search.
_PENALTY = 30.0


class _Layout(NamedTuple):
    """Where a form has tokens, brackets and punctuation that limit how it may be cut."""

    # The start and end of each token, and whether its initial may stand for it.
    tokens: list[tuple[int, int, bool]]
    # Each pair of brackets, inner pairs first.
    pairs: list[tuple[int, int]]
    # Punctuation that may stand between two kept characters: 、 and ·.
    separators: list[int]
    # Spaces and unmatched brackets.
    never: list[int]


@lru_cache(maxsize=4096)
def _layout(text: str) -> _Layout:
    tokens = [(*each.span(), bool(_LATIN_WORD.fullmatch(each[0]))) for each in _TOKEN.finditer(text)]
    layout, opened = _Layout(tokens, [], [], []), list[int]()
    in_tokens = {at for start, end, _initial in tokens for at in range(start, end)}
    for at, character in enumerate(text):
        if at in in_tokens:
            continue
        if opened and _CLOSING[text[opened[-1]]] == character:
            layout.pairs.append((opened.pop(), at))
        elif character in _CLOSING:
            opened.append(at)
        elif character in _BRACKETS or character.isspace():
            layout.never.append(at)
        elif unicodedata.category(character).startswith(("P", "Sm", "Sk")):
            layout.separators.append(at)
    layout.never.extend(opened)
    return layout


def _rows_to_check(batch: Batch) -> list[int]:
    """Return the rows that have more than Chinese characters. Any tagging of the others is well formed."""
    return np.flatnonzero(((batch.characters < 0x3400) | (batch.characters > 0x9FFF)).any(axis=1)).tolist()


def ill_formed_penalties(batch: Batch) -> np.ndarray:
    """Return lattice steps that penalise cutting into a token or keeping a space or a lone bracket.

    Faults that two neighbouring tags cannot show are left to `repaired`.
    """
    steps = np.zeros((batch.size, batch.length, 2, 2))
    for row in _rows_to_check(batch):
        layout = _layout(batch.texts[row])
        for start, end, gives_initial in layout.tokens:
            steps[row, start + 1 : end, 0, 1] -= _PENALTY
            steps[row, start + 1 + gives_initial : end, 1, 0] -= _PENALTY
        steps[row, layout.never, :, 1] -= _PENALTY
    return steps


def repaired(batch: Batch, masks: np.ndarray) -> np.ndarray:
    """Return the nearest well-formed taggings, as (forms, slots). One may keep nothing, or everything."""
    masks = masks.copy()
    for row in _rows_to_check(batch):
        masks[row] = [repaired_mask(batch.texts[row], mask) for mask in masks[row].tolist()]
    return masks


def repaired_mask(text: str, mask: int) -> int:
    tokens, pairs, separators, never = _layout(text)
    for start, end, gives_initial in tokens:
        whole = (1 << end) - (1 << start)
        if mask & whole and not (gives_initial and mask & whole == 1 << start):
            mask |= whole
    if not (pairs or separators or never):
        return _unless_bare_quantity(text, mask)
    kept = {at for at in range(len(text)) if mask >> at & 1}.difference(never)
    content = kept.difference(separators, *pairs)
    for opening, closing in pairs:
        opens_aside = text[opening] in _ASIDES and not any(at < opening for at in content)
        if opens_aside or not ({opening, closing} <= kept and any(opening < at < closing for at in content)):
            kept -= {opening, closing}
    ends_text, begins_text = (content | {pair[side] for pair in pairs} for side in (1, 0))
    for before, at in pairwise([-1, *sorted(kept)]):
        following = min((each for each in kept if each > at and each not in separators), default=-1)
        if at in separators and not (before in ends_text and following in begins_text):
            kept.remove(at)
    return _unless_bare_quantity(text, sum(1 << at for at in kept))


def _unless_bare_quantity(text: str, mask: int) -> int:
    """Return the mask, or an empty one if it keeps only a quantity: 0.9% is no abbreviation."""
    return 0 if _QUANTITY.fullmatch("".join(each for at, each in enumerate(text) if mask >> at & 1)) else mask
