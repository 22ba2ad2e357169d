"""Stored predictions for the whole project. They order the queue and fill Browse; they are never labels."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, exists, func, select

from core.chinese import folded
from core.i18n import _
from core.models.kinds import DEFAULT_KIND
from core.pinyin import sort_key
from core.progress import Progress, Reporter, silent
from core.terms import Answer
from db.documents.library import documents_digest
from db.history.terms import IS_SHOWN, TERM_QUERY, scan, term_of
from db.learning.informing import with_documents
from db.learning.rebuilding import rebuild
from db.learning.stored_models import list_models, load_model
from db.store.project import Project
from db.store.schema import suggestions, terms
from db.store.settings import TERM_IS_WANTED, read_settings
from db.store.sql import chunks, insert_many, next_id, read_meta, write_meta

_WRITE_BATCH = 500
_PREDICTED_WITH = "predicted_with_documents"


class Suggestion(NamedTuple):
    abbreviation: Answer
    pattern: str
    confidence: float


def _lacking(model_id: int) -> object:
    predicted = exists().where(suggestions.c.model_id == model_id, suggestions.c.term_id == terms.c.id)
    return TERM_QUERY.where(IS_SHOWN, ~predicted)


def _models_in_use(project: Project) -> list[int]:
    settings = read_settings(project)
    return [each for each in dict.fromkeys((settings.active_model, settings.compared_model)) if each]


def _documents_changed(connection: Connection) -> bool:
    return read_meta(connection, _PREDICTED_WITH) != documents_digest(connection)


def _follow_documents(project: Project) -> str | None:
    """Drops the predictions that rest on other documents than today's, and returns the digest of those."""
    with project.read() as connection:
        digest, changed = documents_digest(connection), _documents_changed(connection)
    if changed:
        for info in list_models(project):
            if info.kind == DEFAULT_KIND:
                _forget(project, info.id)
        with project.write() as connection:
            write_meta(connection, _PREDICTED_WITH, digest)
    return digest


def suggestions_due(project: Project) -> bool:
    with project.read() as connection:
        changed = _documents_changed(connection)
    return changed or any(
        next(scan(project, _lacking(model_id)), None) for model_id in _models_in_use(project)
    )


def refresh_suggestions(project: Project, report: Reporter = silent) -> None:
    """Predict whatever lacks a prediction from the active and the compared model, and drop the rest."""
    digest = _follow_documents(project)
    in_use = _models_in_use(project)
    for info in list_models(project):
        if info.id in in_use and next(scan(project, _lacking(info.id)), None):
            rebuild(project, info, report)
    in_use = _models_in_use(project)  # A model whose labels are absent has given way to the starter.
    with project.read() as connection:
        last_id = next_id(connection, terms)
    for info in list_models(project):
        if info.id not in in_use:
            _forget(project, info.id)
            continue
        model = None
        for rows in scan(project, _lacking(info.id)):
            model = model or with_documents(project, load_model(project, info))
            for batch in chunks(map(term_of, rows), _WRITE_BATCH):
                report(Progress(_("Predicting with {name}").format(name=info.title), batch[0].id / last_id))
                predicted = [
                    {
                        "model_id": info.id,
                        "term_id": term.id,
                        "abbreviation": best.abbreviation,
                        "folded": folded(best.abbreviation or ""),
                        "pinyin": sort_key(best.abbreviation or "", term.text),
                        "pattern": best.tags,
                        "confidence": float(best.probability),
                        "wanted": False,
                    }
                    for term, [best] in zip(
                        batch, model.predict([term.form for term in batch], 1), strict=True
                    )
                ]
                these = (suggestions.c.model_id == info.id) & suggestions.c.term_id.in_(
                    [term.id for term in batch]
                )
                with project.write() as connection:
                    if read_meta(connection, _PREDICTED_WITH) != digest:
                        return  # Another run has begun afresh, with newer documents.
                    connection.execute(suggestions.delete().where(these))
                    insert_many(connection, suggestions, predicted)
                    connection.execute(suggestions.update().where(these).values(wanted=TERM_IS_WANTED))


def _forget(project: Project, model_id: int) -> None:
    of_model = suggestions.c.model_id == model_id
    while True:
        with project.read() as connection:
            first = connection.scalar(select(func.min(suggestions.c.term_id)).where(of_model))
        if first is None:
            return
        with project.write() as connection:
            connection.execute(
                suggestions.delete().where(of_model, suggestions.c.term_id < first + 4 * _WRITE_BATCH)
            )


def suggestions_in(
    connection: Connection, model_id: int | None, term_ids: Sequence[int]
) -> dict[int, Suggestion]:
    query = select(suggestions.c.term_id, *(suggestions.c[name] for name in Suggestion._fields))
    return {
        term_id: Suggestion(*rest)
        for chunk in chunks(term_ids)
        for term_id, *rest in connection.execute(
            query.where(suggestions.c.model_id == model_id, suggestions.c.term_id.in_(chunk))
        )
    }
