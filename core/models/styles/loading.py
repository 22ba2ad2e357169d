"""Loading the default kind of model: one ranker, a mixture of them, or either adapted to a project."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core import artefact_fields
from core.artefact import Artefact, DamagedModel
from core.models.hashing import HashTable, Weights
from core.models.ranker.model import Ranker
from core.models.styles.adapted import Adaptation, Adapted, styles_of
from core.models.styles.gate import Gate
from core.models.styles.house_style import HouseStyle
from core.models.styles.mixture import Mixture, Styles
from core.models.styles.proposals import MOST_PATTERNS
from core.models.tagging.base_model import BatchedModel, Origin


def load_default(artefact: Artefact, origin: Origin) -> BatchedModel:
    layer = artefact.meta.get("layer")
    if not isinstance(layer, str) or layer not in _LOADERS:
        raise DamagedModel
    return _LOADERS[layer](artefact, origin)


def _mixture(artefact: Artefact, origin: Origin) -> Mixture:
    experts = [each for each in origin.experts if isinstance(each, Ranker)]
    if not experts or origin.starter:
        raise DamagedModel
    bias = artefact_fields.array(artefact, "bias", np.float64, len(experts))
    return Mixture(origin, Styles.of(experts, Gate(Weights.load(artefact, len(experts)), bias)))


def _adapted(artefact: Artefact, origin: Origin) -> Adapted:
    styles, settings = styles_of(origin.starter), artefact.meta.get("retrained")
    if styles is None or not isinstance(settings, dict):
        raise DamagedModel
    retrained = {}
    for style, expert in enumerate(styles.experts):
        if (meta := settings.get(str(style))) is not None:
            if not isinstance(meta, dict):
                raise DamagedModel
            arrays = {
                name.removeprefix(f"{style}/"): each
                for name, each in artefact.arrays.items()
                if name.startswith(f"{style}/")
            }
            retrained[style] = Ranker.load(
                Artefact(artefact.kind, meta, arrays), replace(origin, starter=expert)
            )
    adaptation = Adaptation(
        artefact_fields.array(artefact, "bias", np.float64, len(styles.experts)),
        HouseStyle.load(artefact),
        artefact_fields.array(artefact, "patterns", np.int64, None)[:MOST_PATTERNS].view(np.uint64),
        HashTable.load(artefact, "precedents", np.uint16, 1),
    )
    return Adapted(origin, retrained, adaptation)


_LOADERS: dict[str, Callable[[Artefact, Origin], BatchedModel]] = {
    "ranker": Ranker.load,
    "mixture": _mixture,
    "adapted": _adapted,
}
