"""The CRF segmenter. Each unit is tagged as the Beginning, Middle or End of a word, or as a Single."""

import math

import numpy as np

from core.artefact import Artefact
from core.artefact_fields import array, part
from core.segmentation.crf_features import features
from core.segmentation.lexicon import Lexicon
from core.segmentation.stored import stored_strings
from core.segmentation.trained import TrainedSegmenter

TAGS = "BMES"
B, M, E, S = range(4)


class CrfSegmenter(TrainedSegmenter):
    KIND = "crf_segmenter"

    def __init__(self, artefact: Artefact) -> None:
        super().__init__(artefact)
        names = stored_strings(artefact, "features")
        self._rows = {name: row for row, name in enumerate(names, 1)}
        # Row 0 is for features that training never met.
        self._weights = np.pad(
            array(artefact, "weights", np.float32, len(names), len(TAGS)), ((1, 0), (0, 0))
        )
        self._transitions = array(artefact, "transitions", np.float32, len(TAGS), len(TAGS)).tolist()
        self._listed = Lexicon(stored_strings(part(artefact, "lexicon"), "words"))
        self._seen = Lexicon(stored_strings(artefact, "vocabulary"), numerals=False)

    def word_ends(self, keys: list[str]) -> list[int]:
        row_of = self._rows.get
        units = features(keys, self._listed.find(keys), self._seen.find(keys))
        scores = self._weights[np.array([[row_of(name, 0) for name in unit] for unit in units])].sum(axis=1)
        tags = self._best_tags(scores.tolist())
        return [end for end, tag in enumerate(tags, 1) if tag in (E, S)]

    def _best_tags(self, scores: list[list[float]]) -> list[int]:
        """Return the best tags by Viterbi. B and S follow a finished word, and M and E an open one."""
        after_b, after_m, after_e, after_s = self._transitions
        b, m, e, s = scores[0][B], -math.inf, -math.inf, scores[0][S]
        previous = []
        for unit in scores[1:]:
            to_b = max((e + after_e[B], E), (s + after_s[B], S))
            to_m = max((b + after_b[M], B), (m + after_m[M], M))
            to_e = max((b + after_b[E], B), (m + after_m[E], M))
            to_s = max((e + after_e[S], E), (s + after_s[S], S))
            b, m, e, s = to_b[0] + unit[B], to_m[0] + unit[M], to_e[0] + unit[E], to_s[0] + unit[S]
            previous.append((to_b[1], to_m[1], to_e[1], to_s[1]))
        tags = [E if e > s else S]
        for step in reversed(previous):
            tags.append(step[tags[-1]])
        return tags[::-1]
