"""Undo steps. Each person has their own stack, kept in the project so that it outlives the window."""

import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, select

from core.i18n import _
from core.people import own_keys
from core.standing import Judgement, Subject, current
from db.history.cells import terms_of_sheets, update_cells
from db.history.derived_state import canonical_ids, follow_corrections, update_derived_state
from db.store.project import Change, Project
from db.store.schema import (
    ABSENT,
    DONE,
    DROPPED,
    UNDONE,
    document_changes,
    documents,
    glossaries,
    glossary_changes,
    judgements,
    merge_changes,
    steps,
    suggestions,
    terms,
    totals,
    verdicts,
)
from db.store.sql import encode, insert_many, next_id


class Kind(StrEnum):
    LABEL = "label"
    FILL = "fill"
    CONFIRM = "confirm"
    DEFER = "defer"
    CLEAR = "clear"
    RULE = "rule"
    NOTE = "note"
    CORRECT = "correct"
    IMPORT = "import"
    MERGE = "merge"
    EDIT = "edit"
    REPLACE = "replace"
    REMOVE = "remove"
    RESTORE = "restore"
    JOIN = "join"
    ADD_DOCUMENTS = "add documents"
    REMOVE_DOCUMENTS = "remove documents"
    ACCEPT = "accept"
    REJECT = "reject"
    ATTACH_GLOSSARY = "attach glossary"
    DETACH_GLOSSARY = "detach glossary"


# Doing or undoing these can bring terms into the list.
_LISTING_KINDS = (Kind.IMPORT, Kind.MERGE, Kind.CORRECT, Kind.REMOVE, Kind.RESTORE, Kind.JOIN, Kind.ACCEPT)
DOCUMENT_KINDS = (Kind.ADD_DOCUMENTS, Kind.REMOVE_DOCUMENTS)
GLOSSARY_KINDS = (Kind.ATTACH_GLOSSARY, Kind.DETACH_GLOSSARY)
# These add terms. Every other kind changes a term only by judging it.
_ADDING_KINDS = (Kind.IMPORT, Kind.MERGE, Kind.ACCEPT)
# Saying these again says nothing. Giving a label again confirms it.
_DESCRIPTIONS = (Subject.NOTE, Subject.WORDS)
_DROP_UNDONE = (
    steps.update()
    .where(steps.c.owner.in_(bindparam("owners", expanding=True)), steps.c.state == UNDONE)
    .values(state=DROPPED)
)
_UPDATE_STEP = steps.update().where(steps.c.id == bindparam("step_id"))


class StepInfo(NamedTuple):
    id: int
    kind: str
    detail: str

    @property
    def title(self) -> str:
        titles: dict[str, str] = {
            Kind.LABEL: _("label {detail}"),
            Kind.FILL: _("fill {detail} with unchecked answers"),
            Kind.CONFIRM: _("confirm {detail}"),
            Kind.DEFER: _("defer {detail}"),
            Kind.CLEAR: _("clear {detail}"),
            Kind.RULE: _("rule on {detail}"),
            Kind.NOTE: _("note on {detail}"),
            Kind.CORRECT: _("fix the spelling or words of {detail}"),
            Kind.IMPORT: _("import {detail}"),
            Kind.MERGE: _("merge {detail}"),
            Kind.EDIT: _("edit a column of {detail}"),
            Kind.REPLACE: _("replace in the answers of {detail}"),
            Kind.REMOVE: _("remove {detail}"),
            Kind.RESTORE: _("restore {detail}"),
            Kind.JOIN: _("join look-alikes into {detail}"),
            Kind.ADD_DOCUMENTS: _("add documents: {detail}"),
            Kind.REMOVE_DOCUMENTS: _("remove documents: {detail}"),
            Kind.ACCEPT: _("accept {detail}"),
            Kind.REJECT: _("reject {detail}"),
            Kind.ATTACH_GLOSSARY: _("attach the glossary {detail}"),
            Kind.DETACH_GLOSSARY: _("detach the glossary {detail}"),
        }
        return titles[self.kind].format(detail=self.detail)


class ToggledStep(NamedTuple):
    step: StepInfo
    # The term to show, if the step concerned just one.
    term_id: int | None


class Revision(NamedTuple):
    """A summary of a project that is cheap to read, and differs after a new step or an undo."""

    terms: int
    steps: int
    counts: tuple[int, ...]
    own_latest: StepInfo | None


class Step:
    """The step being made. It gathers judgements, and `flush` writes them and updates their terms."""

    def __init__(
        self, connection: Connection, step_id: int, annotator: str, adds_terms: bool = False
    ) -> None:
        self.connection = connection
        self.id = step_id
        self._adds_terms = adds_terms
        self.annotator = annotator
        # The file that the judgements come from.
        self.source = ""
        self.stale: set[int] = set()
        self.changed_anything = False
        self._next_id = next_id(connection, judgements)
        # Random, so unique across projects; shared by the step, so its index entries stay together.
        self._prefix = secrets.token_hex(10)
        self._rows: list[dict[str, Any]] = []

    def judge(
        self,
        term_id: int,
        subject: Subject,
        value: Any,
        replaces: Iterable[Judgement] = (),
        tags: Iterable[str] = (),
        probability: float | None = None,
        in_bulk: bool = False,
        **context: Any,
    ) -> Judgement:
        """Record a judgement, unless it only repeats the note or the word boundaries that it replaces."""
        replaces = list(replaces)
        judgement = Judgement(
            f"{self._prefix}-{self._next_id}",
            self.annotator,
            str(subject),
            value,
            tuple([each.uid for each in replaces]),
            tags=tuple(tags),
            source=self.source,
            probability=probability,
            in_bulk=in_bulk,
        )
        if subject not in _DESCRIPTIONS or [each.value for each in replaces if each.value] != (
            [value] if value else []
        ):
            self.append(term_id, judgement, **context)
        return judgement

    def append(self, term_id: int, judgement: Judgement, **context: Any) -> int:
        """Record a judgement as it is, and return its id. `context` holds further columns of its row."""
        uid, annotator, subject, value, replaces, undo_count, blind, tags, source, probability, in_bulk = (
            judgement
        )
        self._rows.append(
            {
                "id": self._next_id,
                "uid": uid,
                "term_id": term_id,
                "step_id": self.id,
                "annotator": annotator,
                "subject": subject,
                "value": encode(value),
                "replaces": encode(replaces),
                "undo_count": undo_count,
                "blind": blind,
                "tags": " ".join(tags),
                "source": source,
                "probability": probability,
                "in_bulk": in_bulk,
                "made_at": time.time(),
                "suggestion": None,
                "model": None,
                "seconds": None,
                "withheld": False,
                "reason": "",
            }
        )
        self._rows[-1].update(context)
        self._next_id += 1
        self.changed_anything = True
        return self._next_id - 1

    def retitle(self, **kind_or_detail: str) -> None:
        self.connection.execute(_UPDATE_STEP, {"step_id": self.id, **kind_or_detail})

    def own_labels(self, found: Iterable[Judgement]) -> list[Judgement]:
        return [
            label for label in current(found, Subject.LABEL) if label.annotator in own_keys(self.annotator)
        ]

    def relist(self, term_ids: list[int]) -> None:
        """Bring unlisted terms back, until this step is undone."""
        if term_ids:
            self.connection.execute(
                terms.update().where(terms.c.id.in_(term_ids)).values(listed=True, step_id=self.id)
            )
            self.stale.update(term_ids)

    def write_judgements(self) -> None:
        insert_many(self.connection, judgements, self._rows)
        self._rows.clear()

    def flush(self, corrections: bool = False) -> None:
        self.write_judgements()
        if corrections:
            self.stale |= follow_corrections(self.connection)
            update_cells(self.connection, self.stale)
        if self.stale:
            self.changed_anything |= self._adds_terms
            update_derived_state(self.connection, self.stale)
            self.stale.clear()


def _change_of(kind: str) -> Change:
    return Change.ANYTHING if kind in _LISTING_KINDS else Change.SAME_TERMS


@contextmanager
def new_step(project: Project, kind: Kind, detail: str = "") -> Iterator[Step]:
    """Open one transaction as one undo step. A step that changes nothing leaves no trace."""
    with project.write(_change_of(kind)) as connection:
        connection.execute(_DROP_UNDONE, {"owners": project.own_keys})
        step = Step(connection, next_id(connection, steps), project.annotator, kind in _ADDING_KINDS)
        row = {"id": step.id, "owner": project.annotator, "kind": kind.value, "detail": detail, "state": DONE}
        insert_many(connection, steps, [row])
        yield step
        step.flush()
        if not step.changed_anything:
            connection.rollback()


def _next_to_toggle(connection: Connection, owner: str, state: str) -> StepInfo | None:
    query = select(steps.c.id, steps.c.kind, steps.c.detail).where(steps.c.state == state)
    query = query.order_by(steps.c.id.desc() if state == DONE else steps.c.id).limit(1)
    # One look-up for each key stays on the index, where one for all of them would sort every step.
    rows = (row for key in own_keys(owner) for row in connection.execute(query.where(steps.c.owner == key)))
    return (max if state == DONE else min)((StepInfo(*row) for row in rows), default=None)


def undo_and_redo(project: Project) -> tuple[StepInfo | None, StepInfo | None]:
    with project.read() as connection:
        return _next_to_toggle(connection, project.annotator, DONE), _next_to_toggle(
            connection, project.annotator, UNDONE
        )


def revision(project: Project) -> Revision:
    with project.read() as connection:
        counts = tuple(connection.scalars(select(totals.c.terms).order_by(totals.c.status)))
        own = _next_to_toggle(connection, project.annotator, DONE)
        return Revision(next_id(connection, terms), next_id(connection, steps), counts, own)


def recently_decided(project: Project, count: int = 50) -> list[int]:
    """Return the terms of this annotator's latest one-term decisions, oldest first."""
    mine = steps.c.owner.in_(project.own_keys) & (steps.c.state == DONE)
    with project.read() as connection:
        latest = connection.execute(
            select(steps.c.id, steps.c.kind).where(mine).order_by(steps.c.id.desc()).limit(count)
        ).all()
        found = [
            connection.scalars(select(judgements.c.term_id).where(judgements.c.step_id == id_).limit(2)).all()
            for id_, kind in latest
            if kind in (Kind.LABEL, Kind.DEFER)
        ]
    return list(dict.fromkeys(term_ids[0] for term_ids in found if len(term_ids) == 1))[::-1]


def forget_steps(project: Project) -> None:
    """Empty everyone's undo history, leaving the project as it stands."""
    with project.write() as connection:
        connection.execute(steps.update().values(state=DROPPED))


def undo(project: Project) -> ToggledStep | None:
    return _toggle(project, DONE, UNDONE)


def redo(project: Project) -> ToggledStep | None:
    return _toggle(project, UNDONE, DONE)


def _toggle(project: Project, before: str, after: str) -> ToggledStep | None:
    with project.write(None) as connection:
        step = _next_to_toggle(connection, project.annotator, before)
        if step is None:
            return None
        toggled = _set_state(connection, step, after)
    project.on_change(_change_of(step.kind))
    return toggled


def _set_state(connection: Connection, step: StepInfo, after: str) -> ToggledStep:
    connection.execute(steps.update().where(steps.c.id == step.id).values(state=after))
    _toggle_evidence(connection, step, after == DONE)
    if step.kind in (*DOCUMENT_KINDS, *GLOSSARY_KINDS, Kind.REJECT):
        return ToggledStep(step, None)
    toggle = _toggle_merge if step.kind == Kind.MERGE else _toggle_own_judgements
    touched = toggle(connection, step.id, after == DONE)
    if step.kind in _ADDING_KINDS:
        brought = terms.c.step_id == step.id
        connection.execute(terms.update().where(brought).values(listed=after == DONE))
        touched |= set(connection.scalars(select(terms.c.id).where(brought)))
    if step.kind == Kind.CORRECT:
        connection.execute(suggestions.delete().where(suggestions.c.term_id.in_(touched)))
    stale = touched | follow_corrections(connection)
    update_derived_state(connection, stale)
    if step.kind in (*_LISTING_KINDS, Kind.EDIT):
        update_cells(connection, stale | terms_of_sheets(connection, step.id))
    if not touched or step.kind in _ADDING_KINDS or (len(touched) > 1 and step.kind != Kind.CORRECT):
        return ToggledStep(step, None)
    return ToggledStep(step, canonical_ids(connection, touched)[min(touched)])


def _toggle_evidence(connection: Connection, step: StepInfo, stand: bool) -> None:
    connection.execute(verdicts.update().where(verdicts.c.step_id == step.id).values(stands=stand))
    if step.kind in DOCUMENT_KINDS:
        ids = select(document_changes.c.document_id).where(document_changes.c.step_id == step.id)
        is_listed = stand == (step.kind == Kind.ADD_DOCUMENTS)
        connection.execute(documents.update().where(documents.c.id.in_(ids)).values(listed=is_listed))
    if step.kind in GLOSSARY_KINDS:
        changes = glossary_changes.select().where(glossary_changes.c.step_id == step.id)
        for _step_id, glossary_id, attached in connection.execute(changes).all():
            changed = glossaries.update().where(glossaries.c.id == glossary_id)
            connection.execute(changed.values(attached=attached == stand))


def _toggle_own_judgements(connection: Connection, step_id: int, stand: bool) -> set[int]:
    made = judgements.c.step_id == step_id
    connection.execute(
        judgements.update()
        .where(made, judgements.c.undo_count != ABSENT, judgements.c.undo_count % 2 == int(stand))
        .values(undo_count=judgements.c.undo_count + 1)
    )
    return set(connection.scalars(select(judgements.c.term_id).where(made)))


def _toggle_merge(connection: Connection, step_id: int, stand: bool) -> set[int]:
    """Undo or redo a merge, and return the terms that it touched.

    Undo counts are put back, not raised, so that undoing a merge retracts nobody else's work.
    """
    old, new = (merge_changes.c.before, merge_changes.c.after)[:: 1 if stand else -1]
    changed = (merge_changes.c.step_id == step_id) & (merge_changes.c.judgement_id == judgements.c.id)
    connection.execute(
        judgements.update().where(changed, judgements.c.undo_count == old).values(undo_count=new)
    )
    return set(connection.scalars(select(judgements.c.term_id).where(changed)))
