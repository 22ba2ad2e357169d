"""Importing this loads what training and finding definitions would otherwise load at first use."""

import sklearn_crfsuite  # noqa: F401

from core.chinese import folded
from core.pinyin import syllables
from core.segmentation.catalogue import default_segmenter

default_segmenter().cut(folded("北京大學"))
syllables("北京大学")
