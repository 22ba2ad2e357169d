"""The default segmenter, and loading any segmenter from its artefact."""

from core.artefact import Artefact, DamagedModel
from core.segmentation import jieba_segmenter
from core.segmentation.base import Segmenter
from core.segmentation.crf import CrfSegmenter
from core.segmentation.language_model import LanguageModelSegmenter
from core.segmentation.trained import StoredSegmenter
from core.segmentation.user_dictionary import DictionarySegmenter

_STORED: dict[str, type[StoredSegmenter]] = {
    each.KIND: each for each in (CrfSegmenter, LanguageModelSegmenter, DictionarySegmenter)
}
STORED_KINDS = (jieba_segmenter.KIND, *_STORED)


def default_segmenter() -> Segmenter:
    return jieba_segmenter.JiebaSegmenter()


def load_segmenter(artefact: Artefact) -> Segmenter:
    if artefact.kind not in STORED_KINDS:
        raise DamagedModel
    return _STORED[artefact.kind](artefact) if artefact.kind in _STORED else default_segmenter()
