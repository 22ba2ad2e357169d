"""Forms of one length as arrays, with a row for each form and a column for each character."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np

from core.chinese import ordinary, simplified
from core.models import lexicon
from core.models.hashing import BASE, code_point_rows, text_hash
from core.segmentation.base import Segmenter
from core.terms import Form, Word, word_spans

# Bounds the memory of one step, however many forms there are.
CHARACTERS_PER_BATCH = 8192
LONGEST_SPAN = 6
_CHARACTER_ARRAYS = (
    *("characters", "position", "word", "pos", "word_length", "offset"),
    *("words_before", "words_after", "begins_word", "ends_word"),
)


def words_of(form: Form, segmenter: Segmenter) -> list[Word]:
    """Return the form's own words, with missing parts of speech filled in, or else the segmenter's."""
    if not form.words or "".join(word.text for word in form.words) != form.text:
        read = ordinary(form.text)
        words = segmenter.cut(read)
        return (
            words
            if read == form.text
            else [Word(form.text[span], word.pos) for word, span in word_spans(words)]
        )
    # A compound takes the part of speech of its head, which comes last.
    return [
        word if word.pos else Word(word.text, segmenter.cut(ordinary(word.text))[-1].pos)
        for word in form.words
        if word.text
    ]


def same_length_groups(forms: Sequence[Form]) -> Iterator[list[int]]:
    """Yield indices into `forms`, in groups of one length that each fit a batch."""
    by_length = defaultdict(list)
    for index, form in enumerate(forms):
        by_length[len(form.text)].append(index)
    for length, indices in sorted(by_length.items()):
        size = -(-CHARACTERS_PER_BATCH // max(length, 1))
        for start in range(0, len(indices), size):
            yield indices[start : start + size]


def shifted(values: np.ndarray, by: int) -> np.ndarray:
    """Return, at each character, the value `by` characters further on, or zero beyond the ends."""
    moved = np.zeros_like(values)
    if by > 0:
        moved[:, :-by] = values[:, by:]
    else:
        moved[:, -by:] = values[:, : by or None]
    return moved


@lru_cache(maxsize=100_000)
def _describe(word: Word) -> tuple[int, int, int]:
    return len(word.text), text_hash(simplified(ordinary(word.text))), text_hash(word.pos)


class Batch:
    """Forms of one length, as arrays of (forms, characters).

    The arrays hold ordinary simplified characters, and `forms` holds the text as the user gave it.
    """

    def __init__(self, forms: Sequence[Form], segmenter: Segmenter) -> None:
        self.forms = forms
        self.segmenter = segmenter
        self.texts = [simplified(ordinary(form.text)) for form in forms]
        self.characters = code_point_rows(self.texts)
        self.size, self.length = shape = self.characters.shape
        self.position = np.broadcast_to(np.arange(self.length), shape)

        words = np.array([_describe(word) for form in forms for word in words_of(form, segmenter)], np.uint64)
        lengths = words[:, 0].astype(np.int64)
        owner = np.repeat(np.arange(len(words)), lengths).reshape(shape)
        self.word = words[owner, 1]
        self.pos = words[owner, 2]
        self.word_length = lengths[owner]
        self.offset = np.arange(owner.size).reshape(shape) - (np.cumsum(lengths) - lengths)[owner]
        self.words_before = owner - owner[:, :1]
        self.words_after = owner[:, -1:] - owner
        self.begins_word = self.offset == 0
        self.ends_word = self.offset == self.word_length - 1
        # By feature set, as (templates, forms, characters). Several models read the same ones.
        self.feature_keys: dict[str, np.ndarray] = {}

    def select(self, rows: np.ndarray) -> "Batch":
        """Return a batch of the forms at these ascending rows, without segmenting them again."""
        if len(rows) == self.size:
            return self
        chosen = Batch.__new__(Batch)
        chosen.forms, chosen.texts = [self.forms[row] for row in rows], [self.texts[row] for row in rows]
        chosen.segmenter, chosen.size, chosen.length = self.segmenter, len(rows), self.length
        for name in _CHARACTER_ARRAYS:
            setattr(chosen, name, getattr(self, name)[rows])
        chosen.feature_keys = {name: keys[:, rows] for name, keys in self.feature_keys.items()}
        return chosen

    def segmented_by(self, segmenter: Segmenter) -> "Batch":
        same = segmenter.artefact.checksum == self.segmenter.artefact.checksum
        return self if same else Batch(self.forms, segmenter)

    def of_previous_word(self, values: np.ndarray) -> np.ndarray:
        return np.take_along_axis(shifted(values, -1), self.position - self.offset, axis=1)

    def of_next_word(self, values: np.ndarray) -> np.ndarray:
        last = self.position - self.offset + self.word_length - 1
        return np.take_along_axis(shifted(values, 1), last, axis=1)

    def by_word(self, values: np.ndarray) -> np.ndarray:
        """Return the value at each word's first character, as (words, forms), padded with zeros."""
        gathered = np.zeros((self.words_after.max() + 1, self.size), values.dtype)
        rows, starts = np.nonzero(self.begins_word)
        gathered[self.words_before[rows, starts], rows] = values[rows, starts]
        return gathered

    @cached_property
    def word_lengths(self) -> np.ndarray:
        return self.by_word(self.word_length)

    @cached_property
    def spans(self) -> np.ndarray:
        """Hashes of substrings, as (LONGEST_SPAN, forms, characters): [k] has those of k + 1 characters."""
        spans = [self.characters]
        for extra in range(1, LONGEST_SPAN):
            spans.append(spans[-1] * BASE + shifted(self.characters, extra))
        return np.stack(spans)

    @cached_property
    def span_entries(self) -> np.ndarray:
        return lexicon.look_up(self.spans)

    @cached_property
    def word_entries(self) -> np.ndarray:
        return lexicon.look_up(self.word)

    @cached_property
    def whole(self) -> np.ndarray:
        """The hash of each form, as one column."""
        return sequence_hash(self.characters)

    @cached_property
    def whole_entries(self) -> np.ndarray:
        return lexicon.look_up(self.whole)


def sequence_hash(values: np.ndarray) -> np.ndarray:
    """Return one hash for each row, as one column."""
    powers = BASE ** np.arange(values.shape[1], dtype=np.uint64)[::-1]
    return (values.astype(np.uint64) * powers).sum(axis=1, keepdims=True)
