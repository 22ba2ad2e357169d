"""Searching, filtering and sorting terms."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

from sqlalchemy import Connection, Text, case, exists, func, or_, select

from core.chinese import folded
from core.people import name_of
from core.pinyin_search import lines_spelling, pinyin_letters
from core.standing import Status
from core.terms import trim
from db.history.terms import IS_FINISHED, IS_SHOWN, Term, terms_in
from db.learning.predictions import Suggestion, suggestions_in
from db.store.project import Project
from db.store.schema import answers, suggestions, terms, voters
from db.store.settings import settings_in

_active, _compared = suggestions.alias("active"), suggestions.alias("compared")
_SORT_KEYS: dict[str, Any] = {
    "position": terms.c.position,
    "term": terms.c.pinyin,
    "label": terms.c.answer_pinyin,
    "status": terms.c.status,
    "decided_by": terms.c.decided_by,
    "prediction": _active.c.pinyin,
    "confidence": _active.c.confidence,
    "compared": _compared.c.pinyin,
    "split": terms.c.split,
    "note": terms.c.note,
}


@dataclass(frozen=True)
class Filter:
    text: str = ""
    # Take `text` as an abbreviation, and find everything that it may stand for.
    reverse: bool = False
    statuses: tuple[Status, ...] = ()
    annotator: str | None = None
    split: str | None = None
    length: tuple[int, int] | None = None
    confidence: tuple[float, float] | None = None
    label_pattern: str = ""
    predicted_pattern: str = ""
    model_right: bool | None = None
    models_disagree: bool = False
    # Only these terms, as when a chart is clicked.
    ids: frozenset[int] | None = None
    sort: str = "position"
    descending: bool = False


class BrowseRow(NamedTuple):
    term: Term
    prediction: Suggestion | None
    compared: Suggestion | None


def find_terms(project: Project, wanted: Filter) -> list[int]:
    conditions = [IS_SHOWN, *_term_conditions(wanted)]
    predicted = _prediction_conditions(wanted)
    order = [_SORT_KEYS[wanted.sort]]
    text = folded(trim(wanted.text))
    if text and wanted.reverse:
        labelled = ("\n" + terms.c.answer_search + "\n").contains(f"\n{text}\n", autoescape=True)
        escaped = (re.sub(r"[%_/]", r"/\g<0>", character) for character in text)
        conditions.append(or_(labelled, terms.c.folded.like(f"%{'%'.join(escaped)}%", escape="/")))
        if wanted.sort == "position":
            order.insert(0, case((labelled, 0), (_active.c.folded == text, 1), else_=2))
    elif letters := pinyin_letters(text.replace(" ", "")):
        with project.read() as connection:
            spelled = _spelled(connection, letters)
        wanted = replace(wanted, ids=frozenset(spelled if wanted.ids is None else wanted.ids & spelled))
    elif text:
        conditions.append(_contains(text))
    with project.read() as connection:
        settings = settings_in(connection)
        query = select(terms.c.id).select_from(terms).where(*conditions, *predicted)
        for alias, model_id, needed in (
            (
                _active,
                settings.active_model,
                predicted or wanted.reverse or wanted.sort in ("prediction", "confidence"),
            ),
            (_compared, settings.compared_model, wanted.models_disagree or wanted.sort == "compared"),
        ):
            if needed:
                query = query.outerjoin(
                    alias, (alias.c.model_id == model_id) & (alias.c.term_id == terms.c.id)
                )
        keys = [key.desc() if wanted.descending else key.asc() for key in (*order, terms.c.id)]
        if wanted.sort in ("prediction", "confidence", "compared"):
            keys[0] = keys[0].nulls_last()
        if wanted.ids is not None and len(wanted.ids) <= 2000:
            query = query.where(terms.c.id.in_(wanted.ids))
        # Straight from the driver: making a Row of each id takes three times as long as the query.
        with connection.execute(query.order_by(*keys)) as result:
            found = [term_id for (term_id,) in cast(Iterable[tuple[int]], result.cursor)]
    return found if wanted.ids is None else [each for each in found if each in wanted.ids]


def _spelled(connection: Connection, letters: str) -> set[int]:
    line = terms.c.text + " " + func.replace(terms.c.answers, "null", "")
    query = select(func.aggregate_strings(terms.c.id.cast(Text), ","), func.aggregate_strings(line, "\n"))
    ids, lines = connection.execute(query).one()
    found = lines_spelling(lines or "", letters)
    listed = (ids or "").split(",")
    return {int(listed[at]) for at in found}


def _contains(text: str) -> Any:
    return or_(
        *(column.contains(text, autoescape=True) for column in (terms.c.folded, terms.c.answer_search))
    )


def _term_conditions(wanted: Filter) -> list[Any]:
    conditions: list[Any] = []
    if wanted.statuses:
        conditions.append(terms.c.status.in_([status.value for status in wanted.statuses]))
    if wanted.annotator is not None:
        voted = exists().where(voters.c.term_id == terms.c.id, voters.c.annotator == wanted.annotator)
        conditions.append(voted | (terms.c.ruled & (terms.c.decided_by == name_of(wanted.annotator))))
    if wanted.split:
        conditions.append(terms.c.split == wanted.split)
    if wanted.length:
        conditions.append(terms.c.length.between(*wanted.length))
    if wanted.label_pattern:
        conditions.append(terms.c.pattern.contains(f" {wanted.label_pattern.upper()} ", autoescape=True))
    return conditions


def _prediction_conditions(wanted: Filter) -> list[Any]:
    conditions: list[Any] = []
    if wanted.confidence:
        conditions.append(_active.c.confidence.between(*wanted.confidence))
    if wanted.predicted_pattern:
        conditions.append(_active.c.pattern == wanted.predicted_pattern.upper())
    if wanted.model_right is not None:
        # `|| ''` keeps the look-up on the term: a great many terms share NULL.
        same = (answers.c.abbreviation + "").is_not_distinct_from(_active.c.abbreviation)
        right = exists().where(answers.c.term_id == terms.c.id, same)
        conditions += [IS_FINISHED, _active.c.term_id.is_not(None), right if wanted.model_right else ~right]
    if wanted.models_disagree:
        conditions.append(_active.c.folded != _compared.c.folded)
    return conditions


def browse_rows(project: Project, term_ids: Sequence[int]) -> list[BrowseRow]:
    with project.read() as connection:
        settings = settings_in(connection)
        active = suggestions_in(connection, settings.active_model, term_ids)
        compared = suggestions_in(connection, settings.compared_model, term_ids)
        return [
            BrowseRow(term, active.get(term.id), compared.get(term.id))
            for term in terms_in(connection, term_ids)
        ]
