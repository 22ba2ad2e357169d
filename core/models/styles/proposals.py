"""Candidates beyond the experts' own, so that a house style can choose what no expert would offer."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from core.models.tagging.batch import Batch
from core.models.tagging.lattice import IMPOSSIBLE, Shortlist, abbreviates, answer_hashes, merge_duplicates
from core.models.tagging.training_data import Label
from core.models.tagging.well_formed import repaired

MOST_PATTERNS = 4
# The log-probability of a proposal: possible, but too low to disturb the experts' own scores.
_UNRANKED = -40.0


def with_proposals(batch: Batch, shortlist: Shortlist, masks: np.ndarray) -> Shortlist:
    """Add taggings from any source, as (forms, slots). They are made well formed, and repeats are dropped."""
    masks = repaired(batch, masks & np.uint64((1 << batch.length) - 1))
    scores = np.where(abbreviates(masks, batch.length), _UNRANKED, IMPOSSIBLE)
    merged = merge_duplicates(
        Shortlist.joined([shortlist, Shortlist(masks, answer_hashes(batch, masks), scores)])
    )
    return merged.best(int(merged.used.sum(axis=1).max()))


def plain_cuts(batch: Batch) -> np.ndarray:
    """The first few characters, runs of whole words, and such beginnings with the last word."""
    bits = np.uint64(1) << batch.position.astype(np.uint64)

    def where(kept: np.ndarray) -> np.ndarray:
        return (bits * kept).sum(axis=1)

    before, after = batch.words_before, batch.words_after
    heads = [where(batch.position < count) for count in (2, 3, 4)]
    masks = [*heads, where(batch.position < batch.length - 1), where(batch.begins_word)]
    for first in range(3):
        masks += [where((before >= first) & (before < first + count)) for count in (1, 2, 3)]
        masks += [where((before >= first) & (after >= dropped)) for dropped in (0, 1)]
    masks += [where(after < count) for count in (1, 2)]
    masks += [head | where(after == 0) for head in (heads[0], where(before == 0))]
    return np.stack(masks, axis=1)


def commonest_patterns(labels: Sequence[Label]) -> np.ndarray:
    """The labels' usual taggings, to try on other forms."""
    counts = Counter(label.mask for label in labels if label.mask)
    return np.array([mask for mask, _count in counts.most_common(MOST_PATTERNS)], np.uint64)
