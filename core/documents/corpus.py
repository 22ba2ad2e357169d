"""Documents laid end to end, so that one position names a place in any of them."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import numpy as np

from core.code_points import CODE_POINT_COUNT, code_points
from core.documents.document import Document, search_key, sentence_span
from core.documents.suffixes import PartialIndex, SuffixIndex

_CHARACTERS_A_BLOCK = 1 << 20
_MOST_PARTIAL = 32
# The letter of a line's end, and of any character that no document holds.
BREAK = 0


class Quotation(NamedTuple):
    """A sentence, with the match at sentence[start:end]."""

    document: int
    position: int
    sentence: str
    start: int
    end: int


def _letter_of(character: str) -> str:
    return search_key(character).lower()[0]


def _pairs_in(letters: Sequence[int]) -> set[tuple[int, int]]:
    """Return the letters that stand side by side in some subsequence."""
    return {pair for pair in combinations(letters, 2) if BREAK not in pair}


def _blocks(documents: Sequence[Document]) -> Iterator[np.ndarray]:
    """Yield the code points of the documents, each followed by a break, many documents at a time."""
    texts: list[str] = []
    size = 0
    for number, each in enumerate(documents, 1):
        texts += each.text, "\n"
        size += len(each.text)
        if size > _CHARACTERS_A_BLOCK or number == len(documents):
            yield code_points("".join(texts))
            texts, size = [], 0


class Corpus:
    """Documents as one array, `letters`, in which script, case and width make no difference."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        # A break stands before the first document and after each one.
        self.starts = np.cumsum([1, *(len(each.text) + 1 for each in documents)])
        is_used = np.zeros(CODE_POINT_COUNT, bool)
        blocks = list(_blocks(documents))
        for points in blocks:
            is_used[points] = True
        self._numbers = {"\n": BREAK}
        table = np.zeros(CODE_POINT_COUNT, np.uint32)
        for point in np.flatnonzero(is_used).tolist():
            table[point] = self._numbers.setdefault(_letter_of(chr(point)), len(self._numbers))
        self.alphabet = list(self._numbers)
        self.letters = np.zeros(self.starts[-1], np.min_scalar_type(len(self.alphabet)))
        table, start = table.astype(self.letters.dtype), 1
        for points in blocks:
            table.take(points, out=self.letters[start : start + len(points)], mode="wrap")
            start += len(points)
        self._line_starts, self._line_weights = self._weighted_lines()
        self._index: SuffixIndex | None = None
        self._indexing = threading.Lock()
        self._is_in_a_hurry = False
        self._partial: list[PartialIndex] = []

    def __getstate__(self) -> dict[str, Any]:
        """Give another process all but the lock. That includes the index, so it is built only once."""
        self.build_index()
        return {name: value for name, value in vars(self).items() if name != "_indexing"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _indexing=threading.Lock())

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
        """Return how many uses each position stands for: 1, or its line's count in a query log."""
        return self._line_weights[np.searchsorted(self._line_starts, positions, "right") - 1]

    def build_index(self) -> SuffixIndex:
        """Return the whole index. The first call takes seconds for a large corpus."""
        with self._indexing:
            if self._index is None:
                self._index = SuffixIndex(self.letters, self.weights_at if self.has_weights else None)
                self._partial = []
            return self._index

    def postpone_index(self, terms: Iterable[str]) -> None:
        """Scan the text for each term until `build_index` has been called. One scan serves all of `terms`."""
        self._is_in_a_hurry = True
        if not self._index and (pairs := {pair for term in terms for pair in _pairs_in(self.spell(term))}):
            self._index_of(pairs)

    def index_for(self, letters: Sequence[int]) -> SuffixIndex:
        """Return an index that knows every subsequence of these letters."""
        return self._index_of(_pairs_in(letters)) if self._is_in_a_hurry else self.build_index()

    def _index_of(self, pairs: set[tuple[int, int]]) -> SuffixIndex:
        if ready := self._ready_index(pairs):
            return ready
        index = PartialIndex(self.letters, self.weights_at if self.has_weights else None, pairs)
        self._partial = [*self._partial[:1], *self._partial[1:][-_MOST_PARTIAL:], index]
        return index

    def _ready_index(self, pairs: set[tuple[int, int]]) -> SuffixIndex | None:
        return self._index or next((each for each in self._partial if pairs.issubset(each.pairs)), None)

    def spell(self, text: str) -> list[int]:
        return [self._numbers.get(_letter_of(character), BREAK) for character in text]

    def find(self, text: str) -> np.ndarray:
        """Return every position where the text begins, in order. An index is used if there is one."""
        letters = self.spell(text)
        if not letters or BREAK in letters:
            return np.zeros(0, np.int64)
        if index := self._ready_index(set(pairwise(letters))) if len(letters) > 1 else self._index:
            positions, matched = index.positions(letters)
        else:
            positions, matched = np.flatnonzero(self.letters == letters[0]), 1
        for offset in range(matched, len(letters)):
            positions = positions[self.letters[positions + offset] == letters[offset]]
        return positions

    def document_at(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.starts, positions, "right") - 1

    def place(self, position: int) -> tuple[int, int]:
        """Return the document's number, and the position within it."""
        number = int(self.document_at(np.asarray(position)))
        return number, int(position - self.starts[number])

    def quote(self, position: int, length: int) -> Quotation:
        number, start = self.place(position)
        text = self.documents[number].text
        left, right = sentence_span(text, start, start + length)
        return Quotation(number, start, text[left:right], start - left, start - left + length)
