"""A linear classifier that tells from a form how likely each style of abbreviating is."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from core.chinese import simplified
from core.models import lexicon
from core.models.hashing import HashTable, Weights, combine, keys_of
from core.models.tagging.batch import Batch, sequence_hash, shifted
from core.softmax import Choices, fit_linear, log_softmax

_INVERSE_PENALTY = 0.3
_MOST_WEIGHTS = 200_000


def _keys(batch: Batch) -> np.ndarray:
    """Return the gate's hashed features, as (features, forms)."""
    characters, word, pos, whole = batch.characters, batch.word, batch.pos, batch.whole_entries
    words, rarity = batch.words_after[:, :1], batch.word_entries[..., lexicon.FREQUENCY] // 4
    length = np.full(words.shape, min(batch.length, 16))
    # Taiwan and Hong Kong shorten some kinds of name in their own way, and only the script tells them apart.
    is_traditional = np.array([[simplified(form.text) != form.text] for form in batch.forms])
    templates = [
        (characters,),
        (batch.spans[1],),
        (word, batch.offset),
        (pos, batch.of_next_word(pos), batch.ends_word),
        (rarity, batch.word_length, np.minimum(batch.words_before, 2), batch.words_after > 0),
        (batch.span_entries[0, ..., lexicon.FINE_CLASS], np.minimum(batch.words_after, 1)),
        (shifted(characters, -1)[:, -1:], characters[:, -1:]),
        (word[:, :1],),
        (word[:, -1:],),
        (word[:, -1:], pos[:, :1]),
        (word[:, -1:], words),
        (characters[:, -1:],),
        (characters[:, -1:], length),
        (length,),
        (length, words),
        (sequence_hash(pos),),
        (sequence_hash(batch.begins_word), length),
        (whole[..., lexicon.POS], whole[..., lexicon.HEADWORD]),
        (whole[..., lexicon.FREQUENCY] // 3, length),
        (word[:, -1:] * is_traditional,),
        (characters[:, -1:] * is_traditional,),
        (batch.of_previous_word(word)[:, -1:] * is_traditional, word[:, -1:] * is_traditional),
        (is_traditional * np.minimum(words, 4),),
    ]
    return keys_of(np.hstack([combine(*each, number) for number, each in enumerate(templates)]).T)


class Gate(NamedTuple):
    weights: Weights
    bias: np.ndarray  # (styles,)

    def log_probabilities(self, batch: Batch) -> np.ndarray:
        """Return each style's log-probability, as (forms, styles)."""
        return log_softmax(self.weights.total(_keys(batch)) + self.bias)


def _design(by_style: Sequence[Sequence[Batch]]) -> tuple[np.ndarray, Any, np.ndarray]:
    """Return the sorted features, a sparse matrix of them with a row for each form, and each row's style."""
    from scipy.sparse import csr_matrix

    rows = [
        (style, keys) for style, batches in enumerate(by_style) for each in batches for keys in _keys(each).T
    ]
    known, columns = np.unique(np.concatenate([keys for _style, keys in rows]), return_inverse=True)
    starts = np.cumsum([0, *(len(keys) for _style, keys in rows)])
    return (
        known,
        csr_matrix((np.ones(len(columns)), columns, starts)),
        np.array([style for style, _keys in rows]),
    )


def fit(by_style: Sequence[Sequence[Batch]], row_weights: Sequence[float]) -> Weights:
    """Fit a logistic regression to the forms of three or more styles. A row counts for its style's weight."""
    from sklearn.linear_model import LogisticRegression

    known, matrix, styles = _design(by_style)
    classifier = LogisticRegression(
        C=_INVERSE_PENALTY, fit_intercept=False, class_weight=dict(enumerate(row_weights)), max_iter=200
    )
    return Weights.rounded(known, classifier.fit(matrix, styles).coef_.T, _MOST_WEIGHTS)


def with_last_style(
    weights: Weights, by_style: Sequence[Sequence[Batch]], row_weights: Sequence[float]
) -> Weights:
    """Add the last style to a gate that was fitted without it. The odds among the others stay as they are."""
    from scipy.sparse import kron

    known, matrix, styles = _design(by_style)
    others = np.logaddexp.reduce(matrix @ (weights.table[known] * weights.step), axis=1)
    # A binary choice for each form: the new style, against all the others together.
    is_new = styles == len(by_style) - 1
    choices = Choices(
        [2] * len(styles), np.column_stack([~is_new, is_new]).ravel(), np.array(row_weights)[styles]
    )
    features, base = kron(matrix, [[0], [1]], "csr"), np.kron(others, [1, 0])
    fitted = fit_linear(choices, features, base=base, precision=1 / _INVERSE_PENALTY, steps=200)
    new = HashTable(known, np.rint(fitted / weights.step).clip(-127, 127).astype(np.int8))
    keys = np.union1d(weights.table.keys, known[np.abs(new.values) > 1])
    return Weights(HashTable(keys, np.column_stack([weights.table[keys], new[keys]])), weights.step)
