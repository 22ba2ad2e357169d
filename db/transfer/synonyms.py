"""What to look over before a synonym export, and the choices that the window remembers."""

from collections.abc import Callable

from sqlalchemy import select

from core.formats.answers import shortens
from core.formats.writing.records import SynonymChoices
from core.formats.writing.synonyms import Abbreviations
from db.history.terms import read_terms
from db.queries.browse import Filter, find_terms
from db.store.project import Project
from db.store.schema import examples
from db.store.sql import chunks, plain_rows, read_meta, write_meta

_CHOICES = "synonym_choices"


def local_name_test(project: Project) -> Callable[[str, str], bool]:
    """Return a test of whether an answer means its term only inside one document, as 公司 and 甲方 do.

    Real abbreviations such as 院校 are made of everyday words too. So one that picks characters
    from here and there in its term counts only if it was accepted from a document.
    """
    from core.documents.definitions.local_names import is_local

    with project.read() as connection:
        accepted = set(plain_rows(connection, select(examples.c.term, examples.c.abbreviation)))

    def test(term: str, answer: str) -> bool:
        may_be = answer in term or (term, answer) in accepted or not shortens(answer, term)
        return may_be and is_local(term, answer)

    return test


def abbreviations_of(project: Project, wanted: Filter, with_local_names: bool = False) -> Abbreviations:
    """Return the terms' answers. Those that a synonym file leaves out as local come only on request."""
    is_local = local_name_test(project)
    found = {
        term.text: [
            each
            for each in term.answers or term.unchecked
            if each and (with_local_names or not is_local(term.text, each))
        ]
        for chunk in chunks(find_terms(project, wanted))
        for term in read_terms(project, chunk)
    }
    return {term: answers for term, answers in found.items() if answers}


def last_choices(project: Project) -> SynonymChoices:
    with project.read() as connection:
        one_way, omitted = read_meta(connection, _CHOICES) or (False, [])
    return SynonymChoices(one_way, frozenset(map(tuple, omitted)))


def remember_choices(project: Project, choices: SynonymChoices) -> None:
    with project.write() as connection:
        write_meta(connection, _CHOICES, [choices.one_way, sorted(choices.omitted)])
