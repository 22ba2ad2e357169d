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
    from core.artefact import Artefact
    from core.models.base import Model
    from core.segmentation.base import Segmenter

NO_STARTER = "none"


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
    weights: str | None
    recipe: str

    @property
    def title(self) -> str:
        return f"#{self.id} {starter_title(self.starter) if self.is_starter else kind_title(self.kind)}"

    @property
    def full_title(self) -> str:
        """With the starter that it builds on, and its segmenter."""
        builds_on_starter = not self.is_starter and self.starter != NO_STARTER and self.kind != "heuristic"
        name = f"{self.title} + {starter_title(self.starter)}" if builds_on_starter else self.title
        return f"{name} · {self.segmenter}" if self.segmenter else name


def starter_title(name: str) -> str:
    return {"general": _("General starter"), "names": _("Names starter")}.get(name, _("No starter"))


def models_in(connection: Connection, *conditions: Any) -> list[ModelInfo]:
    """Oldest first."""
    found = []
    for row in connection.execute(models.select().where(*conditions).order_by(models.c.id)).mappings():
        scores = {split: Scores(**counts) for split, counts in json.loads(row["scores"]).items()}
        found.append(ModelInfo(**{**row, "scores": scores, "losses": json.loads(row["losses"])}))
    return found


def list_models(project: Project) -> list[ModelInfo]:
    with project.read() as connection:
        return models_in(connection)


def active_model(project: Project) -> ModelInfo | None:
    with project.read() as connection:
        return next(iter(models_in(connection, models.c.id == settings_in(connection).active_model)), None)


def choose_model(project: Project, kind: str | None = None) -> ModelInfo:
    """The active model, or the newest of a kind."""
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


def load_model(project: Project, info: ModelInfo) -> "Model":
    from core.models.catalogue import load

    return load(read_stored(project, info.checksum))


def load_working_model(project: Project) -> tuple[ModelInfo | None, "Model | None", str]:
    """The active model or, if that is damaged, the last good one, with a message that says so."""
    from core.artefact import DamagedModel

    active = active_model(project)
    if active is None:
        return None, None, ""
    problem = _("Model {name} is damaged.").format(name=active.title)
    others = sorted(list_models(project), key=lambda info: (info.id <= active.id, info.id), reverse=True)
    for info in others:
        try:
            model = load_model(project, info)
        except DamagedModel:
            continue
        if info.id == active.id:
            return info, model, ""
        return info, model, run_on(problem, _("{name} is used instead.").format(name=info.title))
    return None, None, run_on(problem, _("Retrain to get suggestions again."))


def store_blobs(connection: Connection, packed: dict[str, bytes]) -> None:
    """Shared parts are stored once. A damaged copy is replaced."""
    for checksum, data in packed.items():
        here = blobs.c.checksum == checksum
        if connection.scalar(select(blobs.c.data).where(here)) != data:
            connection.execute(blobs.delete().where(here))
            insert_many(connection, blobs, [{"checksum": checksum, "data": data}])


def add_model(
    connection: Connection,
    artefact: "Artefact",
    kind: str,
    starter: str,
    *,
    is_starter: bool = False,
    segmenter: str = "",
    trained_on: int = 0,
    last_judgement: int = 0,
    scores: dict[str, Scores] | None = None,
    losses: Sequence[float] = (),
) -> int:
    store_blobs(connection, artefact.blobs())
    model_id = next_id(connection, models)
    row = {
        "id": model_id,
        "checksum": artefact.checksum,
        "weights": artefact.checksum,
        "kind": kind,
        "starter": starter,
        "is_starter": is_starter,
        "segmenter": segmenter,
        "made_at": time.time(),
        "trained_on": trained_on,
        "last_judgement": last_judgement,
        "scores": encode({split: asdict(counts) for split, counts in (scores or {}).items()}),
        "losses": encode(list(losses)),
    }
    insert_many(connection, models, [row])
    return model_id


def use_starter(connection: Connection, name: str) -> ModelInfo | None:
    """Make it the project's starter. The project keeps its own copy, so later releases change nothing."""
    settings = change_settings_in(connection, starter=name)
    if name == NO_STARTER:
        return None
    from core.models.starters import load_starter

    own_copy = models.c.is_starter & (models.c.starter == name)
    if not models_in(connection, own_copy):
        model_id = add_model(connection, load_starter(name).artefact, DEFAULT_KIND, name, is_starter=True)
        change_settings_in(connection, active_model=settings.active_model or model_id)
    return models_in(connection, own_copy)[-1]


def change_starter(project: Project, name: str) -> None:
    """While the active model is a mere starter, the new one takes its place."""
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
    """None is the built-in one."""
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
