"""Stored predictions for the whole project. They order the queue and sort Browse; they are never labels.

Each says which state of the suggester, or which weights of the compared model, made it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import tee
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, func, select

from core.chinese import folded
from core.i18n import _
from core.pinyin import abbreviation_sort_keys
from core.progress import Progress, Reporter, silent
from core.terms import Answer
from db.history.terms import IS_SHOWN, TERM_QUERY, Term, scan, term_of
from db.learning.rebuilding import rebuild
from db.learning.stored_models import ModelInfo, load_model, models_in
from db.learning.suggesting import current_suggester, present_state, up_to_date
from db.store.project import Project
from db.store.schema import COMPARED, SUGGESTER, models, suggestions, terms
from db.store.settings import TERM_IS_WANTED, settings_in
from db.store.sql import chunks, insert_many

if TYPE_CHECKING:
    from core.models.base import Predictor

# So few rows are written without holding up a decision.
_WRITE_BATCH = 500


class Suggestion(NamedTuple):
    abbreviation: Answer
    pattern: str
    confidence: float
    state: str


def predicted(
    predictor: "Predictor", state: str, found: Iterable[Term], on_progress: Callable[[int], None]
) -> Iterator[tuple[Term, Suggestion]]:
    """Yield each term with its first candidate, as that would be stored."""
    from core.models.bulk import predict_many

    found, ahead = tee(found)
    firsts = predict_many(predictor, (term.form for term in ahead), 1, on_progress)
    return ((term, Suggestion(*best, state)) for [best], term in zip(firsts, found, strict=True))


def suggestions_in(
    connection: Connection, term_ids: Sequence[int], role: int = SUGGESTER
) -> dict[int, Suggestion]:
    query = select(suggestions.c.term_id, *(suggestions.c[name] for name in Suggestion._fields))
    if role == COMPARED:
        query = query.where(suggestions.c.state == compared_state(connection))
    return {
        term_id: Suggestion(*rest)
        for chunk in chunks(term_ids)
        for term_id, *rest in connection.execute(
            query.where(suggestions.c.role == role, suggestions.c.term_id.in_(chunk))
        )
    }


def suggestions_due(project: Project, outdated_too: bool = True) -> bool:
    """Say whether any term lacks a prediction, or has one that the latest labels have outdated."""
    state = present_state(project) if outdated_too else None
    return bool(_compared_model_due(project)) or _any_lacking(project, SUGGESTER, state)


def refresh_suggestions(project: Project, report: Reporter = silent) -> bool:
    """Bring the stored predictions of the suggester and the compared model up to date.

    Say whether any changed. With nothing to suggest from they stay due, but nothing changes.
    """
    changed = False
    if _any_lacking(project, SUGGESTER, present_state(project)):
        found = up_to_date(project, report)
        if found.suggester.can_suggest or found.problem:
            suggester = current_suggester(project, report)
            _store(project, SUGGESTER, suggester, suggester.state, _("Suggesting"), report)
            changed = True
        else:
            with project.write(None) as connection:
                outdated = suggestions.delete().where(suggestions.c.role == SUGGESTER)
                changed = connection.execute(outdated).rowcount > 0
    if (info := _compared_model_due(project)) and not rebuild(project, info, report):
        with project.read() as connection:
            state = compared_state(connection)
        stage = _("Predicting with {name}").format(name=info.title)
        _store(project, COMPARED, load_model(project, info), state, stage, report)
        changed = True
    return changed


def compared_state(connection: Connection) -> str:
    """Return the state that the compared model's predictions have if they are up to date."""
    weights = select(models.c.weights).where(models.c.id == settings_in(connection).compared_model)
    return (connection.scalar(weights) or "")[:16]


def _compared_model_due(project: Project) -> ModelInfo | None:
    with project.read() as connection:
        found = models_in(connection, models.c.id == settings_in(connection).compared_model)
        state = compared_state(connection)
    return found[0] if found and _any_lacking(project, COMPARED, state) else None


def _is_lacking(role: int, state: str | None) -> ColumnElement[bool]:
    """Match the terms with no stored prediction in that state, or in any state if it is None."""
    stored = exists().where(suggestions.c.role == role, suggestions.c.term_id == terms.c.id)
    return IS_SHOWN & ~(stored if state is None else stored.where(suggestions.c.state == state))


def _any_lacking(project: Project, role: int, state: str | None) -> bool:
    with project.read() as connection:
        return connection.scalar(select(terms.c.id).where(_is_lacking(role, state)).limit(1)) is not None


def _store(
    project: Project, role: int, predictor: "Predictor", state: str, stage: str, report: Reporter
) -> None:
    is_lacking = _is_lacking(role, state)
    with project.read() as connection:
        total = connection.scalar(select(func.count()).select_from(terms).where(is_lacking)) or 1
    lacking = (term_of(row) for rows in scan(project, TERM_QUERY.where(is_lacking)) for row in rows)
    found = predicted(predictor, state, lacking, lambda done: report(Progress(stage, min(done / total, 1))))
    for part in chunks(found, _WRITE_BATCH):
        keys = abbreviation_sort_keys([(each.abbreviation or "", term.text, ()) for term, each in part])
        rows = [_row(role, term, each, key) for (term, each), key in zip(part, keys, strict=True)]
        these = (suggestions.c.role == role) & suggestions.c.term_id.in_([row["term_id"] for row in rows])
        with project.write(None) as connection:
            connection.execute(suggestions.delete().where(these))
            insert_many(connection, suggestions, rows)
            connection.execute(suggestions.update().where(these).values(wanted=TERM_IS_WANTED))


def _row(role: int, term: Term, suggestion: Suggestion, pinyin: str) -> dict[str, Any]:
    keys = {"folded": folded(suggestion.abbreviation or ""), "pinyin": pinyin, "wanted": False}
    return {"role": role, "term_id": term.id, **suggestion._asdict(), **keys}
