"""Verifying a project."""

from collections.abc import Callable
from functools import partial

from sqlalchemy import func, select

from core.i18n import _
from core.progress import Progress, Reporter, silent
from db.history.derived_state import derive, standing_columns, terms_with_judgements
from db.history.terms import scan
from db.store.awaited import TERM_IS_AWAITED
from db.store.engine import DamagedProject
from db.store.project import Project
from db.store.schema import terms, totals
from db.store.settings import settings_in
from db.store.sql import next_id

# Keys for search and sorting depend on library versions, and lose nothing by differing.
_VERIFIED = (
    "status",
    "answers",
    "unchecked",
    "in_bulk",
    "decided_by",
    "votes",
    "ruled",
    "dissent",
    "wanted",
    "note",
    "signed_note",
    "words",
    "tags",
    "removed",
)


def require_sound(project: Project) -> None:
    """Raise DamagedProject unless the file passes the thorough check."""
    project.verify(thoroughly=True)


def check_project(project: Project, report: Reporter = silent) -> list[str]:
    """Verify the file, the labels and the models, and return a message for each problem."""
    report(Progress(_("Checking the project"), 0))
    try:
        require_sound(project)
        return [*_stale_terms(project, report), *_damaged_models(project)]
    except DamagedProject as error:
        return [str(error)]
    except (ValueError, TypeError):
        return [str(DamagedProject(project.location))]


def _stale_terms(project: Project, report: Reporter) -> list[str]:
    stale = []
    for rows in scan(project, select(terms.c.id)):
        ids = [row.id for row in rows]
        with project.read() as connection:
            report(Progress(_("Checking the project"), ids[0] / next_id(connection, terms)))
            needed = settings_in(connection).votes_needed
            query = select(terms, TERM_IS_AWAITED.label("awaited")).where(terms.c.id.in_(ids))
            stored = {row["id"]: row for row in connection.execute(query).mappings()}
            for row, listed, found in terms_with_judgements(connection, ids):
                derived = standing_columns(row.text, derive(row, listed, found), needed)
                derived["wanted"] &= not stored[row.id]["awaited"]
                if any(stored[row.id][name] != derived[name] for name in _VERIFIED):
                    stale.append(row.text)
    with project.read() as connection:
        counted = connection.execute(select(terms.c.status, func.count()).group_by(terms.c.status)).all()
        recorded = connection.execute(totals.select().where(totals.c.terms != 0)).all()
    problems = [_("The label of {term} does not match its history.").format(term=text) for text in stale[:20]]
    return problems if set(counted) == set(recorded) else [*problems, _("The totals do not match the terms.")]


def _damaged_models(project: Project) -> list[str]:
    from core.artefact import DamagedModel, OutdatedModel
    from db.learning.stored_models import list_models, list_segmenters, load_model, load_project_segmenter

    loaders: list[tuple[str, Callable[[], object]]] = [
        *((info.title, partial(load_model, project, info)) for info in list_models(project)),
        *(
            (name, partial(load_project_segmenter, project, each))
            for each, name in list_segmenters(project).items()
        ),
    ]
    problems = []
    for name, load in loaders:
        try:
            load()
        except OutdatedModel:
            continue  # It is rebuilt when it is needed.
        except DamagedModel:
            problems.append(_("Model {name} is damaged.").format(name=name))
    return problems
