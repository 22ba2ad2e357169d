"""The project's own CRF as a source: it learns from the labels alone, quickly enough to follow them."""

from collections.abc import Mapping, Sequence

import numpy as np

from core.chinese import folded, simplified
from core.i18n import _
from core.models.base import Candidate, Reason
from core.models.hashing import HashTable
from core.models.ranker import generator, precedents
from core.models.ranker.explanation import own_precedents
from core.models.ranker.training import answer_pool
from core.models.tagging.base_model import mask_of
from core.models.tagging.batch import Batch, words_of
from core.models.tagging.lattice import IMPOSSIBLE, Lattice, Shortlist
from core.models.tagging.training_data import Label, Labelled, in_batches, labels_of
from core.models.tagging.well_formed import ill_formed_penalties
from core.models.tagging.word_evidence import heaviest
from core.segmentation.base import Segmenter
from core.suggesting.folds import FITS, fold_of, memberships
from core.suggesting.source import PROPOSALS, Opinion, Source, share_for
from core.terms import Example, Form

# Few and small steps: stopping early keeps a handful of labels from being learned by heart.
_STEPS = 20
_LEARNING_RATE = 0.03
_MOST_PRECEDENTS = 2


class TaggerSource(Source):
    learns_answers = True

    def __init__(
        self, segmenter: Segmenter, labels: Sequence[Example] = (), weights: HashTable | None = None
    ) -> None:
        self._segmenter = segmenter
        self._labels = labels_of(labels)
        self._weights = (weights or _fit(in_batches(self._labels, segmenter))) if self._labels else None
        self.title = _("CRF on your labels")
        self.share = share_for(len(self._labels))

    def taught(self, labels: Sequence[Example]) -> "TaggerSource":
        return TaggerSource(self._segmenter, labels)

    def learned_arrays(self) -> dict[str, np.ndarray]:
        return {"keys": self._weights.keys, "weights": self._weights.values} if self._weights else {}

    def restored(self, labels: Sequence[Example], arrays: Mapping[str, np.ndarray]) -> "TaggerSource":
        weights = HashTable(arrays["keys"], arrays["weights"]) if arrays else None
        return TaggerSource(self._segmenter, labels, weights)

    def opinion(self, batch: Batch, fits: np.ndarray) -> Opinion:
        if self._weights is None:
            return Opinion(Shortlist.empty(batch.size))
        batch = batch.segmented_by(self._segmenter)
        totals = self._weights.column(generator.generator_keys(batch), fits[:, None]).sum(axis=0)
        lattice = generator.lattice_of(totals, Lattice(ill_formed_penalties(batch), np.zeros(batch.size)))
        return Opinion.of_model(lattice.shortlist(batch, PROPOSALS))

    def verdict(self, supports: bool) -> str:
        if supports:
            return _("The CRF that learns from your labels speaks for it.")
        return _("The CRF that learns from your labels prefers another answer.")

    def reasons(self, form: Form, candidate: Candidate) -> list[Reason]:
        """Count how the other labels treat the form's words."""
        if not (self._labels and len(form.text) > 1 and candidate.tags):
            return []
        words = {simplified(word.text) for word in words_of(form, self._segmenter)}
        others = [
            each
            for each in self._labels
            if folded(each.form.text) != folded(form.text)
            and any(word in simplified(each.form.text) for word in words)
        ]
        pools = [answer_pool(each) for each in in_batches(others, self._segmenter)]
        counts = precedents.count(
            [precedents.observed_in(each, precedents.word_queries(each)[0]) for each in pools]
        )
        [asked] = in_batches([Label(form, mask_of(candidate.tags))], self._segmenter)
        return heaviest(own_precedents(answer_pool(asked), 0, [counts]))[:_MOST_PRECEDENTS]


def _fit(batches: Sequence[Labelled]) -> HashTable:
    """Return the weights of each feature, as (FITS, COLUMNS).

    All the fits and all the labels take each step of Adagrad together, since NumPy's overhead on many small
    steps would be most of the time.
    """
    from scipy.sparse import csr_array

    forms = [form for each in batches for form in each.batch.forms]
    lengths = np.array([len(form.text) for form in forms])
    present = np.arange(lengths.max()) < lengths[:, None]
    keys = np.concatenate(
        [generator.generator_keys(each.batch).transpose(1, 2, 0).ravel() for each in batches]
    )
    known, columns = np.unique(keys, return_inverse=True)
    starts = np.cumsum([0, *(present.ravel() * (len(keys) // lengths.sum()))])
    design = csr_array((np.ones(len(keys), np.float32), columns, starts), (present.size, len(known)))
    # Past the end of a shorter form, nothing can be kept.
    padding = np.zeros((FITS * len(forms), present.shape[1], 2, 2))
    padding[np.tile(~present, (FITS, 1)), :, 1] = IMPOSSIBLE
    prior = Lattice(padding, np.zeros(len(padding)))
    masks = np.tile(np.concatenate([each.masks for each in batches]), FITS)
    counted = memberships([fold_of(form.text) for form in forms]).repeat(present.shape[1], axis=0)[..., None]
    weights = np.zeros((len(known), FITS * generator.COLUMNS), np.float32)
    squares = np.full_like(weights, generator.INITIAL_ACCUMULATOR)
    for _step in range(_STEPS):
        totals = (design @ weights).reshape(-1, FITS, generator.COLUMNS).swapaxes(0, 1)
        lattice = generator.lattice_of(totals.reshape(*padding.shape[:2], -1), prior)
        errors = generator.score_gradients(lattice, masks).reshape(totals.shape).swapaxes(0, 1) * counted
        gradient = design.T @ errors.reshape(present.size, -1).astype(np.float32)
        squares += gradient**2
        weights -= _LEARNING_RATE * gradient / np.sqrt(squares)
    return HashTable(known, weights.reshape(-1, FITS, generator.COLUMNS))
