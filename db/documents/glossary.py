"""Using the finished list on a text."""

from sqlalchemy import select

from core.documents.examples import best_sentences
from core.documents.expansion import Mark, check_text, find_abbreviations
from core.progress import Reporter, silent
from db.documents.examples import examples_in
from db.documents.library import load_corpus
from db.history.terms import IS_FINISHED
from db.store.project import Project
from db.store.schema import answers, terms

_SENTENCES = 20


def expand(project: Project, text: str, report: Reporter = silent) -> list[Mark]:
    check_text(text)
    query = select(terms.c.text, answers.c.abbreviation).join(answers).order_by(terms.c.position)
    with project.read() as connection:
        rows = connection.execute(query.where(IS_FINISHED, answers.c.abbreviation.is_not(None)))
        pairs = [(full_form, abbreviation) for full_form, abbreviation in rows]

    def usual_context(full_form: str) -> str:
        with project.read() as connection:
            kept = [each.sentence for each in examples_in(connection, [full_form])]
        quoted = best_sentences(load_corpus(project), full_form, count=_SENTENCES)
        return "\n".join([full_form, *kept, *(each.sentence for each in quoted)])

    return find_abbreviations(text, pairs, usual_context, report)
