"""Searching, filtering and sorting terms."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, case, exists, func, or_, select

from core.analysis.error_analysis import ModelAnswers
from core.chinese import folded
from core.people import name_of
from core.pinyin import sort_keys
from core.progress import Reporter, silent
from core.standing import Status, Subject
from db.history.cells import Cells, cells_in, column_order
from db.history.terms import IS_SCORABLE, IS_SHOWN, Term, standings_in, terms_in
from db.learning.predictions import Suggestion, compared_state, suggestions_in
from db.queries.conditions import Condition
from db.queries.matching import Matcher, checked_query, ids_of_query
from db.store.project import Project
from db.store.schema import COMPARED, SUGGESTER, answers, judgements, suggestions, terms, voters
from db.store.sql import CHUNK

_active, _compared = suggestions.alias("active"), suggestions.alias("compared")
# A decision that stands, and that was not imported. `+ ""` keeps SQLite off the index of subjects.
_DECIDED = (
    (judgements.c.subject + "").in_([Subject.LABEL.value, Subject.RULING.value])
    & (judgements.c.undo_count % 2 == 0)
    & (judgements.c.source == "")
)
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


class OwnColumn(NamedTuple):
    """One of the user's own columns, as a key to sort by."""

    name: str


@dataclass(frozen=True)
class Filter:
    text: str = ""
    # Take `text` as an abbreviation, and find everything that it may stand for.
    reverse: bool = False
    # Take `text` as a regular expression.
    regex: bool = False
    in_notes: bool = False
    conditions: tuple[Condition, ...] = ()
    # Removed terms instead of the others.
    removed: bool = False
    statuses: tuple[Status, ...] = ()
    annotator: str | None = None
    # Decided by a person within so many seconds. Unless another order is asked for, the latest come first.
    decided_within: float | None = None
    split: str | None = None
    length: tuple[int, int] | None = None
    confidence: tuple[float, float] | None = None
    label_pattern: str = ""
    predicted_pattern: str = ""
    model_right: bool | None = None
    models_disagree: bool = False
    # Only these terms, as when a chart is clicked.
    ids: frozenset[int] | None = None
    # If that chart was about one model, its answers to them. They take the compared model's place.
    model_answers: ModelAnswers | None = None
    sort: str | OwnColumn = "position"
    descending: bool = False

    @property
    def uses_predictions(self) -> bool:
        """Say whether the stored predictions decide which terms it finds, or their order."""
        return bool(_prediction_conditions(self)) or self.reverse or self.sort in ("prediction", "confidence")


class BrowseRow(NamedTuple):
    term: Term
    prediction: Suggestion | None
    compared: Suggestion | None
    cells: Cells


def find_terms(project: Project, wanted: Filter, report: Reporter = silent) -> list[int]:
    """Return the ids of the terms that pass the filter, in its order."""
    matcher = Matcher(project, report, wanted.ids)
    matcher.where += [terms.c.removed if wanted.removed else IS_SHOWN, *_term_conditions(wanted)]
    order = _order(wanted)
    if wanted.decided_within and wanted.sort == "position" and not wanted.descending:
        latest = select(func.max(judgements.c.made_at)).where(_DECIDED, judgements.c.term_id == terms.c.id)
        order.insert(0, latest.scalar_subquery().desc())
    text = checked_query(wanted.text)
    if text and wanted.reverse:
        text = folded(text)
        labelled = ("\n" + terms.c.answer_search + "\n").contains(f"\n{text}\n", autoescape=True)
        escaped = (re.sub(r"[%_/]", r"/\g<0>", character) for character in text)
        matcher.where.append(or_(labelled, terms.c.folded.like(f"%{'%'.join(escaped)}%", escape="/")))
        if wanted.sort == "position":
            likeliest = case((labelled, 0), (_active.c.folded == text, 1), else_=2)
            order.insert(0, likeliest.desc() if wanted.descending else likeliest)
    elif text:
        (matcher.add_expression if wanted.regex else matcher.add_words)(text, wanted.in_notes)
    for condition in wanted.conditions:
        matcher.add_condition(condition)
    only, excluded = matcher.only, matcher.excluded
    if only is not None and len(only) <= CHUNK:
        matcher.where.append(terms.c.id.in_(only))
    with project.read() as connection:
        found = ids_of_query(connection, _joined(connection, wanted).where(*matcher.where).order_by(*order))
        if isinstance(wanted.sort, OwnColumn):
            found = _by_column(connection, found, wanted.sort.name, wanted.descending)
    if wanted.sort == "compared" and wanted.model_answers:
        answers = wanted.model_answers.by_term
        keys = dict(
            zip(answers, sort_keys([each.abbreviation or "" for each in answers.values()]), strict=True)
        )
        found.sort(key=lambda term_id: keys.get(term_id, ""), reverse=wanted.descending)
    if only is not None:
        found = list(filter(only.__contains__, found))
    return list(filterfalse(excluded.__contains__, found)) if excluded else found


def _order(wanted: Filter) -> list[Any]:
    if isinstance(wanted.sort, OwnColumn):
        return [terms.c.position, terms.c.id]
    first, second = (
        key.desc() if wanted.descending else key.asc() for key in (_SORT_KEYS[wanted.sort], terms.c.id)
    )
    return [first.nulls_last() if wanted.sort in ("prediction", "confidence", "compared") else first, second]


def _by_column(connection: Connection, term_ids: list[int], name: str, descending: bool) -> list[int]:
    """Sort terms by a column: numbers, then text by its pinyin, then blanks, whichever the direction."""
    import numpy as np

    found = np.array(term_ids, int)
    ranked = np.concatenate(
        [np.array(ids_of_query(connection, query), int) for query in column_order(name, descending)]
    )
    return [*ranked[np.isin(ranked, found)].tolist(), *found[~np.isin(found, ranked)].tolist()]


def _joined(connection: Connection, wanted: Filter) -> Select[Any]:
    """Return a query for term ids, joined to the predictions that the filter needs."""
    query = select(terms.c.id).select_from(terms).where(*_prediction_conditions(wanted))
    if wanted.uses_predictions:
        query = query.outerjoin(_active, (_active.c.role == SUGGESTER) & (_active.c.term_id == terms.c.id))
    if wanted.models_disagree or wanted.sort == "compared":
        is_fresh = (_compared.c.role == COMPARED) & (_compared.c.state == compared_state(connection))
        query = query.outerjoin(_compared, is_fresh & (_compared.c.term_id == terms.c.id))
    return query


def _term_conditions(wanted: Filter) -> list[Any]:
    conditions: list[Any] = []
    if wanted.statuses:
        conditions.append(terms.c.status.in_([status.value for status in wanted.statuses]))
    if wanted.annotator is not None:
        voted = exists().where(voters.c.term_id == terms.c.id, voters.c.annotator == wanted.annotator)
        conditions.append(voted | (terms.c.ruled & (terms.c.decided_by == name_of(wanted.annotator))))
    if wanted.decided_within:
        is_recent = judgements.c.made_at >= time.time() - wanted.decided_within
        conditions.append(terms.c.id.in_(select(judgements.c.term_id).where(_DECIDED, is_recent)))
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
        conditions += [IS_SCORABLE, _active.c.term_id.is_not(None), right if wanted.model_right else ~right]
    if wanted.models_disagree:
        conditions.append(_active.c.folded != _compared.c.folded)
    return conditions


def browse_rows(project: Project, term_ids: Sequence[int]) -> list[BrowseRow]:
    with project.read() as connection:
        active, compared = (suggestions_in(connection, term_ids, role) for role in (SUGGESTER, COMPARED))
        found, own = terms_in(connection, term_ids), cells_in(connection, term_ids)
        # A removed term shows what it would come back with.
        hidden = standings_in(connection, [term.id for term in found if term.status == Status.HIDDEN])
    found = [
        replace(term, answers=kept.answers, note=kept.note) if (kept := hidden.get(term.id)) else term
        for term in found
    ]
    return [
        BrowseRow(term, active.get(term.id), compared.get(term.id), own.get(term.id, {})) for term in found
    ]
