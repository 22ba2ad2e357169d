"""Vectors and classes of characters, drawn from the words that they occur in, for the bundled lexicon."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds
from sklearn.cluster import KMeans

from core.models import lexicon

_FEWEST_USES = 4
_CLASS_COUNTS = (40, 250)
_PEOPLE = ("nr", "nrt")
# Any other part of speech counts in one more column.
_WORD_CLASSES = {"nrt": 0, "nr": 1, "ns": 2, "i": 3, "l": 3, "v": 4, "vn": 4, "n": 5, "nt": 6, "j": 6}


def describe_characters(words: Mapping[str, str]) -> tuple[list[str], np.ndarray, dict[str, tuple[int, ...]]]:
    """Return the common characters, their vectors and their classes, given words and parts of speech."""
    uses = Counter("".join(words))
    characters = [character for character, count in uses.items() if count >= _FEWEST_USES]
    rows = {character: row for row, character in enumerate(characters)}
    vectors = np.zeros((len(rows), lexicon.VECTOR_SIZE))
    _fill_context_vectors(vectors[:, lexicon.CONTEXT], words, rows)
    _fill_word_classes(vectors[:, lexicon.WORD_CLASSES], words, rows)
    _fill_pairings(vectors, words, rows)
    # Groups such as the characters of chemistry, of places, or of transliteration.
    weights = np.sqrt([uses[character] for character in characters])
    groupings = [
        1 + KMeans(count, n_init=1, random_state=0).fit_predict(vectors[:, lexicon.CONTEXT], None, weights)
        for count in _CLASS_COUNTS
    ]
    return characters, vectors, dict(zip(characters, zip(*groupings, strict=True), strict=True))


def _counted(cells: Iterable[tuple[int, int]], shape: tuple[int, int] | None = None) -> sparse.coo_array:
    counts = Counter(cells)
    return sparse.coo_array((np.array(list(counts.values()), float), tuple(np.array(list(counts)).T)), shape)


def _factors(matrix: sparse.coo_array, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Factor a matrix into a vector for each row and each column, with the main dimensions first."""
    left, strengths, right = svds(matrix.tocsr(), size, random_state=0)
    return (left * np.sqrt(strengths))[:, ::-1], (right.T * np.sqrt(strengths))[:, ::-1]


def _fill_context_vectors(
    context_vectors: np.ndarray, words: Mapping[str, str], rows: Mapping[str, int]
) -> None:
    """Embed the positive mutual information between each character and its surroundings."""
    columns: dict[object, int] = {}
    counts = _counted(
        (rows[character], columns.setdefault(context, len(columns)))
        for word, pos in words.items()
        for index, character in enumerate(word)
        if character in rows
        for context in (
            "<" + word[index - 1 : index],
            ">" + word[index + 1 : index + 2],
            (pos, min(len(word), 4), index == 0, index == len(word) - 1),
        )
    ).sqrt()
    by_row, by_column = counts.sum(axis=1), counts.sum(axis=0) ** 0.75
    expected = by_row[counts.row] * by_column[counts.col] / by_column.sum()
    counts.data = np.maximum(np.log(counts.data / expected), 0)
    context_vectors[:] = _factors(counts, context_vectors.shape[1])[0]
    context_vectors /= np.linalg.norm(context_vectors, axis=1, keepdims=True) + 1e-9


def _fill_word_classes(shares: np.ndarray, words: Mapping[str, str], rows: Mapping[str, int]) -> None:
    other = shares.shape[1] - 1
    cells = (
        (rows[each], _WORD_CLASSES.get(pos, other))
        for word, pos in words.items()
        for each in word
        if each in rows
    )
    shares[:] = _counted(cells, shares.shape).toarray()
    shares /= shares.sum(axis=1, keepdims=True) + 2


def _fill_pairings(vectors: np.ndarray, words: Mapping[str, str], rows: Mapping[str, int]) -> None:
    """Embed which characters make a word together, so that unlisted pairs get a score too."""
    pairs = _counted(
        (
            (rows[word[0]], rows[word[1]])
            for word, pos in words.items()
            if len(word) == 2 and pos not in _PEOPLE and word[0] in rows and word[1] in rows
        ),
        (len(rows), len(rows)),
    )
    begun, ended = pairs.sum(axis=1), pairs.sum(axis=0)
    pairs.data *= ((begun[pairs.row] + 5) * (ended[pairs.col] + 5)) ** -0.3
    beginning, ending = _factors(pairs, vectors[:, lexicon.BEGINNING].shape[1])
    for part, values in (
        (lexicon.BEGINNING, beginning),
        (lexicon.ENDING, ending),
        (lexicon.WORDS_BEGUN, np.log1p(begun)),
        (lexicon.WORDS_ENDED, np.log1p(ended)),
    ):
        vectors[:, part] = values / np.abs(values).max()
