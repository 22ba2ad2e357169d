"""Training and loading a model of any kind."""

from pkgutil import resolve_name
from weakref import WeakValueDictionary

import numpy as np

from core import artefact_fields
from core.artefact import Artefact, DamagedModel
from core.models.base import Model, TrainingJob
from core.models.kinds import KINDS
from core.models.tagging.base_model import BatchedModel, Origin, Tagger
from core.models.tagging.versions import require_current
from core.segmentation.catalogue import load_segmenter

# A model builds on a mixture, one of whose experts builds on another; a little more is allowed.
_MOST_LAYERS = 6
# A project's starter is also a part of each model that was trained on it.
_in_memory: WeakValueDictionary[Artefact, BatchedModel] = WeakValueDictionary()


def train(kind: str, job: TrainingJob) -> Model:
    from core.models.training import train_model

    return train_model(kind, job)


def load(artefact: Artefact) -> Model:
    """Make a model from its artefact.

    Raise OutdatedModel if it or its starter needs other features, and DamagedModel if it is unsound.
    """
    return _load(artefact, _MOST_LAYERS, {})


def _load(artefact: Artefact, layers_left: int, loaded: dict[Artefact, BatchedModel]) -> BatchedModel:
    """Load a model and its parts. `loaded` keeps a part that is used twice from being checked twice."""
    if artefact in loaded:
        return loaded[artefact]
    if not layers_left:
        raise DamagedModel
    require_current(artefact)
    parts = {
        name: _load(part, layers_left - 1, loaded)
        for name, part in artefact.parts.items()
        if name != "segmenter"
    }
    if known := _in_memory.get(artefact):
        loaded[artefact] = known
        return known
    experts = [part for name, part in parts.items() if name.startswith("expert")]
    segmenter = load_segmenter(artefact_fields.part(artefact, "segmenter"))
    seen = artefact_fields.array(artefact, "seen", np.int64, None)
    origin = Origin(segmenter, seen, parts.get("starter"), experts)
    loaded[artefact] = model = _assemble(artefact, origin)
    # Keeping the artefact keeps its checksum, and spares packing it again.
    model.__dict__["artefact"] = artefact
    _in_memory[artefact] = model
    return model


def _assemble(artefact: Artefact, origin: Origin) -> BatchedModel:
    model = resolve_name(f"core.models.{KINDS[artefact.kind].load}")(artefact, origin)
    if isinstance(model, Tagger):
        model.inverse_temperature = artefact_fields.number(artefact, "sharpness", 1e-4, 10)
    return model
