"""A tagger trained on a project's labels, linearly interpolated with the starter."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.models.tagging.base_model import SHORTLIST, BatchedModel
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import Shortlist, merge_duplicates
from core.models.tagging.training_data import Labelled

# With this many labels and no dev set, the tagger and the starter weigh the same.
_EVEN_AT_LABELS = 200
# That guess counts for this many dev labels.
_PRIOR_STRENGTH = 3


class Blend(BatchedModel):
    def __init__(self, tagger: BatchedModel, starter: BatchedModel, share: float) -> None:
        super().__init__(tagger.kind, tagger.origin)
        self.tagger = tagger
        self.starter = starter
        self.share = share

    def shortlist(self, batch: Batch, count: int) -> Shortlist:
        own, inherited = _both(self.tagger, self.starter, batch, count)
        own = own._replace(scores=own.scores + np.log(self.share))
        inherited = inherited._replace(scores=inherited.scores + np.log1p(-self.share))
        return merge_duplicates(Shortlist.joined([own, inherited]))

    def contents(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        meta, arrays = self.tagger.contents()
        return {**meta, "share": self.share}, arrays


def blend(tagger: BatchedModel, starter: BatchedModel, dev: Sequence[Labelled]) -> Blend:
    """Choose the tagger's share that makes the dev labels likeliest."""
    shares = np.linspace(0.02, 0.98, 49)
    expected = len(tagger.origin.seen) / (len(tagger.origin.seen) + _EVEN_AT_LABELS)
    likelihood = _PRIOR_STRENGTH * (expected * np.log(shares) + (1 - expected) * np.log1p(-shares))
    for each in dev:
        own, inherited = (
            (np.exp(found.scores) * each.matches(found)).sum(axis=1, keepdims=True)
            for found in _both(tagger, starter, each.batch, SHORTLIST)
        )
        likelihood += np.log(shares * own + (1 - shares) * inherited + 1e-4).sum(axis=0)
    return Blend(tagger, starter, float(shares[likelihood.argmax()]))


def _both(
    tagger: BatchedModel, starter: BatchedModel, batch: Batch, count: int
) -> tuple[Shortlist, Shortlist]:
    return tagger.shortlist(batch, count), starter.shortlist(batch.segmented_by(starter.segmenter), count)
