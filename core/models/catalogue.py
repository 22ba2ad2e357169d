"""Training and loading a model of any kind."""

import numpy as np

from core import artefact_fields
from core.artefact import Artefact, DamagedModel
from core.i18n import _
from core.models.base import Model, TrainingJob
from core.models.kinds import KINDS
from core.models.ranker.model import Ranker
from core.models.taggers.blend import Blend
from core.models.taggers.blstm import Blstm
from core.models.taggers.heuristic import Heuristic
from core.models.taggers.linear import LinearTagger
from core.models.tagging.base_model import FORMAT, BatchedModel, Origin
from core.segmentation.catalogue import load_segmenter

# A model builds on a starter, which builds on nothing; a little more is allowed.
_MOST_LAYERS = 4


def train(kind: str, job: TrainingJob) -> Model:
    from core.models.training import train_model

    return train_model(kind, job)


def load(artefact: Artefact) -> Model:
    return _load(artefact, _MOST_LAYERS)


def _load(artefact: Artefact, layers_left: int) -> BatchedModel:
    if artefact.kind not in KINDS or not isinstance(artefact.meta, dict) or not layers_left:
        raise DamagedModel
    if artefact_fields.number(artefact, "format", 1, 1e6) != FORMAT:
        raise DamagedModel(_("This model was made by another version of the program. Train a new one."))
    starter = _load(artefact.parts["starter"], layers_left - 1) if "starter" in artefact.parts else None
    segmenter = load_segmenter(artefact_fields.part(artefact, "segmenter"))
    origin = Origin(segmenter, artefact_fields.array(artefact, "seen", np.int64, None), starter)
    model = _assemble(artefact, origin)
    # Keeping the artefact keeps its checksum, and spares packing it again.
    model.__dict__["artefact"] = artefact
    return model


def _assemble(artefact: Artefact, origin: Origin) -> BatchedModel:
    if artefact.kind == "heuristic":
        return Heuristic(origin, artefact_fields.number(artefact, "confidence", 1e-9, 1))
    model: BatchedModel
    if artefact.kind == "ranker":
        model = Ranker.load(artefact, origin)
        if model.starter:
            return model
    else:
        model = (Blstm if artefact.kind == "blstm" else LinearTagger).load(artefact, origin)
        model.inverse_temperature = artefact_fields.number(artefact, "sharpness", 1e-4, 10)
    if origin.starter is None:
        return model
    return Blend(model, origin.starter, artefact_fields.number(artefact, "share", 0.001, 0.999))
