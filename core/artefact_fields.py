"""Checked reading of an artefact's contents, which may come from anyone."""

import numpy as np

from core.artefact import Artefact, DamagedModel

# Far above any trained weight, and low enough that no sum of weights overflows.
_LARGEST = 1e4


def array(artefact: Artefact, name: str, dtype: type, *shape: int | None) -> np.ndarray:
    """Return the named array, if it has this type and shape. None stands for any size."""
    found = artefact.arrays.get(name)
    if found is None or found.dtype != dtype or found.ndim != len(shape):
        raise DamagedModel
    if any(wanted not in (None, size) for wanted, size in zip(shape, found.shape, strict=True)):
        raise DamagedModel
    if found.dtype.kind == "f" and not (np.abs(found) <= _LARGEST).all():
        raise DamagedModel
    return found


def number(artefact: Artefact, name: str, low: float, high: float) -> float:
    found = artefact.meta.get(name)
    if not isinstance(found, int | float) or not low <= found <= high:
        raise DamagedModel
    return float(found)


def part(artefact: Artefact, name: str) -> Artefact:
    if name not in artefact.parts:
        raise DamagedModel
    return artefact.parts[name]
