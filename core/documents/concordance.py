"""Keyword in context: every occurrence of a text, with what stands on each side."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.documents.corpus import Corpus
from core.documents.saving import save_table
from core.documents.suffixes import row_order
from core.formats.grids.grid import Cell
from core.i18n import _
from core.pinyin import syllables_of_each
from core.terms import check_length, trim

CONTEXT = 30
_SORTED_BY = 3


class LineOrder(StrEnum):
    DOCUMENT = "document"
    LEFT = "left"
    RIGHT = "right"


class Line(NamedTuple):
    document: str
    left: str
    match: str
    right: str
    # The position in the document, and the line's count if the document is a query log.
    start: int
    uses: int


class Concordance:
    """Every use of a string in the documents, with the text on each side.

    Lines are made when they are asked for, since a common character has half a million.
    """

    def __init__(self, corpus: Corpus, text: str, order: LineOrder = LineOrder.DOCUMENT) -> None:
        self.corpus, self.text = corpus, trim(text)
        check_length(self.text)
        self.positions = corpus.find(self.text)
        self.document_count = int(np.count_nonzero(np.diff(np.searchsorted(self.positions, corpus.starts))))
        if order != LineOrder.DOCUMENT and len(self):
            self._sort(
                -1 if order == LineOrder.LEFT else len(self.text), -1 if order == LineOrder.LEFT else 1
            )

    def _sort(self, first: int, step: int) -> None:
        """Sort the uses by the pinyin of their neighbours, reading away from the match."""
        offsets = range(first, first + step * _SORTED_BY, step)
        sides = [self.corpus.letters.take(self.positions + offset, mode="clip") for offset in offsets]
        alphabet = self.corpus.alphabet
        used = np.flatnonzero(np.bincount(np.concatenate(sides))).tolist()
        sounds = dict(zip(used, syllables_of_each([alphabet[letter] for letter in used]), strict=True))
        used.sort(key=lambda letter: (alphabet[letter].isalnum(), sounds[letter], alphabet[letter]))
        ranks = np.zeros(len(alphabet), self.corpus.letters.dtype)
        ranks[used] = np.arange(len(used))
        self.positions = self.positions[row_order(ranks[np.array(sides)].T, len(used).bit_length())]

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, index: int) -> Line:
        position = self.positions[index]
        number, start = self.corpus.place(position)
        document, end = self.corpus.documents[number], start + len(self.text)
        left = document.text[max(start - CONTEXT, 0) : start].rpartition("\n")[2].replace("\t", " ")
        right = document.text[end : end + CONTEXT].partition("\n")[0].replace("\t", " ")
        uses = int(self.corpus.weights_at(position))
        return Line(document.name, left, document.text[start:end], right, start, uses)

    def __iter__(self) -> Iterator[Line]:
        return map(self.__getitem__, range(len(self)))

    def write(self, path: Path, force: bool = False) -> None:
        save_table(path, self._rows(), force)

    def _rows(self) -> Iterator[list[Cell]]:
        yield [_("Document"), _("Left"), _("Match"), _("Right"), _("Count")]
        for line in self:
            yield [line.document, line.left, line.match, line.right, line.uses]
