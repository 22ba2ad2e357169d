"""Keeping everything that is derived from judgements in step with them."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import compress
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, func, select

from core.chinese import folded
from core.pinyin import abbreviation_sort_keys, sort_keys
from core.standing import (
    UNJUDGED,
    UNQUEUED,
    Judgement,
    Standing,
    Status,
    Subject,
    current,
    final_spelling,
    is_removed,
    standing_of,
)
from core.tags import tags_of
from core.terms import split_of, storable
from db.store.awaited import TERM_IS_AWAITED
from db.store.schema import ABSENT, answers, judgements, suggestions, terms, totals, voters
from db.store.settings import TERM_IS_WANTED, settings_in
from db.store.sql import (
    Columns,
    chunks,
    columns_of,
    encode,
    insert_columns,
    named_columns,
    plain_rows,
    update_columns,
)

_JUDGEMENT_COLUMNS = [judgements.c[name] for name in Judgement._fields]
_TERMS = select(
    terms.c.id, terms.c.text, terms.c.status, terms.c.listed, terms.c.corrected_to, terms.c.removed
)
_TERMS_BY_ID = _TERMS.where(terms.c.id.in_(bindparam("ids", expanding=True)))
_TYPOS = _TERMS.where(terms.c.corrected_to.in_(bindparam("ids", expanding=True)))
_CANONICAL = select(terms.c.id, func.coalesce(terms.c.corrected_to, terms.c.id)).where(
    terms.c.id.in_(bindparam("ids", expanding=True))
)
_JUDGEMENTS = select(judgements.c.term_id, *_JUDGEMENT_COLUMNS).where(
    judgements.c.term_id.in_(bindparam("ids", expanding=True)), judgements.c.undo_count != ABSENT
)
_UPDATE_TERM = terms.update().where(terms.c.id == bindparam("term_id"))
_HOLD_BACK = (
    terms.update()
    .where(terms.c.id.in_(bindparam("ids", expanding=True)), TERM_IS_AWAITED)
    .values(wanted=False)
)
_UNINDEX = [
    table.delete().where(table.c.term_id.in_(bindparam("ids", expanding=True))) for table in (voters, answers)
]
_UPDATE_SUGGESTIONS = (
    suggestions.update()
    .where(suggestions.c.term_id.in_(bindparam("ids", expanding=True)))
    .values(wanted=TERM_IS_WANTED)
)
_UPDATE_TOTAL = (
    totals.update().where(totals.c.status == bindparam("of")).values(terms=totals.c.terms + bindparam("by"))
)
# A term's id, its text and its standing.
_Derived = tuple[int, str, Standing]
_HIDDEN, _REMOVED = Standing(Status.HIDDEN), Standing(Status.HIDDEN, removed=True)


def judgement_of(row: Sequence[Any]) -> Judgement:
    uid, annotator, subject, value, replaces, undo_count, blind, tags, *rest = row
    value, replaces = json.loads(value), () if replaces == "[]" else tuple(json.loads(replaces))
    return Judgement(uid, annotator, subject, value, replaces, undo_count, blind, tuple(tags.split()), *rest)


class SearchKeys(NamedTuple):
    """The columns that a term is searched and sorted by, which follow from its text."""

    length: int
    folded: str
    ending: str
    pinyin: str


def search_keys(texts: Sequence[str]) -> list[SearchKeys]:
    keys = list(map(folded, texts))
    endings = [key[::-1] for key in keys]
    return list(map(SearchKeys._make, zip(map(len, texts), keys, endings, sort_keys(texts), strict=True)))


def text_columns(term_id: int, text: str, step_id: int | None, listed: bool = True) -> dict[str, Any]:
    """Return what `insert_terms` needs to know of a new term."""
    return {
        "id": term_id,
        "text": text,
        "position": term_id,
        "split": str(split_of(text)),
        "source_words": None,
        "listed": listed,
        "step_id": step_id,
    }


def standing_columns(text: str, standing: Standing, votes_needed: int) -> dict[str, Any]:
    """Return the columns of a term's row that follow from its judgements, except the answer's pinyin."""
    # Unchecked answers are searched and sorted as labels are.
    labels, unchecked = standing.answers, standing.unchecked
    shown = labels or unchecked
    votes = len({vote.annotator for vote in standing.votes})
    patterns = sorted({tags for answer in shown if (tags := tags_of(text, answer, standing.tags))})
    return {
        "status": int(standing.status),
        "answers": encode(labels),
        "unchecked": encode(unchecked),
        "probability": standing.filled.probability if standing.filled and unchecked else None,
        "in_bulk": standing.in_bulk,
        "answer_search": "\n".join([folded(answer) for answer in shown if answer is not None]),
        "pattern": f" {' '.join(patterns)} " if patterns and labels else "",
        "decided_by": standing.decided_by,
        "votes": votes,
        "ruled": bool(standing.rulings),
        "dissent": standing.dissent,
        "wanted": standing.status not in UNQUEUED and not standing.rulings and votes < votes_needed,
        "note": standing.note and storable(standing.note),
        "signed_note": standing.signed_note and storable(standing.signed_note),
        "removed": standing.removed,
        "tags": " ".join([each for each in standing.tags if each in patterns]),
        "words": encode(standing.words) if standing.words and "".join(standing.words) == text else "[]",
    }


@cache
def _columns_without_judgements(votes_needed: int) -> dict[int, dict[str, Any]]:
    """Return the columns of the standings that many terms share, by the identity of the standing."""
    return {id(each): standing_columns("", each, votes_needed) for each in (UNJUDGED, _HIDDEN, _REMOVED)}


def _derived_columns(derived: Sequence[_Derived], votes_needed: int) -> Columns:
    """Return all the columns that follow from the terms' judgements."""
    shared = _columns_without_judgements(votes_needed)
    columns = columns_of(
        [shared.get(id(each)) or standing_columns(text, each, votes_needed) for _id, text, each in derived]
    )
    answered = {
        term_id: (next(filter(None, standing.answers or standing.unchecked)), text, standing.tags)
        for term_id, text, standing in compress(derived, columns["answer_search"])
    }
    keys = dict(zip(answered, abbreviation_sort_keys(list(answered.values())), strict=True))
    columns["answer_pinyin"] = [keys.get(term_id, "") for term_id, _text, _standing in derived]
    return columns


def insert_terms(
    connection: Connection,
    rows: list[dict[str, Any]],
    standings: Sequence[Standing] = (),
    keys: Sequence[SearchKeys] = (),
) -> None:
    """Add terms whose rows come from `text_columns`. Without `standings`, they stay hidden until updated.

    `keys` are their search keys, if those have been worked out already.
    """
    if not rows:
        return
    columns = columns_of(rows)
    columns |= named_columns(SearchKeys._fields, keys or search_keys(columns["text"]))
    derived = list(zip(columns["id"], columns["text"], standings or [_HIDDEN] * len(rows), strict=True))
    columns |= _derived_columns(derived, settings_in(connection).votes_needed)
    _add_to_totals(connection, Counter(columns["status"]))
    insert_columns(connection, terms, columns)
    _index(connection, derived)


def terms_with_judgements(
    connection: Connection, term_ids: Collection[int]
) -> list[tuple[Row[Any], bool, list[Judgement]]]:
    """Return each term, whether it is listed, and its judgements, with those of typos corrected into it."""
    rows = connection.execute(_TERMS_BY_ID, {"ids": list(term_ids)}).all()
    typos = connection.execute(_TYPOS, {"ids": list(term_ids)}).all()
    canonical = {row.id: row.id for row in rows} | {typo.id: typo.corrected_to for typo in typos}
    listed = {canonical[row.id] for row in (*rows, *typos) if row.listed}
    found = defaultdict(list)
    for row in connection.execute(_JUDGEMENTS, {"ids": list(canonical)}).all():
        found[canonical[row[0]]].append(judgement_of(row[1:]))
    return [(row, row.id in listed, found[row.id]) for row in rows]


def own_judgements(connection: Connection, term_id: int) -> list[Judgement]:
    return [judgement_of(row[1:]) for row in connection.execute(_JUDGEMENTS, {"ids": [term_id]})]


def derive(row: Row[Any], listed: bool, found: list[Judgement]) -> Standing:
    """Return a term's standing, which is hidden if it is a typo, was removed, or is no longer listed."""
    # Someone's work keeps a term whose import was undone. Having been handed out as a check does not.
    is_kept = listed or (found and any(each.stands and each.subject != Subject.CHECK for each in found))
    if row.corrected_to is None and is_kept:
        return _REMOVED if found and is_removed(row.text, found) else standing_of(found)
    return _HIDDEN


def canonical_ids(connection: Connection, term_ids: Iterable[int]) -> dict[int, int]:
    """Return the term that each id now stands for, after any corrections."""
    return dict(row for chunk in chunks(term_ids) for row in plain_rows(connection, _CANONICAL, ids=chunk))


def update_derived_state(connection: Connection, term_ids: Iterable[int]) -> None:
    """Work out again, from their judgements, all that is stored about these terms."""
    needed = settings_in(connection).votes_needed
    canonical = canonical_ids(connection, term_ids)
    for chunk in chunks(sorted({*canonical, *canonical.values()})):
        found = terms_with_judgements(connection, chunk)
        derived = [(row.id, row.text, derive(row, listed, own)) for row, listed, own in found]
        ids, columns = [each[0] for each in derived], _derived_columns(derived, needed)
        change = Counter(columns["status"])
        change.subtract(Counter(row.status for row, _listed, _own in found))
        update_columns(connection, terms, ids, columns)
        for statement in _UNINDEX:
            connection.execute(statement, {"ids": chunk})
        _index(connection, derived)
        if wanted := list(compress(ids, columns["wanted"])):
            connection.execute(_HOLD_BACK, {"ids": wanted})
        connection.execute(_UPDATE_SUGGESTIONS, {"ids": chunk})
        _add_to_totals(connection, change)


def follow_corrections(connection: Connection) -> set[int]:
    """Point each typo at its final spelling. Returns the terms that must be derived again."""
    spelled = defaultdict(list)
    query = select(terms.c.text, *_JUDGEMENT_COLUMNS).join_from(judgements, terms)
    for text, *columns in connection.execute(query.where(judgements.c.subject == Subject.SPELLING.value)):
        spelled[text].append(judgement_of(columns))
    corrections = {
        text: min((each.value for each in current(found, Subject.SPELLING)), default=text)
        for text, found in spelled.items()
    }
    rows = {
        row.text: row
        for chunk in chunks({*corrections, *corrections.values()})
        for row in connection.execute(_TERMS.where(terms.c.text.in_(chunk)))
    }
    changed = set()
    for text, row in rows.items():
        final = final_spelling(text, corrections)
        target = None if final == text else rows[final].id
        if target != row.corrected_to:
            connection.execute(_UPDATE_TERM, {"term_id": row.id, "corrected_to": target})
            changed |= {row.id, row.corrected_to or row.id, target or row.id}
    return changed


def _index(connection: Connection, derived: Sequence[_Derived]) -> None:
    """List who has labelled the terms, and their answers."""
    voted: list[tuple[int, str]] = []
    answered = []
    for term_id, text, standing in derived:
        if standing.labels:
            voted += {(term_id, each.annotator) for each in standing.labels}
        if standing.answers:
            key = folded(text)
            answered += [(term_id, answer, key, key[::-1]) for answer in standing.answers]
    insert_columns(connection, voters, named_columns(("term_id", "annotator"), voted))
    insert_columns(
        connection, answers, named_columns(("term_id", "abbreviation", "folded", "ending"), answered)
    )


def _add_to_totals(connection: Connection, change: Counter[int]) -> None:
    if rows := [{"of": status, "by": count} for status, count in change.items() if count]:
        connection.execute(_UPDATE_TOTAL, rows)
