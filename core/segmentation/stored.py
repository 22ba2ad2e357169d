"""Lists of strings in a segmenter's artefact."""

from collections.abc import Iterable

import numpy as np

from core.artefact import Artefact, DamagedModel
from core.artefact_fields import array


def pack_strings(strings: Iterable[str]) -> np.ndarray:
    """Pack strings into an array of bytes. None of them may hold a line break."""
    return np.frombuffer("".join(f"{string}\n" for string in strings).encode(), np.uint8)


def stored_strings(artefact: Artefact, name: str) -> list[str]:
    try:
        return array(artefact, name, np.uint8, None).tobytes().decode().split("\n")[:-1]
    except UnicodeDecodeError as error:
        raise DamagedModel from error
