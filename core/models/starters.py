"""The models that ship with the program."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import resources
from core.errors import UserError
from core.i18n import _
from core.models.kinds import DEFAULT_KIND, kind_title

if TYPE_CHECKING:
    from core.artefact import Packed
    from core.models.base import Model

FOLDER = resources.FOLDER / "starters"
BUNDLED = {
    "general": ("ranker", "crf", "blstm", "perceptron", "memm", "heuristic"),
    "names": ("ranker", "crf", "heuristic"),
}
# The ranker for names is stored once, as this part of the general one.
_NAMES_EXPERT = "expert 1"


def starter_path(name: str, kind: str) -> Path:
    return FOLDER / f"{name}-{kind}.model"


def load_starter(name: str, kind: str = DEFAULT_KIND) -> "Model":
    _check_name(name)
    if kind not in BUNDLED[name]:
        raise UserError(
            _("The “{name}” starter has no {kind} model. Choose one of: {choices}.").format(
                name=name, kind=kind_title(kind), choices=", ".join(BUNDLED[name])
            )
        )
    if (name, kind) == ("names", DEFAULT_KIND):
        return _read(starter_path("general", kind), _NAMES_EXPERT)
    return _read(starter_path(name, kind))


def packed_starter(name: str) -> "Packed":
    """Return a starter of the default kind for storing. One with a file of its own is not loaded."""
    from core.artefact import read_packed

    _check_name(name)
    path = starter_path(name, DEFAULT_KIND)
    return read_packed(path) if path.exists() else load_starter(name).artefact.packed()


def _check_name(name: str) -> None:
    if name not in BUNDLED:
        raise UserError(
            _("There is no starter model called “{name}”. Choose one of: {choices}.").format(
                name=name, choices=", ".join(BUNDLED)
            )
        )


@cache
def _read(path: Path, part: str = "") -> "Model":
    from core.artefact import read_artefact
    from core.models.catalogue import load

    artefact = read_artefact(path)
    return load(artefact.parts[part] if part else artefact)
