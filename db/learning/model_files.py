"""Exporting the active model, and importing one. Its labels stay with it, and add no terms."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from core.artefact_fields import part
from core.errors import UserError
from core.i18n import _
from core.models.model_file import ModelFile, open_model_file, pack_labels, write_model_file
from core.outputs import Output
from core.progress import Reporter, silent
from core.segmentation import jieba_segmenter
from core.terms import Split
from db.learning import stored_models as store
from db.learning.rebuilding import labels_behind, rebuild_active
from db.learning.segmenters import keep_once
from db.store.project import Project
from db.store.schema import models
from db.store.settings import change_settings_in
from db.store.sql import encode


class Travelled(NamedTuple):
    model: store.ModelInfo
    # How many labelled terms the file holds.
    labels: int


def contents_notice(project: Project) -> str:
    """Return a sentence that tells the user what others could read in the active model's file."""
    if store.choose_model(project).is_starter:
        return _("The active model is a starter, so the file holds none of your terms.")
    return _(
        "The file holds the terms and labels that the model was trained on, and its segmenter, "
        "so that later releases can rebuild it. Whoever gets the file can read them."
    )


def imported_notice(outcome: Travelled) -> str:
    return _("Model {name} is imported and in use. Your terms and labels are unchanged.").format(
        name=outcome.model.title
    )


def export_model(project: Project, path: Path, force: bool = False, report: Reporter = silent) -> Travelled:
    if not project.is_server and path.exists() and path.samefile(project.location):
        raise UserError(_("That is the project file itself. Choose another name."))
    rebuild_active(project, report)
    info = store.choose_model(project)
    labels = labels_behind(project, info)
    if info.trained_on and not labels[Split.TRAIN]:
        raise UserError(
            _(
                "The labels behind model {name} are not in this project. "
                "Export it from the project that trained it."
            ).format(name=info.title)
        )
    weights = store.load_model(project, info).artefact
    file = ModelFile(info.kind, info.starter, weights, part(weights, "segmenter"), info.segmenter, labels)
    write_model_file(Output(path, force, project.shown), file)
    return Travelled(info, file.label_count)


def import_model(project: Project, path: Path, report: Reporter = silent) -> Travelled:
    return keep_model(project, open_model_file(path, report)[0], path.name)


def keep_model(project: Project, file: ModelFile, file_name: str) -> Travelled:
    """Store an imported model and make it active. The project's settings for training do not change."""
    labels, segmenter = pack_labels(file.labels), part(file.weights, "segmenter")
    is_built_in = segmenter.kind == jieba_segmenter.KIND
    segmenter_name = "" if is_built_in else keep_once(project, segmenter, file.segmenter_name or file_name)
    packed = file.weights.blobs() | labels.blobs()  # Slow, so done before the write lock.
    with project.write() as connection:
        store.store_blobs(connection, packed)
        same = store.models_in(connection, models.c.weights == file.weights.checksum)
        if not (same := [each for each in same if each.recipe.labels == labels.checksum]):
            trained_on = len(file.labels[Split.TRAIN])
            model_id = store.add_model(
                connection,
                file.weights.packed(),
                file.kind,
                file.starter,
                segmenter=segmenter_name,
                trained_on=trained_on,
            )
            [added] = store.models_in(connection, models.c.id == model_id)
            recipe = replace(added.recipe, labels=labels.checksum, imported_from=file_name)
            connection.execute(
                models.update().where(models.c.id == model_id).values(recipe=encode(asdict(recipe)))
            )
            same = [replace(added, recipe=recipe)]
        change_settings_in(connection, active_model=same[0].id)
    return Travelled(same[0], file.label_count)
