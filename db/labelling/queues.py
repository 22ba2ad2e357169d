"""Which term comes next."""

from collections.abc import Collection
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, exists, extract, func, select, true

from core.i18n import _
from core.standing import LATER, Status
from db.history.cells import column_order
from db.history.terms import standings_in
from db.store.project import Project
from db.store.schema import SUGGESTER, cells, leases, suggestions, terms, voters
from db.store.settings import settings_in
from db.store.sql import insert_many, read_meta, write_meta

# A term that was open on someone's screen returns to the queue after this long.
LEASE_SECONDS = 600


class Order(StrEnum):
    IMPORTED = "imported"
    UNCERTAIN = "uncertain"
    CONFIDENT = "confident"
    SIMILAR = "similar"

    @property
    def label(self) -> str:
        return {
            Order.IMPORTED: _("As imported"),
            Order.UNCERTAIN: _("Most uncertain first"),
            Order.CONFIDENT: _("Most confident first"),
            Order.SIMILAR: _("Similar terms together"),
        }[self]


class ColumnOrder(NamedTuple):
    """A queue order by one of the user's own columns. Terms that are blank there come last."""

    column: str
    descending: bool = True

    @property
    def label(self) -> str:
        template = _("{column}, highest first") if self.descending else _("{column}, lowest first")
        return template.format(column=self.column)


QueueOrder = Order | ColumnOrder
# The orders that go by the stored predictions.
BY_CONFIDENCE = (Order.UNCERTAIN, Order.CONFIDENT)


def stored_order(stored: Any) -> QueueOrder:
    """Turn a queue order that was stored as JSON back into an order."""
    return Order(stored) if isinstance(stored, str) else ColumnOrder(*stored)


# No other order teaches much faster; see benchmarks/queue_orders.py.
DEFAULT_ORDER = Order.IMPORTED


def next_terms(
    project: Project, order: QueueOrder, count: int = 1, besides: Collection[int] = ()
) -> list[int]:
    """Return terms that still need this annotator, besides those that they have on screen.

    On a server, both kinds are held for them until the next call.
    """
    conditions = [_not_voted_by(project.own_keys), *[terms.c.id.not_in(besides)] * bool(besides)]
    if not project.is_server:
        with project.read() as connection:
            return _pick(connection, order, count, conditions)
    with project.write(None) as connection:
        now = float(connection.scalar(select(extract("epoch", func.clock_timestamp()))) or 0)
        connection.execute(
            leases.delete().where((leases.c.annotator == project.annotator) | (leases.c.expires < now))
        )
        # A holder who has voted is counted among the votes already.
        voted = exists().where(voters.c.term_id == leases.c.term_id, voters.c.annotator == leases.c.annotator)
        holders = select(func.count()).where(leases.c.term_id == terms.c.id, ~voted).scalar_subquery()
        free = terms.c.votes + holders < settings_in(connection).votes_needed
        picked = _pick(connection, order, count, [*conditions, free])
        held = [
            {"term_id": each, "annotator": project.annotator, "expires": now + LEASE_SECONDS}
            for each in {*besides, *picked}
        ]
        insert_many(connection, leases, held)
        return picked


def waiting_terms_in(
    connection: Connection, project: Project, order: QueueOrder, count: int, *conditions: Any
) -> list[int]:
    """Return the coming terms that meet some conditions, without holding them as `next_terms` does."""
    return _pick(connection, order, count, [_not_voted_by(project.own_keys), *conditions])


def release_terms(project: Project) -> None:
    if project.is_server:
        with project.write(None) as connection:
            connection.execute(leases.delete().where(leases.c.annotator == project.annotator))


@cache
def _not_voted_by(keys: tuple[str, ...]) -> Any:
    # As a correlated count, this cannot become a join over all of the annotator's votes.
    mine = select(func.count()).where(voters.c.term_id == terms.c.id, voters.c.annotator.in_(keys))
    return mine.scalar_subquery() == 0


def _pick(connection: Connection, order: QueueOrder, count: int, conditions: list[Any]) -> list[int]:
    query = select(terms.c.id).where(*conditions).limit(count)
    if isinstance(order, ColumnOrder):
        # A subquery, since a join could start from the terms and then have to sort them all.
        waiting = select(terms.c.wanted).where(terms.c.id == cells.c.term_id, *conditions).scalar_subquery()
        picked: list[int] = []
        for part in column_order(*order):
            picked += connection.scalars(part.where(waiting).limit(count - len(picked)))
        if len(picked) == count:
            return picked
        rest = query.where(terms.c.id.not_in(picked), terms.c.wanted == true())
        return [*picked, *connection.scalars(rest.order_by(terms.c.position, terms.c.id))][:count]
    if order in BY_CONFIDENCE:
        keys = [suggestions.c.confidence, suggestions.c.term_id]
        ranked = (
            query.join_from(suggestions, terms)
            .where(suggestions.c.role == SUGGESTER, suggestions.c.wanted == true())
            .order_by(*(key.desc() if order == Order.CONFIDENT else key for key in keys))
        )
        # Until predictions are in, the order is as imported.
        if picked := list(connection.scalars(ranked)):
            return picked
    keys = [terms.c.ending] if order == Order.SIMILAR else [terms.c.position, terms.c.id]
    return list(connection.scalars(query.where(terms.c.wanted == true()).order_by(*keys)))


def deferred_terms(project: Project) -> list[int]:
    """Return the terms that this annotator put off, and that still need an answer."""
    mine = voters.c.annotator.in_(project.own_keys) & terms.c.wanted
    with project.read() as connection:
        ids = list(connection.scalars(select(terms.c.id).join(voters).where(mine).order_by(terms.c.position)))
        standings = standings_in(connection, ids)
    return [
        term_id
        for term_id in ids
        if any(
            each.annotator in project.own_keys and each.value == LATER for each in standings[term_id].labels
        )
    ]


def disputed_terms(project: Project) -> list[int]:
    """Open conflicts, then rulings with new dissent."""
    query = select(terms.c.id).where((terms.c.status == Status.CONFLICT.value) | terms.c.dissent)
    with project.read() as connection:
        return list(connection.scalars(query.order_by(terms.c.dissent, terms.c.position)))


def read_bookmark(project: Project) -> dict[str, Any]:
    with project.read() as connection:
        return next(filter(None, (read_meta(connection, f"bookmark:{key}") for key in project.own_keys)), {})


def write_bookmark(project: Project, bookmark: dict[str, Any]) -> None:
    with project.write(None) as connection:
        write_meta(connection, f"bookmark:{project.annotator}", bookmark)
