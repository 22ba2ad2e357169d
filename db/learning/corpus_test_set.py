"""Recovering the rows of the PKU corpus's test file from a project that imported it."""

import json

from sqlalchemy import func, select

from core.formats import pku
from core.standing import Subject
from core.terms import Example, Form, Split
from db.store.project import Project
from db.store.schema import judgements, terms

# A few rows may be missing, since a term that was in the project before the corpus keeps its split.
_LEAST_SHARE = 0.98


def corpus_test_rows(project: Project) -> list[tuple[int, Example]]:
    """Return the test file's rows as (term id, example with one answer), or [] without the corpus."""
    imported = (
        (judgements.c.annotator == pku.ANNOTATOR)
        & (judgements.c.subject == Subject.LABEL.value)
        & (judgements.c.undo_count % 2 == 0)
    )
    is_test = terms.c.split == Split.TEST.value
    labels = judgements.join(terms)
    with project.read() as connection:
        # The test file is imported first. The other two files then add answers to some of its terms.
        of_new_terms = imported & (terms.c.step_id == judgements.c.step_id) & ~is_test
        end = connection.scalar(select(func.min(judgements.c.id)).select_from(labels).where(of_new_terms))
        query = select(terms.c.id, terms.c.text, judgements.c.value).select_from(labels)
        found = connection.execute(query.where(imported, is_test, judgements.c.id < (end or 0))).all()
    rows = {(term_id, text, answer) for term_id, text, value in found for answer in json.loads(value)}
    if not _LEAST_SHARE * pku.TEST_ROWS <= len(rows) <= pku.TEST_ROWS / _LEAST_SHARE:
        return []
    return [(term_id, Example(Form(text), (answer,))) for term_id, text, answer in sorted(rows, key=str)]
