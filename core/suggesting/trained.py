"""A model that was trained or imported earlier as a source."""

from collections.abc import Sequence

import numpy as np

from core.i18n import _
from core.models.tagging.base_model import SHORTLIST, BatchedModel
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import IMPOSSIBLE
from core.suggesting.source import Opinion, Source, share_for
from core.terms import Example, fingerprint

# The share of the vote that it gains if all its labels are ones that the other sources lack.
_HEAD_START = 5.0


class TrainedSource(Source):
    def __init__(self, model: BatchedModel, title: str, labels: Sequence[Example] = ()) -> None:
        """Wrap a stored model. `labels` are those that the other sources learn from.

        The model gets a larger share for labels that only it has seen, as in a work package.
        """
        self._model = model
        self.title = title
        seen = model.origin.seen
        alone = np.isin(seen, [fingerprint(each.form.text) for each in labels], invert=True).sum()
        self.share = share_for(len(seen)) * (1 + _HEAD_START * alone / max(alone + len(labels), 1))

    def taught(self, labels: Sequence[Example]) -> "TrainedSource":
        return TrainedSource(self._model, self.title, labels)

    def opinion(self, batch: Batch, fits: np.ndarray) -> Opinion:
        """Abstain on the terms that it was trained on, since it would only repeat their labels."""
        seen = np.isin([fingerprint(form.text) for form in batch.forms], self._model.origin.seen)
        found = self._model.shortlist(batch.segmented_by(self._model.segmenter), SHORTLIST)
        found.scores[seen] = IMPOSSIBLE
        return Opinion.of_model(found, seen)

    def verdict(self, supports: bool) -> str:
        text = _("Model {name} speaks for it.") if supports else _("Model {name} prefers another answer.")
        return text.format(name=self.title)
