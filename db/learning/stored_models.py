"""The models and segmenters that a project keeps."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, select

from core.errors import UserError
from core.i18n import _, run_on
from core.models.kinds import DEFAULT_KIND, kind_title
from core.models.scoring import Scores
from db.store.project import Project
from db.store.schema import blobs, models, segmenters
from db.store.settings import change_settings_in, settings_in
from db.store.sql import encode, insert_many, next_id

if TYPE_CHECKING:
    from core.artefact import Artefact, Packed
    from core.models.base import Model
    from core.segmentation.base import Segmenter

NO_STARTER = "none"


@dataclass(frozen=True)
class TrainingRecipe:
    """Further facts about a model's training, stored together as JSON."""

    # Its segmenter's checksum. Format 1 kept that in the weights alone.
    segmenter: str | None = None
    automatic: bool = False
    # For an imported model: the checksum of the labels that came with it, and its file's name.
    labels: str | None = None
    imported_from: str = ""


@dataclass(frozen=True)
class ModelInfo:
    id: int
    checksum: str
    kind: str
    starter: str
    is_starter: bool
    # The name of the project's segmenter when it was trained; empty for the built-in one.
    segmenter: str
    made_at: float
    trained_on: int
    last_judgement: int
    # On "dev" and "test", as those were when it was trained.
    scores: dict[str, Scores]
    losses: list[float]
    # The checksum of the weights that serve now; None if they were dropped.
    weights: str | None
    recipe: TrainingRecipe

    @property
    def title(self) -> str:
        return f"#{self.id} {starter_title(self.starter) if self.is_starter else kind_title(self.kind)}"

    @property
    def full_title(self) -> str:
        """The title, with the starter that it builds on, its segmenter, and the file that it came from."""
        builds_on_starter = not self.is_starter and self.starter != NO_STARTER and self.kind == DEFAULT_KIND
        name = f"{self.title} + {starter_title(self.starter)}" if builds_on_starter else self.title
        origin = self.recipe.imported_from and _("from {name}").format(name=self.recipe.imported_from)
        return " · ".join(filter(None, (name, self.segmenter, origin)))

    @property
    def scored_as_blend(self) -> bool:
        """Say whether its stored scores are those of a blend with the starter, as version 0.2.0 made them."""
        return (
            bool(self.scores) and self.starter != NO_STARTER and self.kind not in (DEFAULT_KIND, "heuristic")
        )


def starter_title(name: str) -> str:
    return {"general": _("General starter"), "names": _("Names starter")}.get(name, _("No starter"))


def models_in(connection: Connection, *conditions: Any) -> list[ModelInfo]:
    """Return the stored models that meet some conditions, oldest first."""
    found = []
    for row in connection.execute(models.select().where(*conditions).order_by(models.c.id)).mappings():
        scores = {split: Scores(**counts) for split, counts in json.loads(row["scores"]).items()}
        losses, recipe = json.loads(row["losses"]), TrainingRecipe(**json.loads(row["recipe"]))
        found.append(ModelInfo(**{**row, "scores": scores, "losses": losses, "recipe": recipe}))
    return found


def list_models(project: Project) -> list[ModelInfo]:
    with project.read() as connection:
        return models_in(connection)


def active_model(project: Project) -> ModelInfo | None:
    with project.read() as connection:
        return next(iter(models_in(connection, models.c.id == settings_in(connection).active_model)), None)


def models_that_matter(connection: Connection) -> list[ModelInfo]:
    """Return the active and the compared model, the newest of each kind and segmenter, and the starter."""
    settings, kept = settings_in(connection), models_in(connection)
    newest = {(info.kind, info.segmenter, info.is_starter): info for info in kept}.values()
    with_weights = sorted((info.id for info in newest if info.weights), reverse=True)
    by_id = {info.id: info for info in kept}
    wanted = dict.fromkeys([settings.active_model, settings.compared_model, *with_weights])
    return [by_id[each] for each in wanted if each in by_id]


def choose_model(project: Project, kind: str | None = None) -> ModelInfo:
    """Return the active model, or the newest of a kind."""
    if kind is None:
        if info := active_model(project):
            return info
        raise UserError(_("This project has no model yet. Label some terms, then train."))
    if found := [info for info in list_models(project) if info.kind == kind]:
        return found[-1]
    raise UserError(_("This project has no {kind} model yet. Train one first.").format(kind=kind))


def read_stored(project: Project, checksum: str) -> "Artefact":
    from core.artefact import unpack

    def fetch(wanted: str) -> bytes | None:
        with project.read() as connection:
            data = connection.scalar(select(blobs.c.data).where(blobs.c.checksum == wanted))
        return data if isinstance(data, bytes) else None

    return unpack(checksum, fetch)


def read_weights(project: Project, info: ModelInfo) -> "Artefact":
    """Read a model's present weights. Another window may have rebuilt them since `info` was read."""
    from core.artefact import OutdatedModel

    with project.read() as connection:
        checksum = connection.scalar(select(models.c.weights).where(models.c.id == info.id))
    if checksum is None:
        raise OutdatedModel
    return read_stored(project, checksum)


def load_model(project: Project, info: ModelInfo) -> "Model":
    """Load a stored model, or raise OutdatedModel. An outdated starter gives way to the bundled one."""
    from core.artefact import OutdatedModel
    from core.models.catalogue import load
    from core.models.starters import load_starter

    try:
        return load(read_weights(project, info))
    except OutdatedModel as error:
        if info.is_starter:
            return load_starter(info.starter)
        raise OutdatedModel(_("Model {name} has not been rebuilt yet.").format(name=info.title)) from error


def load_working_model(project: Project) -> tuple[ModelInfo | None, "Model | None", str]:
    """Load the active model or, if that fails, the last good one, with a message that says so."""
    from core.artefact import DamagedModel, OutdatedModel

    active = active_model(project)
    if active is None:
        return None, None, ""
    problem = ""
    others = sorted(list_models(project), key=lambda info: (info.id <= active.id, info.id), reverse=True)
    for info in others:
        try:
            model = load_model(project, info)
        except DamagedModel:
            problem = problem or _("Model {name} is damaged.").format(name=info.title)
        except OutdatedModel as error:
            problem = problem or str(error)
        else:
            return (
                info,
                model,
                problem and run_on(problem, _("{name} is used instead.").format(name=info.title)),
            )
    return None, None, run_on(problem, _("Retrain to get suggestions again."))


def starter_of(project: Project, name: str) -> "Model | None":
    from core.artefact import DamagedModel
    from core.models.starters import load_starter

    if name == NO_STARTER:
        return None
    try:
        copies = [info for info in list_models(project) if info.is_starter and info.starter == name]
        return load_model(project, copies[-1]) if copies else load_starter(name)
    except DamagedModel:
        return load_starter(name)


def store_blobs(connection: Connection, packed: dict[str, bytes]) -> None:
    """Store an artefact's bytes by checksum. Shared parts are stored once; a damaged copy is replaced."""
    for checksum, data in packed.items():
        here = blobs.c.checksum == checksum
        if connection.scalar(select(blobs.c.data).where(here)) != data:
            connection.execute(blobs.delete().where(here))
            insert_many(connection, blobs, [{"checksum": checksum, "data": data}])


def add_model(
    connection: Connection,
    packed: "Packed",
    kind: str,
    starter: str,
    *,
    is_starter: bool = False,
    segmenter: str = "",
    trained_on: int = 0,
    last_judgement: int = 0,
    scores: dict[str, Scores] | None = None,
    losses: Sequence[float] = (),
    automatic: bool = False,
) -> int:
    store_blobs(connection, packed.blobs)
    model_id = next_id(connection, models)
    row = {
        "id": model_id,
        "checksum": packed.checksum,
        "weights": packed.checksum,
        "kind": kind,
        "starter": starter,
        "is_starter": is_starter,
        "segmenter": segmenter,
        "made_at": time.time(),
        "trained_on": trained_on,
        "last_judgement": last_judgement,
        "scores": encode({split: asdict(counts) for split, counts in (scores or {}).items()}),
        "losses": encode(list(losses)),
        "recipe": encode(asdict(TrainingRecipe(packed.parts["segmenter"], automatic))),
    }
    insert_many(connection, models, [row])
    return model_id


def use_starter(connection: Connection, name: str) -> ModelInfo | None:
    """Make it the project's starter."""
    settings = change_settings_in(connection, starter=name)
    if name == NO_STARTER:
        return None
    info = keep_starter(connection, name)
    change_settings_in(connection, active_model=settings.active_model or info.id)
    return info


def keep_starter(connection: Connection, name: str) -> ModelInfo:
    """Return the project's own copy of a starter, storing one if it has none.

    With its own copy, a project suggests the same in a later release, unless the copy is outdated by then.
    """
    from core.models.starters import packed_starter

    own_copy = models.c.is_starter & (models.c.starter == name)
    if not models_in(connection, own_copy):
        add_model(connection, packed_starter(name), DEFAULT_KIND, name, is_starter=True)
    return models_in(connection, own_copy)[-1]


def change_starter(project: Project, name: str) -> None:
    """Change the project's starter, and the active model too if that is only a starter."""
    with project.write() as connection:
        info = use_starter(connection, name)
        if info and models_in(
            connection, models.c.is_starter, models.c.id == settings_in(connection).active_model
        ):
            change_settings_in(connection, active_model=info.id)


def activate_model(project: Project, info: ModelInfo) -> None:
    load_model(project, info)  # A damaged model is refused before it can replace a good one.
    with project.write() as connection:
        change_settings_in(connection, active_model=info.id)


def list_segmenters(project: Project) -> dict[int, str]:
    with project.read() as connection:
        query = select(segmenters.c.id, segmenters.c.name).order_by(segmenters.c.id)
        return dict(connection.execute(query).all())


def add_segmenter(project: Project, segmenter: "Segmenter", name: str) -> int:
    artefact = segmenter.artefact
    packed = artefact.blobs()
    with project.write() as connection:
        store_blobs(connection, packed)
        segmenter_id = next_id(connection, segmenters)
        insert_many(
            connection, segmenters, [{"id": segmenter_id, "checksum": artefact.checksum, "name": name}]
        )
    return segmenter_id


def read_project_segmenter(project: Project, segmenter_id: int | None) -> "Artefact":
    """Return a stored segmenter's artefact, or the built-in one's for None."""
    from core.segmentation.catalogue import default_segmenter

    if segmenter_id is None:
        return default_segmenter().artefact
    with project.read() as connection:
        checksum = connection.execute(
            select(segmenters.c.checksum).where(segmenters.c.id == segmenter_id)
        ).scalar_one()
    return read_stored(project, checksum)


def load_project_segmenter(project: Project, segmenter_id: int | None) -> "Segmenter":
    from core.segmentation.catalogue import load_segmenter

    return load_segmenter(read_project_segmenter(project, segmenter_id))
