"""Word precision, recall and F1. A word is right when both its ends are."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from core.percentages import percent
from core.terms import Word

_NEEDLESS_SPACE = re.compile("(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")


@dataclass
class WordScores:
    sentences: int = 0
    gold: int = 0
    predicted: int = 0
    right: int = 0

    def add(self, gold: Sequence[str], predicted: Sequence[str]) -> None:
        self.sentences += 1
        self.gold += len(gold)
        self.predicted += len(predicted)
        self.right += len(_spans(gold) & _spans(predicted))

    def add_cut(self, gold: Sequence[str], cut: Callable[[str], list[Word]]) -> None:
        self.add(gold, [piece for word in cut(as_written(gold)) for piece in word.text.split()])

    @property
    def precision(self) -> float | None:
        return percent(self.right, self.predicted)

    @property
    def recall(self) -> float | None:
        return percent(self.right, self.gold)

    @property
    def f1(self) -> float | None:
        return percent(2 * self.right, self.gold + self.predicted)

    def summary(self) -> dict[str, float | None]:
        """Return the scores as percentages, or None where there was nothing to score."""
        return {
            "sentences": self.sentences,
            "words": self.gold,
            "precision": self.precision,
            "recall": self.recall,
            "f1": self.f1,
        }


def as_written(words: Sequence[str]) -> str:
    """Join words into the sentence as it was written, with spaces only between foreign words."""
    return _NEEDLESS_SPACE.sub("", " ".join(words))


def _spans(words: Sequence[str]) -> set[tuple[int, int]]:
    return set(pairwise(accumulate(map(len, words), initial=0)))
