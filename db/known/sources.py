"""Every source of known answers, in order of trust."""

from collections.abc import Callable, Collection, Iterable, Sequence

from core.chinese import folded
from core.known.answers import KnownAnswer, Statement, known_answers
from core.known.bundled import bundled_statements
from db.history.terms import Term
from db.known.documents import document_statements
from db.known.glossaries import glossary_statements
from db.known.labels import label_statements
from db.known.lookup import Lookup
from db.store.project import Project
from db.store.sql import chunks

SOURCES: tuple[Callable[[Lookup], Iterable[Statement]], ...] = (
    label_statements,
    glossary_statements,
    document_statements,
    lambda lookup: bundled_statements(lookup.keys),
)


def known_for_texts(
    project: Project,
    texts: Sequence[str],
    annotator: Collection[str] | None = None,
    shown_terms: Collection[int] = (),
) -> list[list[KnownAnswer]]:
    """Return each text's known answers, best first. `Lookup` explains the options."""
    found = []
    for chunk in chunks(texts):
        with project.read() as connection:
            lookup = Lookup(connection, list(set(map(folded, chunk))), annotator, shown_terms)
            statements = [statement for source in SOURCES for statement in source(lookup)]
        found += known_answers(chunk, statements)
    return found


def known_for_cards(project: Project, terms: Sequence[Term]) -> list[list[KnownAnswer]]:
    """Return the known answers that the annotator may see while deciding: none is a teammate's."""
    texts = [term.text for term in terms]
    return known_for_texts(project, texts, project.own_keys, {term.id for term in terms})
