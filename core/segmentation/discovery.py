"""Counting a corpus's words, and finding frequent words that no lexicon has."""

import math
from collections import Counter
from collections.abc import Iterable

from core.segmentation.units import has_chinese

MIN_COUNT = 5
MAX_LENGTH = 6
MAX_DISCOVERED = 5000
# A loose character is one that no lexicon word covers. However a new word is cut in two, its count is at
# least this share of the geometric mean of its halves' loose counts.
MIN_COHESION = 0.3
# A string that nearly always has the same loose neighbour is only a piece of a word.
MAX_SHARE_OF_EXTENSION = 0.8
# Rare strings are dropped beyond this number, so memory does not grow with the corpus.
MAX_STRINGS = 200_000
# Function words occur next to anything, so they end a run of loose characters.
_GRAMMATICAL = frozenset(
    "的了着过是在和与或及把被将从对为就都也还很不没这那此该其个我你您他她它们吗呢吧啊有会要"
)


class WordCounts:
    """Counts of the words that can be cut in only one way, and of runs of loose characters."""

    def __init__(self, discover: bool) -> None:
        self.words: Counter[str] = Counter()
        self._discover = discover
        self._strings: Counter[str] = Counter()

    def add(self, words: list[str]) -> None:
        # Foreign words are not counted: they never compete, and would fill the memory.
        self.words.update(filter(has_chinese, words))
        if self._discover:
            loose = [
                word if len(word) == 1 and has_chinese(word) and word not in _GRAMMATICAL else " "
                for word in words
            ]
            for run in "".join(loose).split():
                if len(run) > 1:
                    self._strings.update(_substrings(run))
        for counts in (self.words, self._strings):
            if len(counts) > MAX_STRINGS:
                _drop_rarer_half(counts)

    def discovered(self) -> dict[str, int]:
        """Return each new word with its count, commonest first."""
        frequent = {string: count for string, count in self._strings.items() if count >= MIN_COUNT}
        pieces = {
            piece
            for string, count in frequent.items()
            for piece in (string[1:], string[:-1])
            if count > MAX_SHARE_OF_EXTENSION * frequent.get(piece, math.inf)
        }
        found = Counter(
            {
                string: count
                for string, count in sorted(frequent.items())
                if string not in pieces and len(string) <= MAX_LENGTH and self._is_cohesive(string, count)
            }
        )
        return dict(found.most_common(MAX_DISCOVERED))

    def _is_cohesive(self, string: str, count: int) -> bool:
        def loose(part: str) -> int:
            return max(count, (self.words if len(part) == 1 else self._strings)[part])

        halves = ((loose(string[:cut]), loose(string[cut:])) for cut in range(1, len(string)))
        return all(count >= MIN_COHESION * math.sqrt(left * right) for left, right in halves)


def _substrings(run: str) -> Iterable[str]:
    """Yield a run's substrings, up to one character longer than a word, to spot pieces of longer ones."""
    for start in range(len(run) - 1):
        for end in range(start + 2, min(start + MAX_LENGTH + 1, len(run)) + 1):
            yield run[start:end]


def _drop_rarer_half(counts: Counter[str]) -> None:
    kept = dict(counts.most_common(MAX_STRINGS // 2))
    counts.clear()
    counts.update(kept)
