"""Settings that belong to a project and travel with it."""

from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from sqlalchemy import Connection, and_, not_, select

from core.models.kinds import DEFAULT_KIND
from core.rules import Rules
from core.standing import UNQUEUED
from db.store.awaited import TERM_IS_AWAITED
from db.store.project import Project
from db.store.schema import suggestions, terms
from db.store.sql import read_meta, write_meta


@dataclass(frozen=True)
class Settings:
    starter: str = "none"
    kind: str = DEFAULT_KIND
    # New labels between automatic retrains; 0 turns them off.
    retrain_after: int = 50
    votes_needed: int = 1
    # Per cent of cards shown with no suggestion.
    blind_share: int = 0
    guidelines: str = ""
    rules: Rules = field(default_factory=Rules)
    # In a work package: whose it is.
    assigned_to: str = ""
    active_model: int | None = None
    compared_model: int | None = None
    segmenter: int | None = None


def settings_in(connection: Connection) -> Settings:
    stored = read_meta(connection, "settings") or {}
    stored["rules"] = Rules.from_stored(stored.get("rules", {}))
    return Settings(**{each.name: stored[each.name] for each in fields(Settings) if each.name in stored})


def change_settings_in(connection: Connection, **changes: Any) -> Settings:
    before = settings_in(connection)
    after = replace(before, **changes)
    write_meta(connection, "settings", asdict(after))
    if after.votes_needed != before.votes_needed:
        refresh_wanted(connection)
    return after


TERM_IS_WANTED = select(terms.c.wanted).where(terms.c.id == suggestions.c.term_id).scalar_subquery()


def refresh_wanted(connection: Connection) -> None:
    """Work out again which terms the queues offer, after a change to the settings or the packages."""
    lacks_votes = terms.c.votes < settings_in(connection).votes_needed
    is_queued = terms.c.status.not_in([status.value for status in UNQUEUED])
    wanted = and_(is_queued, not_(terms.c.ruled), lacks_votes, ~TERM_IS_AWAITED)
    connection.execute(terms.update().where(terms.c.wanted != wanted).values(wanted=wanted))
    connection.execute(suggestions.update().values(wanted=TERM_IS_WANTED))


def read_settings(project: Project) -> Settings:
    with project.read() as connection:
        return settings_in(connection)


def change_settings(project: Project, **changes: Any) -> Settings:
    with project.write() as connection:
        return change_settings_in(connection, **changes)


def change_rules(project: Project, rules: Rules) -> Rules:
    """Check and store the list's rules. Return them as they are stored."""
    return change_settings(project, rules=rules.checked()).rules
