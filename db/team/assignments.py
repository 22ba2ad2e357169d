"""Who was given which terms, how far each person is, and taking terms back."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select

from core.errors import UserError
from core.i18n import _
from core.standing import Standing, Status
from db.history.terms import standings_in
from db.store.awaited import TERM_IS_AWAITED
from db.store.project import Project
from db.store.schema import assignments, packages, terms, voters
from db.store.settings import refresh_wanted
from db.store.sql import chunks, insert_many, next_id

# The term that an assignment is about now, after any corrections.
_TERM = func.coalesce(terms.c.corrected_to, terms.c.id)
_ASSIGNED = assignments.join(terms).join(packages)


class State(StrEnum):
    ANSWERED = "answered"
    DEFERRED = "deferred"
    WAITING = "waiting"
    TAKEN_BACK = "taken_back"


class Assignment(NamedTuple):
    annotator: str
    package: str
    term_id: int
    term: str
    state: State
    is_check: bool
    # For an answered check: whether every answer given is among the settled ones.
    is_right: bool | None


@dataclass
class Workload:
    """One person's terms, as ids. Checks count among them, as they do in that person's own package."""

    annotator: str
    packages: list[str] = field(default_factory=list)
    terms: dict[State, list[int]] = field(default_factory=lambda: {state: [] for state in State})
    checks_right: list[int] = field(default_factory=list)
    checks_wrong: list[int] = field(default_factory=list)

    @property
    def given(self) -> list[int]:
        return [term_id for term_ids in self.terms.values() for term_id in term_ids]

    @property
    def unfinished(self) -> list[int]:
        return self.terms[State.WAITING] + self.terms[State.DEFERRED]

    @property
    def checks_answered(self) -> list[int]:
        return self.checks_right + self.checks_wrong


def terms_that_are_out(connection: Connection) -> set[int]:
    """Return the ids of the terms that were handed out and not taken back."""
    return set(connection.scalars(select(_TERM).select_from(_ASSIGNED).where(~assignments.c.taken_back)))


def count_awaited(project: Project) -> int:
    """Count the terms that the queues skip because they are out in work packages."""
    with project.read() as connection:
        is_open = terms.c.status.in_([Status.UNLABELLED.value, Status.DEFERRED.value, Status.UNCHECKED.value])
        return connection.execute(select(func.count(terms.c.id)).where(is_open, TERM_IS_AWAITED)).scalar_one()


def terms_met_by(connection: Connection, annotator: str) -> set[int]:
    """Return the ids of the terms that this person was ever given, or has labelled."""
    given = select(_TERM).select_from(_ASSIGNED).where(packages.c.annotator == annotator)
    named = (voters.c.annotator == annotator) | voters.c.annotator.startswith(
        annotator + "\t", autoescape=True
    )
    return {*connection.scalars(given), *connection.scalars(select(voters.c.term_id).where(named))}


def count_packages(connection: Connection) -> int:
    return connection.execute(select(func.count(packages.c.id))).scalar_one()


def packages_made_for(connection: Connection, annotator: str) -> int:
    return connection.execute(select(func.count()).where(packages.c.annotator == annotator)).scalar_one()


def record_package(
    connection: Connection, annotator: str, name: str, term_ids: Iterable[int], check_ids: set[int]
) -> None:
    package_id = next_id(connection, packages)
    insert_many(
        connection,
        packages,
        [{"id": package_id, "annotator": annotator, "name": name, "made_at": time.time()}],
    )
    rows = [
        {"package_id": package_id, "term_id": each, "is_check": each in check_ids, "taken_back": False}
        for each in term_ids
    ]
    insert_many(connection, assignments, rows)


def list_assignments(project: Project) -> Iterator[Assignment]:
    """Yield each term that was handed out and is still in the project, oldest package first."""
    query = select(
        packages.c.annotator,
        packages.c.name,
        _TERM.label("term_id"),
        assignments.c.is_check,
        assignments.c.taken_back,
    )
    with project.read() as connection:
        rows = connection.execute(
            query.select_from(_ASSIGNED).order_by(packages.c.id, terms.c.position)
        ).all()
    for chunk in chunks(rows):
        shown = terms.c.id.in_({row.term_id for row in chunk}) & (terms.c.status != Status.HIDDEN.value)
        with project.read() as connection:
            found = connection.execute(select(terms.c.id, terms.c.text, terms.c.status).where(shown)).all()
            standings = standings_in(
                connection, [term.id for term in found if term.status != Status.UNLABELLED]
            )
        texts = {term.id: term.text for term in found}
        for row in chunk:
            if row.term_id in texts:
                yield _assignment(row, texts[row.term_id], standings.get(row.term_id) or Standing())


def _assignment(row: Any, text: str, standing: Standing) -> Assignment:
    labels = [each for each in standing.labels if each.annotator == row.annotator]
    answers = {answer for label in labels for answer in label.answers}
    unanswered = State.TAKEN_BACK if row.taken_back else State.DEFERRED if labels else State.WAITING
    is_scored = answers and standing.answers and row.annotator in standing.checked
    is_right = answers <= set(standing.answers) if is_scored else None
    state = State.ANSWERED if answers else unanswered
    return Assignment(row.annotator, row.name, row.term_id, text, state, row.is_check, is_right)


def workloads(project: Project) -> list[Workload]:
    """Return each person's progress. A term that they got twice counts as it stands in the later package."""
    latest: dict[str, dict[int, Assignment]] = defaultdict(dict)
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for each in list_assignments(project):
        latest[each.annotator][each.term_id] = each
        names[each.annotator][each.package] = None
    found = [Workload(annotator, list(names[annotator])) for annotator in latest]
    for workload in found:
        for term_id, each in latest[workload.annotator].items():
            workload.terms[each.state].append(term_id)
            if each.is_right is not None:
                (workload.checks_right if each.is_right else workload.checks_wrong).append(term_id)
    return found


def take_back(project: Project, annotator: str) -> int:
    """Free a person's unfinished terms for the next split, and count them. Late answers still merge."""
    workload = next((each for each in workloads(project) if each.annotator == annotator), None)
    if workload is None:
        raise UserError(_("{name} was given no work package from this project.").format(name=annotator))
    theirs = assignments.c.package_id.in_(select(packages.c.id).where(packages.c.annotator == annotator))
    with project.write() as connection:
        for chunk in chunks(workload.unfinished):
            spellings = select(terms.c.id).where(terms.c.id.in_(chunk) | terms.c.corrected_to.in_(chunk))
            connection.execute(
                assignments.update()
                .where(theirs, assignments.c.term_id.in_(spellings))
                .values(taken_back=True)
            )
        refresh_wanted(connection)
    return len(workload.unfinished)
