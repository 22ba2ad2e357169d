"""Everything that a short form may stand for: what a project holds, and a list of the user's."""

from collections.abc import Collection, Iterator, Sequence
from itertools import compress
from typing import Any

from sqlalchemy import Column, Connection, Row, Select, func, select

from core.chinese import folded
from core.documents.document import title_of
from core.i18n import _
from core.known.answers import Statement
from core.lookup.matching import FullForms, built_in
from db.documents.review import trusted_pairs
from db.history.terms import IS_FINISHED, IS_SHOWN
from db.store.project import Project
from db.store.schema import answers, glossaries, glossary_entries, terms
from db.store.sql import chunks

_TERMS = select(terms.c.text).where(IS_SHOWN).order_by(terms.c.position)
_LABELS = select(terms.c.text, answers.c.abbreviation).join(answers).where(IS_FINISHED).order_by(terms.c.id)
_GLOSSARIES = (
    select(glossary_entries.c.full_form, glossary_entries.c.abbreviation, glossaries.c.name)
    .join_from(glossary_entries, glossaries)
    .where(glossaries.c.attached)
    .order_by(glossaries.c.id.desc(), glossary_entries.c.number)
)


def _rows_giving(
    connection: Connection,
    query: Select[*tuple[Any, ...]],
    short_form: Column[Any],
    keys: Collection[str] | None,
) -> Iterator[Row[*tuple[Any, ...]]]:
    """Yield a query's rows: all, or those whose short form folds to one of `keys`."""
    if keys is None:
        yield from connection.execute(query)
        return
    # No key is stored for short forms, so their spellings are found first.
    stored = connection.scalar(select(func.aggregate_strings(short_form, "\n"))) or ""
    spellings = compress(stored.split("\n"), map(keys.__contains__, folded(stored).split("\n")))
    for chunk in chunks(set(spellings)):
        yield from connection.execute(query.where(short_form.in_(chunk)))


def _statements_in(connection: Connection, keys: Collection[str] | None = None) -> Iterator[Statement]:
    """Yield what the project states, the most trusted first. `keys` narrows labels and glossaries."""
    label = _("Label in the project")
    for text, answer in _rows_giving(connection, _LABELS, answers.c.abbreviation, keys):
        yield Statement(text, answer, "project", label)
    for text, answer, name in _rows_giving(connection, _GLOSSARIES, glossary_entries.c.abbreviation, keys):
        yield Statement(text, answer, "glossary", name)
    for each in trusted_pairs(connection):
        yield Statement(each.full_form, each.abbreviation, "document", title_of(each.document))


def full_forms(project: Project | None, listed: Sequence[Statement] = ()) -> FullForms:
    """Gather the labels, glossaries, documents and terms, and the full forms and pairs of a list."""
    stated, named = [each for each in listed if each.abbreviation], list(listed)
    if project:
        source = _("Term in the project")
        with project.read() as connection:
            named += [Statement(text, None, "term", source) for text in connection.scalars(_TERMS)]
            stated[:0] = _statements_in(connection)
    return FullForms(stated, named)


def stated_full_forms(project: Project, texts: Sequence[str]) -> list[list[Statement]]:
    """List, for each text, the statements that give it as a short form. Nothing is guessed."""
    if not texts:
        return []
    with project.read() as connection:
        own = FullForms(_statements_in(connection, set(map(folded, texts))))
    # Merged twice, the project's statements come first and also win.
    mine, built = map(own.stated_for, texts), map(built_in().stated_for, texts)
    return [list({**first, **later, **first}.values()) for first, later in zip(mine, built, strict=True)]
