"""The starter as a source. Labels tell it which of its styles the list is in."""

from collections.abc import Mapping, Sequence

import numpy as np

from core.i18n import _
from core.models.base import Candidate, Reason
from core.models.styles.mixture import Mixture
from core.models.tagging.base_model import SHORTLIST, BatchedModel
from core.models.tagging.batch import Batch, same_length_groups
from core.models.tagging.training_data import Label, in_batches, labels_of
from core.softmax import log_softmax
from core.suggesting.folds import fold_of, memberships
from core.suggesting.source import FLOOR, Opinion, Source
from core.terms import Example, Form

# Every expert scores each label, which is slow, so only a sample is used.
_MOST_LABELS = 24
# The gate's own belief in the styles counts for this many labels.
_PRIOR_LABELS = 1.0
_EM_STEPS = 10


class StarterSource(Source):
    share = 1.0

    def __init__(self, model: BatchedModel, likelihoods: Mapping[Label, np.ndarray] | None = None) -> None:
        """Wrap a starter. `likelihoods` holds the log-probability of each label under each style."""
        self.title = _("Starter")
        self._model = model
        self._likelihoods = likelihoods or {}
        self._bias = _style_bias(self._likelihoods) if self._likelihoods else None

    def taught(self, labels: Sequence[Example]) -> "StarterSource":
        model = self._model
        if not isinstance(model, Mixture):
            return self
        sample = labels_of(labels[-_MOST_LABELS:])
        known, new = dict(self._likelihoods), [label for label in sample if label not in self._likelihoods]
        for indices in same_length_groups([label.form for label in new]):
            group = [new[index] for index in indices]
            [each] = in_batches(group, model.segmenter)
            found = model.gate.log_probabilities(each.batch) + np.log(model.answer_chances(each) + FLOOR)
            known.update(zip(group, found, strict=True))
        return StarterSource(model, {label: known[label] for label in sample})

    def learned_arrays(self) -> dict[str, np.ndarray]:
        return {"likelihoods": np.array([*self._likelihoods.values()])}

    def restored(self, labels: Sequence[Example], arrays: Mapping[str, np.ndarray]) -> "StarterSource":
        sample = dict.fromkeys(labels_of(labels[-_MOST_LABELS:]))
        return StarterSource(self._model, dict(zip(sample, arrays["likelihoods"], strict=False)))

    def opinion(self, batch: Batch, fits: np.ndarray) -> Opinion:
        batch = batch.segmented_by(self._model.segmenter)
        if not isinstance(self._model, Mixture):
            return Opinion.of_model(self._model.shortlist(batch, SHORTLIST))
        styles = self._model.gate.log_probabilities(batch)
        found = self._model.shortlist(
            batch, SHORTLIST, styles if self._bias is None else styles + self._bias[fits]
        )
        return Opinion.of_model(found)._replace(kinds=np.exp(styles))

    def was_trained_on(self, texts: Sequence[str]) -> list[bool]:
        return self._model.has_seen(texts)

    def verdict(self, supports: bool) -> str:
        return _("The starter speaks for it.") if supports else _("The starter prefers another answer.")

    def reasons(self, form: Form, candidate: Candidate) -> list[Reason]:
        return self._model.explain(form, candidate)


def _style_bias(likelihoods: Mapping[Label, np.ndarray]) -> np.ndarray:
    """Estimate each style's log-count among the labels, as (fits, styles), by expectation-maximisation."""
    evidence = np.array(list(likelihoods.values()))
    counted = memberships([fold_of(label.form.text) for label in likelihoods])[..., None]
    bias = np.zeros((counted.shape[1], evidence.shape[1]))
    for _step in range(_EM_STEPS):
        counts = (np.exp(log_softmax(evidence[:, None] + bias)) * counted).sum(axis=0)
        bias = np.log(counts + _PRIOR_LABELS / evidence.shape[1])
    return bias
