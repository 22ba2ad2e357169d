"""Documents laid end to end, so that one position names a place in any of them."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.documents.document import Document, search_key, sentence_span
from core.documents.suffixes import SuffixIndex

_CODE_POINTS = 0x110000
# The letter of a line's end, and of any character that no document holds.
BREAK = 0


class Quotation(NamedTuple):
    """A sentence, with the match at sentence[start:end]."""

    document: int
    position: int
    sentence: str
    start: int
    end: int


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def _letter_of(character: str) -> str:
    return search_key(character).lower()[0]


class Corpus:
    """`letters` numbers the characters so that script, case and width make no difference."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        # A break stands before the first document and after each one.
        self.starts = np.cumsum([1, *(len(each.text) + 1 for each in documents)])
        is_used = np.zeros(_CODE_POINTS, bool)
        for each in documents:
            is_used[_code_points(each.text)] = True
        self._numbers = {"\n": BREAK}
        table = np.zeros(_CODE_POINTS, np.uint32)
        for point in np.flatnonzero(is_used).tolist():
            table[point] = self._numbers.setdefault(_letter_of(chr(point)), len(self._numbers))
        self.alphabet = list(self._numbers)
        self.letters = np.zeros(self.starts[-1], np.min_scalar_type(len(self.alphabet)))
        for start, each in zip(self.starts, documents, strict=False):
            self.letters[start : start + len(each.text)] = table[_code_points(each.text)]
        self._line_starts, self._line_weights = self._weighted_lines()
        self._index: SuffixIndex | None = None
        self._indexing = threading.Lock()

    def _weighted_lines(self) -> tuple[np.ndarray, np.ndarray]:
        starts, weights = [np.zeros(1, np.int64)], [np.ones(1, np.int64)]
        for start, each in zip(self.starts, self.documents, strict=False):
            if each.counts:
                breaks = np.flatnonzero(self.letters[start - 1 : start + len(each.text) + 1] == BREAK)
                starts.append(start + breaks)
                weights.append(np.array([*each.counts, 1]))
        return np.concatenate(starts), np.concatenate(weights)

    @property
    def has_weights(self) -> bool:
        return len(self._line_starts) > 1

    def weights_at(self, positions: np.ndarray) -> np.ndarray:
        """How many uses each position stands for: 1, or its line's count in a query log."""
        return self._line_weights[np.searchsorted(self._line_starts, positions, "right") - 1]

    def build_index(self) -> SuffixIndex:
        """The first call takes seconds for a large corpus, so make it in the background."""
        with self._indexing:
            if self._index is None:
                self._index = SuffixIndex(self.letters, self.weights_at if self.has_weights else None)
            return self._index

    def spell(self, text: str) -> list[int]:
        return [self._numbers.get(_letter_of(character), BREAK) for character in text]

    def find(self, text: str) -> np.ndarray:
        """Every position where the text begins, in order. It needs no index, but uses one that is there."""
        letters = self.spell(text)
        if not letters or BREAK in letters:
            return np.zeros(0, np.int64)
        if self._index:
            positions, matched = self._index.positions(letters)
        else:
            positions, matched = np.flatnonzero(self.letters == letters[0]), 1
        for offset in range(matched, len(letters)):
            positions = positions[self.letters[positions + offset] == letters[offset]]
        return positions

    def document_at(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.starts, positions, "right") - 1

    def place(self, position: int) -> tuple[int, int]:
        """The document's number, and the position within it."""
        number = int(self.document_at(np.asarray(position)))
        return number, int(position - self.starts[number])

    def quote(self, position: int, length: int) -> Quotation:
        number, start = self.place(position)
        text = self.documents[number].text
        left, right = sentence_span(text, start, start + length)
        return Quotation(number, start, text[left:right], start - left, start - left + length)
