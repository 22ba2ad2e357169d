"""The labels as they stood when a model was trained."""

from sqlalchemy import select

from core.standing import FINISHED
from core.terms import Example, Form, Split, Word
from db.history.derived_state import derive, terms_with_judgements
from db.history.terms import scan
from db.store.project import Project
from db.store.schema import judgements, terms
from db.store.sql import chunks


def examples_until(project: Project, last_judgement: int) -> dict[Split, list[Example]]:
    """Return the labels as they stood at a judgement, by split.

    Judgements that were undone since are left out, and corrected terms have their present spelling.
    """
    examples: dict[Split, list[Example]] = {split: [] for split in Split}
    for rows in scan(project, select(terms.c.id, terms.c.split)):
        with project.read() as connection:
            judged = {
                each[0].id: each for each in terms_with_judgements(connection, [row.id for row in rows])
            }
            uids = [each.uid for _term, _listed, found in judged.values() for each in found]
            later = {
                uid
                for chunk in chunks(uids)
                for uid, number in connection.execute(
                    select(judgements.c.uid, judgements.c.id).where(judgements.c.uid.in_(chunk))
                )
                if number > last_judgement
            }
        for row in rows:
            term, listed, found = judged[row.id]
            standing = derive(term, listed, [each for each in found if each.uid not in later])
            if standing.status in FINISHED and (row.split == Split.TRAIN or not standing.in_bulk):
                words = tuple(map(Word, standing.words)) if "".join(standing.words) == term.text else None
                example = Example(Form(term.text, words), standing.answers, standing.tags)
                examples[Split(row.split)].append(example)
    return examples
