"""A linear classifier that tells from a form how likely each style of abbreviating is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.models import lexicon
from core.models.hashing import Weights, combine, keys_of
from core.models.tagging.batch import Batch, sequence_hash, shifted
from core.models.tagging.lattice import log_softmax

_INVERSE_PENALTY = 0.3
_MOST_WEIGHTS = 200_000


def _keys(batch: Batch) -> np.ndarray:
    """Hashed features, as (features, forms)."""
    characters, word, pos, whole = batch.characters, batch.word, batch.pos, batch.whole_entries
    words, rarity = batch.words_after[:, :1], batch.word_entries[..., lexicon.FREQUENCY] // 4
    length = np.full(words.shape, min(batch.length, 16))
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
    ]
    return keys_of(np.hstack([combine(*each, number) for number, each in enumerate(templates)]).T)


class Gate(NamedTuple):
    weights: Weights
    bias: np.ndarray  # (styles,)

    def log_probabilities(self, batch: Batch) -> np.ndarray:
        """(forms, styles)."""
        return log_softmax(self.weights.total(_keys(batch)) + self.bias)


def fit(by_style: Sequence[Sequence[Batch]], row_weights: Sequence[float]) -> Weights:
    """Logistic regression on the forms of three or more styles. A row counts for its style's weight."""
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

    rows = [
        (style, keys) for style, batches in enumerate(by_style) for each in batches for keys in _keys(each).T
    ]
    known, columns = np.unique(np.concatenate([keys for _style, keys in rows]), return_inverse=True)
    starts = np.cumsum([0, *(len(keys) for _style, keys in rows)])
    classifier = LogisticRegression(
        C=_INVERSE_PENALTY, fit_intercept=False, class_weight=dict(enumerate(row_weights)), max_iter=200
    )
    classifier.fit(csr_matrix((np.ones(len(columns)), columns, starts)), [style for style, _keys in rows])
    return Weights.rounded(known, classifier.coef_.T, _MOST_WEIGHTS)
