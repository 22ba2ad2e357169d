"""Using the finished list on a text."""

from functools import cache

from sqlalchemy import select

from core.documents.document import Document
from core.documents.examples import best_sentences
from core.documents.expansion import Mark, find_abbreviations
from core.documents.mentions import check_text
from core.progress import Reporter, silent
from core.terms import Answer
from db.documents.examples import examples_in
from db.documents.library import load_corpus
from db.history.terms import IS_FINISHED
from db.store.project import Project
from db.store.schema import answers, glossaries, glossary_entries, terms

_SENTENCES = 20
_LABELS = (
    select(terms.c.text, answers.c.abbreviation).join(answers).where(IS_FINISHED).order_by(terms.c.position)
)


def stated_pairs(project: Project) -> list[tuple[str, Answer]]:
    """Return the project's labels, and what its attached glossaries say of other terms."""
    attached = (
        select(glossary_entries.c.full_form, glossary_entries.c.abbreviation)
        .join_from(glossary_entries, glossaries)
        .where(glossaries.c.attached)
        .order_by(glossaries.c.id.desc(), glossary_entries.c.number)
    )
    with project.read() as connection:
        labels = [(full_form, answer) for full_form, answer in connection.execute(_LABELS)]
        labelled = {full_form for full_form, _answer in labels}
        return labels + [
            (full, answer) for full, answer in connection.execute(attached) if full not in labelled
        ]


def expand(project: Project, draft: Document, report: Reporter = silent) -> list[Mark]:
    """Mark the project's labelled abbreviations in a text."""
    check_text(draft.text)
    with project.read() as connection:
        pairs = [(full_form, answer) for full_form, answer in connection.execute(_LABELS) if answer]
    corpus = cache(lambda: load_corpus(project))

    def usual_context(full_form: str) -> str:
        with project.read() as connection:
            kept = [each.sentence for each in examples_in(connection, [full_form])]
        quoted = best_sentences(corpus(), full_form, count=_SENTENCES)
        return "\n".join([full_form, *kept, *(each.sentence for each in quoted)])

    return find_abbreviations(draft, pairs, usual_context, report)
