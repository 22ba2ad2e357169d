"""Training a model again from its labels, when its weights are outdated or were dropped.

Nothing is written until a model is ready, so a rebuild may be cancelled or killed at any point.
"""

from contextlib import suppress
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from core.errors import Cancelled
from core.i18n import _, run_on
from core.models.kinds import DEFAULT_STARTER
from core.progress import Progress, Reporter, silent
from core.terms import Split
from db.learning import stored_models as store
from db.learning.past_labels import examples_until
from db.learning.stored_models import ModelInfo
from db.learning.weights import set_weights
from db.store.project import Project
from db.store.schema import models
from db.store.settings import change_settings_in, settings_in
from db.store.sql import encode

if TYPE_CHECKING:
    from core.models.base import Model
    from core.models.model_file import Labels

MAX_DEV = 5000


def needs_rebuilding(project: Project, info: ModelInfo) -> bool:
    """Say whether a model's weights are outdated or dropped. Damage does not count; loading reports it."""
    from core.artefact import DamagedModel, OutdatedModel
    from core.models.catalogue import load

    try:
        load(store.read_weights(project, info))
    except (OutdatedModel, DamagedModel) as error:
        return isinstance(error, OutdatedModel)
    return False


def rebuilds_due(project: Project) -> list[ModelInfo]:
    """Return the models in use that need rebuilding, the active one first."""
    with project.read() as connection:
        candidates = store.models_that_matter(connection)
    return [info for info in candidates if needs_rebuilding(project, info)]


def rebuild_active(project: Project, report: Reporter = silent) -> str:
    info = store.active_model(project)
    return rebuild(project, info, report) if info else ""


def rebuild_after_upgrade(project: Project, report: Reporter = silent) -> None:
    """Rebuild the models in use. Any that fails or is cancelled is left until it is first needed."""
    from core.artefact import DamagedModel
    from core.models.training import NothingToLearn

    with suppress(Cancelled):
        for info in rebuilds_due(project):
            with suppress(NothingToLearn, DamagedModel):
                _rebuild(project, info, report)


def rebuild(project: Project, info: ModelInfo, report: Reporter = silent) -> str:
    """Rebuild a model if it needs that. If its labels are absent, report a notice and return it too."""
    from core.models.training import NothingToLearn

    if not needs_rebuilding(project, info):
        return ""
    [info] = [each for each in store.list_models(project) if each.id == info.id]  # Its recipe may be newer.
    try:
        _rebuild(project, info, report)
    except NothingToLearn:
        notice = _retire(project, info)
        report(Progress(notice, is_notice=True))
        return notice
    return ""


def _rebuild(project: Project, info: ModelInfo, report: Reporter) -> None:
    stage = _("Rebuilding {name} from its labels").format(name=info.title)
    report(Progress(stage, 0))
    if info.is_starter:
        model = store.load_model(project, info)
    else:
        model = _train_again(project, info, lambda progress: report(Progress(stage, progress.fraction)))
    model.artefact.blobs()  # Packed before the lock is taken.
    with project.write() as connection:
        set_weights(connection, info.id, model.artefact)


def _segmenter_checksum(project: Project, info: ModelInfo) -> str:
    from core.artefact_fields import part

    return info.recipe.segmenter or part(store.read_weights(project, info), "segmenter").checksum


def labels_behind(project: Project, info: ModelInfo) -> "Labels":
    """Return the labels that a model was trained and tuned on. An imported model brought its own."""
    from core.models.model_file import unpack_labels

    if info.recipe.labels:
        return unpack_labels(store.read_stored(project, info.recipe.labels))
    examples = examples_until(project, info.last_judgement)
    return {Split.TRAIN: examples[Split.TRAIN], Split.DEV: examples[Split.DEV][:MAX_DEV]}


def _train_again(project: Project, info: ModelInfo, report: Reporter) -> "Model":
    from core.models.base import TrainingJob
    from core.models.catalogue import train
    from core.segmentation.catalogue import load_segmenter

    examples = labels_behind(project, info)
    segmenter = load_segmenter(store.read_stored(project, _segmenter_checksum(project, info)))
    starter = store.starter_of(project, info.starter)
    return train(
        info.kind,
        TrainingJob(examples[Split.TRAIN], examples[Split.DEV], starter, segmenter, report),
    )


def _retire(project: Project, info: ModelInfo) -> str:
    """Take a model out of use. Its record stays, so it can be rebuilt if a redo brings its labels back."""
    problem = _("Model {name} needs rebuilding, but its labels are not in this project.").format(
        name=info.title
    )
    recipe = replace(info.recipe, segmenter=_segmenter_checksum(project, info))
    with project.write() as connection:
        connection.execute(
            models.update().where(models.c.id == info.id).values(recipe=encode(asdict(recipe)))
        )
        set_weights(connection, info.id, None)
        settings = settings_in(connection)
        if settings.compared_model == info.id:
            change_settings_in(connection, compared_model=None)
        if settings.active_model != info.id:
            return problem
        name = DEFAULT_STARTER if settings.starter == store.NO_STARTER else settings.starter
        starter = store.keep_starter(connection, name)
        change_settings_in(connection, active_model=starter.id)
    return run_on(problem, _("{name} is used instead.").format(name=starter.title))
