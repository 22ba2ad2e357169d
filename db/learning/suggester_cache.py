"""Keeping what the suggester has learned in a file among the project's backups, for a quick start.

The file holds only numbers. It is used if its key says that it was learned from the same things, and
otherwise ignored, as it is if damaged. A project on a server has none, since it has no folder of its own.
"""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import UserError
from core.files import replacing
from core.suggesting.labels import Labels
from db.store.location import backups_beside
from db.store.project import Project

if TYPE_CHECKING:
    from core.suggesting.suggester import Suggester

_KEY_BYTES = _CHECKSUM_BYTES = 32


def _path(project: Project) -> Path:
    return backups_beside(project.location) / "suggester.cache"


def read_cached(project: Project, key: bytes, untaught: "Suggester", labels: Labels) -> "Suggester | None":
    """Return the suggester that was cached under this key, if there is one."""
    import safetensors.numpy

    from core.suggesting.snapshot import restored

    with suppress(OSError), _path(project).open("rb") as file:
        if file.read(_KEY_BYTES) == key:
            checksum, data = file.read(_CHECKSUM_BYTES), file.read()
            if hashlib.sha256(key + data).digest() == checksum:
                return restored(untaught, labels, safetensors.numpy.load(data))
    return None


def write_cached(project: Project, key: bytes, suggester: "Suggester") -> None:
    """Cache a suggester, if the project has a folder of backups that can be written."""
    import numpy as np
    import safetensors.numpy

    from core.suggesting.snapshot import learned_arrays

    if project.is_server or not _path(project).parent.is_dir():
        return
    arrays = {name: np.ascontiguousarray(each) for name, each in learned_arrays(suggester).items()}
    data = safetensors.numpy.save(arrays)
    with suppress(UserError), replacing(_path(project)) as temporary:
        temporary.write_bytes(key + hashlib.sha256(key + data).digest() + data)
