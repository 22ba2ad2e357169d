"""The base classes of the segmenters that are saved as artefacts."""

from abc import abstractmethod
from functools import lru_cache
from typing import ClassVar

import numpy as np

from core.artefact import Artefact, DamagedModel, OutdatedModel
from core.artefact_fields import number
from core.chinese import simplified
from core.i18n import _
from core.segmentation.base import Segmenter
from core.segmentation.units import keys_of, words_at
from core.terms import Word


@lru_cache(maxsize=1 << 16)
def tagged(word: str) -> Word:
    """Give a word jieba's part of speech for its last piece, since the head of a compound comes last."""
    import rjieba

    return Word(word, rjieba.tag(simplified(word))[-1][1])


class StoredSegmenter(Segmenter):
    """A segmenter that is loaded from an artefact.

    Its corpus is not stored, so it cannot be trained again: every earlier `version` must cut as it did.
    """

    KIND: ClassVar[str]
    # Raise this in a subclass whenever its features or arrays change.
    VERSION: ClassVar[int] = 1

    def __init__(self, artefact: Artefact) -> None:
        if not isinstance(artefact.meta, dict):
            raise DamagedModel
        # Release 0.1.0 stated no version.
        self.version = number(artefact, "version", 1, 1e6) if "version" in artefact.meta else 1
        if self.version > self.VERSION:
            raise OutdatedModel(_("This segmenter was made by a newer Jiancheng. Upgrade to use it."))
        self._artefact = artefact

    @classmethod
    def pack(cls, arrays: dict[str, np.ndarray], **parts: Artefact) -> Artefact:
        return Artefact(cls.KIND, {"version": cls.VERSION}, arrays, parts)

    @property
    def artefact(self) -> Artefact:
        return self._artefact


class TrainedSegmenter(StoredSegmenter):
    @abstractmethod
    def word_ends(self, keys: list[str]) -> list[int]:
        """Return where words end among one or more units, none of them white space."""

    def cut(self, text: str) -> list[Word]:
        keys = keys_of(text)
        # The model was trained without spaces, so they are taken out, and put back as words.
        solid = [index for index, key in enumerate(keys) if not key.isspace()]
        ends = self.word_ends([keys[index] for index in solid]) if solid else []
        if len(solid) < len(keys):
            spaces = set(range(len(keys))).difference(solid)
            around_spaces = spaces | {each + 1 for each in spaces}
            ends = sorted({solid[end - 1] + 1 for end in ends} | around_spaces - {0})
        return [tagged(word) for word in words_at(text, keys, ends)]
