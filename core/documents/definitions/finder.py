"""The pairs that a text defines. A linear ranker picks each full form among the stretches before its cue."""

import json
import math
from collections.abc import Mapping
from functools import cache
from itertools import islice
from typing import NamedTuple

import resources
from core.documents.definitions.cues import Cue, Span, Style, find_cues, find_spelled_out, is_subsequence
from core.documents.definitions.features import option_features
from core.documents.definitions.spans import Context
from core.documents.document import search_key, sentence_span
from core.errors import UserError
from core.terms import checked_text

WEIGHTS_PATH = resources.FOLDER / "documents" / "definition_weights.json"
MAX_CUES = 5000
# A pair that is filed under cover terms is easily overlooked, so that takes more than even odds.
_COVER_THRESHOLD = 0.8
# These wordings leave little doubt about either boundary, so no ranker weighs them.
_SPELLED_OUT_CONFIDENCE = {True: 0.9, False: 0.6}

Weights = Mapping[str, float]


class Definition(NamedTuple):
    """A cover term names a list or a clause; its `full_form` is only the likeliest stretch of that."""

    full_form: str
    abbreviation: str
    sentence: str
    # Where the full form begins, in the sentence and in the document.
    offset: int
    position: int
    confidence: float
    is_cover: bool = False


@cache
def bundled_weights() -> Weights:
    return json.loads(WEIGHTS_PATH.read_bytes())


def find_definitions(text: str, weights: Weights | None = None) -> list[Definition]:
    """In the text's order, each pair once."""
    weights = bundled_weights() if weights is None else weights
    key = search_key(text)
    found = [_weigh(text, key, cue, weights) for cue in islice(find_cues(key), MAX_CUES)]
    for full, short in islice(find_spelled_out(key), MAX_CUES):
        is_regular = is_subsequence(key[slice(*short)], key[slice(*full)])
        found.append(_definition(text, full, short, _SPELLED_OUT_CONFIDENCE[is_regular]))
    surest_last = sorted(filter(None, reversed(found)), key=lambda each: each.confidence)
    return sorted({each[:2]: each for each in surest_last}.values(), key=lambda each: each.position)


def _weigh(text: str, key: str, cue: Cue, weights: Weights) -> Definition | None:
    context = Context(key, cue)
    if not context.candidates:
        return None
    scores = [sum(weights.get(name, 0.0) for name in option) for option in option_features(context)]
    highest = max(scores)
    *odds, cover_odds = (math.exp(score - highest) for score in scores)
    total = sum(odds) + cover_odds
    best = context.candidates[odds.index(max(odds))]
    is_cover = cover_odds / total > _COVER_THRESHOLD and cue.style != Style.ACRONYM
    return _definition(text, best[:2], cue.short, (cover_odds if is_cover else max(odds)) / total, is_cover)


def _definition(
    text: str, full: Span, short: Span, confidence: float, is_cover: bool = False
) -> Definition | None:
    full_form, abbreviation = text[slice(*full)], text[slice(*short)]
    try:
        if checked_text(full_form) != full_form or checked_text(abbreviation) == full_form:
            return None
    except UserError:
        return None
    left, right = sentence_span(text, min(full[0], short[0]), max(full[1], short[1]))
    return Definition(
        full_form, abbreviation, text[left:right], full[0] - left, full[0], round(confidence, 4), is_cover
    )
