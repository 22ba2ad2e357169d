"""Models and segmenters as plain, checksummed data. Files come from other people, so nothing is pickled."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakValueDictionary

import safetensors

from core.errors import UserError
from core.files import replacing
from core.i18n import _

# Creating a project copies a starter, and needs no NumPy for that.
if TYPE_CHECKING:
    import numpy as np

MAX_UNPACKED_BYTES = 1 << 30
_HEADER = "__header__"
_ROOT = "root"


class DamagedModel(UserError):
    def __init__(self, message: str = "") -> None:
        super().__init__(message or _("The model is damaged. Choose another model, or train a new one."))


class OutdatedModel(UserError):
    """A model needs rebuilding: it has other features or another lexicon, or its weights were not kept."""

    def __init__(self, message: str = "") -> None:
        super().__init__(
            message or _("This model was made by another version of the program. Train a new one.")
        )


class Packed(NamedTuple):
    """An artefact as it is stored."""

    checksum: str
    # Its own bytes and those of all its parts, by checksum.
    blobs: dict[str, bytes]
    # Each part's checksum, by name.
    parts: dict[str, str]


@dataclass(frozen=True, eq=False)
class Artefact:
    """A model or a segmenter as data.

    `parts` are stored by checksum, so many models share one copy of their starter and segmenter.
    """

    kind: str
    meta: dict[str, Any] = field(default_factory=dict)
    arrays: "dict[str, np.ndarray]" = field(default_factory=dict)
    parts: dict[str, "Artefact"] = field(default_factory=dict)

    @cached_property
    def blob(self) -> bytes:
        import numpy as np
        import safetensors.numpy

        parts = {name: part.checksum for name, part in self.parts.items()}
        header = json.dumps({"kind": self.kind, "meta": self.meta, "parts": parts}, ensure_ascii=False)
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays.items()}
        arrays[_HEADER] = np.frombuffer(header.encode(), np.uint8)
        return zlib.compress(safetensors.numpy.save(arrays))

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(self.blob).hexdigest()

    def blobs(self) -> dict[str, bytes]:
        """Return the bytes of this artefact and of all its parts, by checksum."""
        found = {self.checksum: self.blob}
        for part in self.parts.values():
            found |= part.blobs()
        return found

    def packed(self) -> Packed:
        return Packed(self.checksum, self.blobs(), {name: part.checksum for name, part in self.parts.items()})


_in_memory: WeakValueDictionary[str, Artefact] = WeakValueDictionary()


def unpack(checksum: str, fetch: Callable[[str], bytes | None]) -> Artefact:
    """Return the artefact with this checksum, given a function that fetches stored bytes by checksum.

    The bytes are always checked, but an artefact that is in memory already is not unpacked again.
    """
    return _unpack(checksum, fetch, {})


def _unpack(checksum: str, fetch: Callable[[str], bytes | None], unpacked: dict[str, Artefact]) -> Artefact:
    import safetensors.numpy

    if checksum in unpacked:
        return unpacked[checksum]
    blob = fetch(checksum)
    if known := _in_memory.get(checksum):
        if blob != known.blob:
            raise DamagedModel
        for part in known.parts.values():
            _unpack(part.checksum, fetch, unpacked)
        unpacked[checksum] = known
        return known
    if blob is None or hashlib.sha256(blob).hexdigest() != checksum:
        raise DamagedModel
    try:
        arrays = safetensors.numpy.load(_inflated(blob))
        header = json.loads(arrays.pop(_HEADER).tobytes())
        parts = {name: _unpack(part, fetch, unpacked) for name, part in header["parts"].items()}
        unpacked[checksum] = artefact = Artefact(header["kind"], header["meta"], arrays, parts)
    except (zlib.error, safetensors.SafetensorError, KeyError, ValueError, TypeError) as error:
        raise DamagedModel from error
    # Keeping the bytes keeps the checksum, whichever zlib would pack them again.
    artefact.__dict__.update(blob=blob, checksum=checksum)
    _in_memory[checksum] = artefact
    return artefact


def _inflated(blob: bytes) -> bytes:
    return zlib.decompressobj().decompress(blob, MAX_UNPACKED_BYTES)


def write_artefact(artefact: Artefact, path: Path) -> None:
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        for name, data in {_ROOT: artefact.checksum.encode(), **artefact.blobs()}.items():
            archive.writestr(zipfile.ZipInfo(name), data)


def read_artefact(path: Path) -> Artefact:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise DamagedModel
            return unpack(archive.read(_ROOT).decode(), archive.read)
    except (zipfile.BadZipFile, KeyError, UnicodeDecodeError) as error:
        raise DamagedModel(_("{name} is damaged, or is not a model file.").format(name=path.name)) from error


def read_packed(path: Path) -> Packed:
    """Read a bundled file for storing, without unpacking its parts."""
    with zipfile.ZipFile(path) as archive:
        blobs = {name: archive.read(name) for name in archive.namelist()}
    checksum = blobs.pop(_ROOT).decode()
    header = dict(safetensors.deserialize(_inflated(blobs[checksum])))[_HEADER]["data"]
    return Packed(checksum, blobs, json.loads(header)["parts"])


def checksum_of_file(path: Path) -> str:
    """Return the checksum of a bundled file's artefact, without unpacking it."""
    with zipfile.ZipFile(path) as archive:
        return archive.read(_ROOT).decode()
