"""Glossaries attached to a project. They suggest answers, and add no terms."""

import datetime
import time
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from core.chinese import folded
from core.errors import UserError
from core.i18n import _
from core.known.answers import Statement
from core.progress import Progress, Reporter, silent
from core.terms import Answer
from db.history.undo import GLOSSARY_KINDS, Kind, Step, new_step
from db.known.lookup import Lookup
from db.store.project import Project
from db.store.schema import DROPPED, glossaries, glossary_changes, steps, terms
from db.store.schema import glossary_entries as entries
from db.store.sql import chunks, insert_many, next_id

if TYPE_CHECKING:
    from core.formats.term_lists.reading import TermList
    from core.formats.term_lists.table import Row

Pair = tuple[str, Answer]
# The newest glossary first, so that a correction outranks what it corrects.
_STATED = (
    select(entries.c.full_form, entries.c.abbreviation, glossaries.c.name)
    .join_from(entries, glossaries)
    .where(entries.c.folded.in_(bindparam("keys", expanding=True)), glossaries.c.attached)
    .order_by(glossaries.c.id.desc(), entries.c.number)
)


class Glossary(NamedTuple):
    name: str
    terms: int


class Version(NamedTuple):
    """One stored copy of a glossary, attached or not."""

    number: int
    name: str
    terms: int
    attached: bool
    # Unknown for what an older release stored.
    added_at: float | None

    @property
    def added(self) -> str:
        return f"{datetime.datetime.fromtimestamp(self.added_at):%Y-%m-%d %H:%M}" if self.added_at else ""


class Attached(NamedTuple):
    glossary: Glossary
    # Whether it took the place of one with the same name.
    replaced: bool
    # Rows that were rejected, or whose answer was unclear.
    left_out: tuple["Row", ...] = ()

    def summary(self) -> str:
        lines = [
            _("Attached {name}. Terms with an answer: {terms:,}.").format(**self.glossary._asdict()),
            *[_("It replaces the earlier glossary of that name, which is kept and can be restored.")]
            * self.replaced,
            *[_("Rows left out: {count:,}.").format(count=len(self.left_out))] * bool(self.left_out),
        ]
        return "\n".join(lines)


def glossary_statements(lookup: Lookup) -> Iterator[Statement]:
    for full_form, answer, name in lookup.connection.execute(_STATED, {"keys": lookup.keys}):
        yield Statement(full_form, answer, "glossary", name)


def attach_table(project: Project, table: "TermList", report: Reporter = silent) -> Attached:
    """Attach a table as a glossary. Only its full forms and answers are stored."""
    pairs: list[Pair] = []
    left_out: list[Row] = []
    for rows in chunks(table.rows()):
        report(Progress(_("Reading the file")))
        pairs += [(row.term, answer) for row in rows for answer in row.answers]
        left_out += [row for row in rows if row.outcome]
    name = f"{table.name} · {table.sheet}" if len(table.sheet_names) > 1 else table.name
    return attach_pairs(project, name, pairs)._replace(left_out=tuple(left_out))


def attach_pairs(project: Project, name: str, pairs: Collection[Pair]) -> Attached:
    if not pairs:
        raise UserError(_("{name} holds no answers, so it cannot serve as a glossary.").format(name=name))
    pairs = list(dict.fromkeys(pairs))
    with new_step(project, Kind.ATTACH_GLOSSARY, name) as step:
        connection = step.connection
        namesakes = connection.scalars(select(glossaries.c.id).where(glossaries.c.name == name)).all()
        same = next((each for each in namesakes if _pairs_of(connection, each) == pairs), None)
        replaced = _use_version(step, name, same or _store(connection, name, pairs, attached=False))
    return Attached(Glossary(name, len({full_form for full_form, _answer in pairs})), replaced)


def list_glossaries(project: Project) -> list[Glossary]:
    """List the attached glossaries, in the order in which they are consulted."""
    with project.read() as connection:
        return [Glossary(each.name, each.terms) for each in _versions(connection, glossaries.c.attached)]


def list_versions(project: Project) -> list[Version]:
    """List the attached glossaries, then the detached and replaced ones, each with the newest first."""
    with project.read() as connection:
        return _versions(connection)


def detach_glossary(project: Project, name: str) -> None:
    with new_step(project, Kind.DETACH_GLOSSARY, name) as step:
        if not _use_version(step, name, None):
            raise UserError(_("No glossary called {name} is attached.").format(name=name))


def restore_glossary(project: Project, name: str, number: int | None = None) -> Attached:
    """Attach a detached or replaced glossary again: the version with that number, or else the newest."""
    with new_step(project, Kind.ATTACH_GLOSSARY, name) as step:
        found = _versions(step.connection, glossaries.c.name == name, ~glossaries.c.attached)
        version = next((each for each in found if number in (None, each.number)), None)
        if version is None:
            raise UserError(_("The project keeps no such earlier glossary: {name}").format(name=name))
        return Attached(Glossary(name, version.terms), _use_version(step, name, version.number))


def copy_glossaries(project: Project, package: Connection, texts: Iterable[str]) -> None:
    """Copy into a work package what the glossaries say about its terms, and nothing else."""
    by_name: dict[str, list[Pair]] = {each.name: [] for each in reversed(list_glossaries(project))}
    for keys in chunks(dict.fromkeys(map(folded, texts))):
        with project.read() as connection:
            for each in glossary_statements(Lookup(connection, keys)):
                by_name.setdefault(each.source, []).append((each.full_form, each.abbreviation))
    for name, pairs in by_name.items():
        if pairs:
            _store(package, name, pairs)


def withhold_detached_glossaries(copy: Connection) -> None:
    """Take the detached and replaced glossaries out of a copy, with the steps that name them."""
    copy.execute(glossary_changes.delete())
    names_them = steps.c.kind.in_([kind.value for kind in GLOSSARY_KINDS])
    copy.execute(steps.update().where(names_them).values(state=DROPPED, detail=""))
    detached = select(glossaries.c.id).where(~glossaries.c.attached)
    copy.execute(entries.delete().where(entries.c.glossary_id.in_(detached)))
    copy.execute(glossaries.delete().where(~glossaries.c.attached))


def withhold_glossaries(copy: Connection) -> None:
    """Leave a copy only the attached entries for its own terms, as a work package has."""
    withhold_detached_glossaries(copy)
    copy.execute(entries.delete().where(entries.c.folded.not_in(select(terms.c.folded))))
    copy.execute(glossaries.delete().where(glossaries.c.id.not_in(select(entries.c.glossary_id))))


def _store(connection: Connection, name: str, pairs: Iterable[Pair], attached: bool = True) -> int:
    glossary_id = next_id(connection, glossaries)
    connection.execute(
        glossaries.insert().values(id=glossary_id, name=name, attached=attached, added_at=time.time())
    )
    rows = (
        {
            "glossary_id": glossary_id,
            "number": at,
            "folded": folded(text),
            "full_form": text,
            "abbreviation": answer,
        }
        for at, (text, answer) in enumerate(dict.fromkeys(pairs))
    )
    for chunk in chunks(rows):
        insert_many(connection, entries, chunk)
    return glossary_id


def _versions(connection: Connection, *conditions: Any) -> list[Version]:
    count = func.count(entries.c.full_form.distinct())
    query = (
        select(glossaries.c.id, glossaries.c.name, count, glossaries.c.attached, glossaries.c.added_at)
        .join_from(glossaries, entries)
        .where(*conditions)
        .group_by(glossaries.c.id)
        .order_by(glossaries.c.attached.desc(), glossaries.c.id.desc())
    )
    return [Version(*row) for row in connection.execute(query)]


def _pairs_of(connection: Connection, glossary_id: int) -> list[Pair]:
    query = select(entries.c.full_form, entries.c.abbreviation).where(entries.c.glossary_id == glossary_id)
    return [(text, answer) for text, answer in connection.execute(query.order_by(entries.c.number))]


def _use_version(step: Step, name: str, glossary_id: int | None) -> bool:
    """Leave only this glossary attached under the name, or none. Returns whether another was detached."""
    query = select(glossaries.c.id, glossaries.c.attached).where(glossaries.c.name == name)
    changes = [
        {"step_id": step.id, "glossary_id": id_, "attached": not attached}
        for id_, attached in step.connection.execute(query)
        if attached != (id_ == glossary_id)
    ]
    for each in changes:
        changed = glossaries.update().where(glossaries.c.id == each["glossary_id"])
        step.connection.execute(changed.values(attached=each["attached"]))
    insert_many(step.connection, glossary_changes, changes)
    step.changed_anything = bool(changes)
    return not all(each["attached"] for each in changes)
