"""Glossaries attached to a project. They suggest answers, and add no terms."""

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from core.chinese import folded
from core.errors import UserError
from core.i18n import _
from core.known.answers import Statement
from core.progress import Progress, Reporter, silent
from core.terms import Answer
from db.known.lookup import Lookup
from db.store.project import Project
from db.store.schema import glossaries, terms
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
    .where(entries.c.folded.in_(bindparam("keys", expanding=True)))
    .order_by(glossaries.c.id.desc(), entries.c.number)
)


class Glossary(NamedTuple):
    name: str
    terms: int


class Attached(NamedTuple):
    glossary: Glossary
    # Whether it took the place of one with the same name.
    replaced: bool
    # Rows that were rejected, or whose answer was unclear.
    left_out: tuple["Row", ...] = ()

    def summary(self) -> str:
        lines = [
            _("Attached {name}. Terms with an answer: {terms:,}.").format(**self.glossary._asdict()),
            *[_("It replaces the earlier glossary of that name.")] * self.replaced,
            *[_("Rows left out: {count:,}.").format(count=len(self.left_out))] * bool(self.left_out),
        ]
        return "\n".join(lines)


def glossary_statements(lookup: Lookup) -> Iterator[Statement]:
    for full_form, answer, name in lookup.connection.execute(_STATED, {"keys": lookup.keys}):
        yield Statement(full_form, answer, "glossary", name)


def attach_table(project: Project, table: "TermList", report: Reporter = silent) -> Attached:
    """Only full forms and answers are stored, and none of the file's other columns."""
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
    with project.write() as connection:
        replaced = _remove(connection, name)
        _store(connection, name, pairs)
    return Attached(Glossary(name, len({full_form for full_form, _answer in pairs})), replaced)


def list_glossaries(project: Project) -> list[Glossary]:
    """In the order in which they are consulted."""
    query = (
        select(glossaries.c.name, func.count(entries.c.full_form.distinct()))
        .join_from(glossaries, entries)
        .group_by(glossaries.c.id)
        .order_by(glossaries.c.id.desc())
    )
    with project.read() as connection:
        return [Glossary(*row) for row in connection.execute(query)]


def detach_glossary(project: Project, name: str) -> None:
    with project.write() as connection:
        if not _remove(connection, name):
            raise UserError(_("No glossary called {name} is attached.").format(name=name))


def copy_glossaries(project: Project, package: Connection, texts: Iterable[str]) -> None:
    """Only what they say about these terms: the rest is not for whoever gets the package."""
    by_name: dict[str, list[Pair]] = {each.name: [] for each in reversed(list_glossaries(project))}
    for keys in chunks(dict.fromkeys(map(folded, texts))):
        with project.read() as connection:
            for each in glossary_statements(Lookup(connection, keys)):
                by_name.setdefault(each.source, []).append((each.full_form, each.abbreviation))
    for name, pairs in by_name.items():
        if pairs:
            _store(package, name, pairs)


def withhold_glossaries(copy: Connection) -> None:
    """Leave a copy only the entries for its own terms, as a work package has."""
    copy.execute(entries.delete().where(entries.c.folded.not_in(select(terms.c.folded))))
    copy.execute(glossaries.delete().where(glossaries.c.id.not_in(select(entries.c.glossary_id))))


def _store(connection: Connection, name: str, pairs: Iterable[Pair]) -> None:
    glossary_id = next_id(connection, glossaries)
    connection.execute(glossaries.insert().values(id=glossary_id, name=name))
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


def _remove(connection: Connection, name: str) -> bool:
    named = glossaries.c.name == name
    connection.execute(
        entries.delete().where(entries.c.glossary_id.in_(select(glossaries.c.id).where(named)))
    )
    return connection.execute(glossaries.delete().where(named)).rowcount > 0
