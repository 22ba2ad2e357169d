"""The labels that a model adapts to between retrains."""

from sqlalchemy import select

from core.standing import FINISHED
from core.terms import Split
from db.history.terms import Term, terms_in
from db.store.project import Project
from db.store.schema import judgements
from db.store.settings import read_settings

# Enough to hold as many labels as a model adapts to, beside test terms, notes and changes of mind.
_JUDGEMENTS_READ = 300


def latest_labels(project: Project) -> list[Term]:
    """Oldest first. Test terms are never learned from."""
    query = (
        select(judgements.c.term_id)
        .where(judgements.c.undo_count % 2 == 0)
        .order_by(judgements.c.id.desc())
        .limit(_JUDGEMENTS_READ)
    )
    with project.read() as connection:
        newest_first = list(dict.fromkeys(connection.scalars(query)))
        found = terms_in(connection, newest_first[::-1])
    return [term for term in found if term.status in FINISHED and term.split != Split.TEST]


def labels_to_adapt_to(project: Project) -> list[Term]:
    """Turning retraining off keeps the model exactly as it is."""
    return latest_labels(project) if read_settings(project).retrain_after else []
