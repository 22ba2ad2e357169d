"""The pairs that a text defines. A linear ranker picks each full form among the stretches before its cue."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import groupby, islice, repeat
from typing import NamedTuple

import resources
from core.documents.definitions.cues import Cue, Span, Style, cue_key, find_cues
from core.documents.definitions.features import option_features
from core.documents.definitions.local_names import is_local
from core.documents.definitions.spans import Context
from core.documents.definitions.spelled_out import find_spelled_out
from core.documents.definitions.tables import find_entries
from core.documents.document import Document, sentence_span
from core.errors import UserError
from core.i18n import _
from core.tags import is_subsequence
from core.terms import checked_text

WEIGHTS_PATH = resources.FOLDER / "documents" / "definition_weights.json"
# For each of the three kinds: cues, table entries, and definitions that are spelled out.
MAX_CUES = 5000
# A pair that is filed under cover terms is easily overlooked, so that takes more than even odds.
_COVER_THRESHOLD = 0.8
# These leave little doubt about either boundary, so no ranker weighs them. The key is whether it is regular.
_SPELLED_OUT_CONFIDENCE = {True: 0.9, False: 0.6}
_EVEN_ODDS = 0.5
_TABLE_CONFIDENCE = {True: 0.95, False: 0.8}
_EARLIER_TITLE = re.compile("》(?:[、和及与]|以及)?《$")

Weights = Mapping[str, float]


class Definition(NamedTuple):
    """A short form and what it stands for.

    A cover term names a list or a clause, and its `full_form` is only the likeliest stretch of that.
    """

    full_form: str
    abbreviation: str
    sentence: str
    # Where the full form begins, in the sentence and in the document.
    offset: int
    position: int
    confidence: float
    is_cover: bool = False
    # Where the short form begins in the document.
    short_position: int = 0
    in_table: bool = False

    @property
    def is_local(self) -> bool:
        """Whether the short form means this only inside its document, as 公司 and 甲方 do."""
        return is_local(self.full_form, self.abbreviation)


class Scan(NamedTuple):
    # In the text's order. A pair that is defined twice is here twice.
    definitions: list[Definition]
    # Where the first definition past the limit stands, if there is one.
    stopped_at: int | None


@cache
def bundled_weights() -> Weights:
    return json.loads(WEIGHTS_PATH.read_bytes())


def scan(text: str, weights: Weights | None = None) -> Scan:
    """Find every place where the text defines a short form."""
    weights = bundled_weights() if weights is None else weights
    key = cue_key(text)
    cues = list(islice(find_cues(key), MAX_CUES + 1))
    entries = list(islice(find_entries(key), MAX_CUES + 1))
    spelled_out = list(islice(find_spelled_out(key), MAX_CUES + 1))

    def is_regular(full: Span, short: Span) -> bool:
        return is_subsequence(key[slice(*short)], key[slice(*full)])

    found: list[Definition | None] = [
        each
        for _start, group in groupby(cues[:MAX_CUES], lambda cue: cue.start)
        for each in _weigh(text, key, list(group), weights)
    ]
    found = _with_common_endings([each for each in found if each])
    for full, short in spelled_out[:MAX_CUES]:
        found.append(_definition(text, full, short, _SPELLED_OUT_CONFIDENCE[is_regular(full, short)]))
    for full, short, is_explanation in entries[:MAX_CUES]:
        if entry := _definition(text, full, short, _TABLE_CONFIDENCE[is_regular(full, short)]):
            found.append(entry._replace(in_table=True, is_cover=is_explanation and not entry.is_local))
    by_place = {each.short_position: each for each in found if each}
    passed_over = [
        *(cue.short[0] for cue in cues[MAX_CUES:]),
        *(entry.short[0] for entry in entries[MAX_CUES:]),
        *(short[0] for _full, short in spelled_out[MAX_CUES:]),
    ]
    ordered = sorted(by_place.values(), key=lambda each: (each.position, each.short_position))
    return Scan(ordered, min(passed_over, default=None))


def find_definitions(text: str, weights: Weights | None = None) -> list[Definition]:
    """Find the pairs that the text defines: in its order, each once."""
    return _distinct(scan(text, weights).definitions)


def mine_document(document: Document) -> tuple[list[Definition], list[str]]:
    """Find a document's pairs, each once, and say what of the document was not read or not searched."""
    found, stopped_at = scan(document.text)
    gaps = list(document.gaps)
    if stopped_at is not None:
        message = _("It has over {limit:,} definitions. From paragraph {number:,} on, some are not listed.")
        gaps.append(message.format(limit=MAX_CUES, number=document.text.count("\n", 0, stopped_at) + 1))
    return _distinct(found), gaps


def _distinct(found: list[Definition]) -> list[Definition]:
    """Keep each pair's first definition, with the confidence of its surest."""
    distinct: dict[tuple[str, str], Definition] = {}
    for each in found:
        first = distinct.setdefault(each[:2], each)
        if each.confidence > first.confidence:
            distinct[each[:2]] = (
                first._replace(confidence=each.confidence) if each.is_cover == first.is_cover else each
            )
    return sorted(distinct.values(), key=lambda each: (each.position, each.short_position))


def _weigh(text: str, key: str, cues: list[Cue], weights: Weights) -> Iterator[Definition | None]:
    """Choose the full form of each of one cue's short forms."""
    scored = []
    for cue in cues:
        context = Context(key, cue)
        if context.candidates:
            *scores, cover = (sum(map(weights.get, each, repeat(0.0))) for each in option_features(context))
            highest = max(*scores, cover)
            odds = {
                each[:2]: math.exp(score - highest)
                for each, score in zip(context.candidates, scores, strict=True)
            }
            scored.append((context, odds, math.exp(cover - highest)))
    for context, odds, cover_odds in scored:
        cue, total = context.cue, sum(odds.values()) + cover_odds
        # Short forms that are given together, and in one script, share their full form.
        together = [
            others
            for other, others, _cover in scored
            if other.short.isascii() == context.short.isascii() and "分别" not in cue.wording
        ]
        best = max(odds, key=lambda span: (math.prod(each.get(span, 1e-6) for each in together), odds[span]))
        is_cover = cover_odds / total > _COVER_THRESHOLD and cue.style != Style.ACRONYM
        confidence = (cover_odds if is_cover else odds[best]) / total
        yield _definition(
            text, best, cue.short, confidence, is_cover or _names_all_titles(key, best, cue.short)
        )


def _names_all_titles(key: str, full: Span, short: Span) -> bool:
    """Say whether the full form is only the last of several titles that the short form stands for."""
    is_listed = _EARLIER_TITLE.search(key, max(full[0] - 8, 0), full[0])
    return bool(is_listed) and not is_subsequence(key[slice(*short)].strip("《》"), key[slice(*full)])


def _with_common_endings(found: list[Definition]) -> list[Definition | None]:
    """Cut an acronym's full forms to their common ending: 收缩压 and 高收缩压 both become 收缩压."""
    names: dict[str, set[str]] = defaultdict(set)
    for each in found:
        if each.abbreviation.isascii() and each.confidence > _EVEN_ODDS:
            names[each.abbreviation].add(each.full_form)
    trimmed: list[Definition | None] = []
    for each in found:
        endings = filter(each.full_form.endswith, names.get(each.abbreviation, ()))
        cut = len(each.full_form) - min(map(len, endings), default=len(each.full_form))
        trimmed.append(
            each._replace(
                full_form=each.full_form[cut:], offset=each.offset + cut, position=each.position + cut
            )
        )
    return trimmed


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
        full_form,
        abbreviation,
        text[left:right].replace("\t", " "),
        full[0] - left,
        full[0],
        round(confidence, 4),
        is_cover,
        short[0],
    )
