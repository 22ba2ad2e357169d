"""Laying the sources' opinions side by side, over one pool of candidates."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from core.models.ranker.pool import Pool
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import IMPOSSIBLE, Shortlist, abbreviates, answer_hashes, merge_duplicates
from core.models.tagging.well_formed import repaired
from core.suggesting.source import Source

# Below any source's score, so that an answer keeps the tagging that a source gave it.
_UNRANKED = -1e3


class Pooled(NamedTuple):
    """Every answer that any source proposed for a batch, once each."""

    pool: Pool
    # (forms, slots, sources): the log-odds that each source adds to each candidate.
    evidence: np.ndarray
    irregular: Mapping[int, str]
    kinds: np.ndarray  # (forms, kinds)


def pooled(batch: Batch, sources: Sequence[Source], fits: np.ndarray, with_cuts: bool) -> Pooled:
    """Ask every source about a batch.

    `with_cuts` adds plain cuts of each form, so that a house style can choose what no source would offer.
    """
    opinions = [each.opinion(batch, fits) for each in sources]
    masks = repaired(batch, _plain_cuts(batch)) if with_cuts else np.zeros((batch.size, 0), np.uint64)
    unranked = np.where(abbreviates(masks, batch.length), _UNRANKED, IMPOSSIBLE)
    null = Shortlist.empty(batch.size, 1)._replace(scores=np.full((batch.size, 1), _UNRANKED))
    proposed = [
        *(each.answers for each in opinions),
        Shortlist(masks, answer_hashes(batch, masks), unranked),
        null,
    ]
    merged = merge_duplicates(Shortlist.joined(proposed))
    merged = merged.best(int(merged.used.sum(axis=1).max()))
    evidence = np.dstack([_evidence(merged, each.answers) for each in opinions])
    for column, opinion in enumerate(opinions):
        if opinion.abstains is not None:
            # It counts as agreeing with the others, so that their weights mean the same without it.
            others = np.array([(each.share or 0) * (each is not sources[column]) for each in sources])
            evidence[opinion.abstains, :, column] = evidence[opinion.abstains] @ others / (others.sum() or 1)
    irregular = {key: text for each in opinions for key, text in each.irregular.items()}
    kinds = next((each.kinds for each in opinions if each.kinds is not None), np.ones((batch.size, 1)))
    return Pooled(Pool(batch, merged), evidence, irregular, kinds)


def _evidence(pool: Shortlist, answers: Shortlist) -> np.ndarray:
    same = pool.hashes[..., None] == answers.hashes[:, None]
    return (same.astype(np.float32) @ (answers.scores * answers.used).astype(np.float32)[..., None])[..., 0]


def _plain_cuts(batch: Batch) -> np.ndarray:
    """Return taggings that keep the first few characters, runs of whole words, or those and the last word."""
    bits = np.uint64(1) << batch.position.astype(np.uint64)

    def where(kept: np.ndarray) -> np.ndarray:
        return (bits * kept).sum(axis=1)

    before, after = batch.words_before, batch.words_after
    heads = [where(batch.position < count) for count in (2, 3, 4, 5, 6)]
    masks = [*heads, where(batch.position < batch.length - 1), where(batch.begins_word)]
    for first in range(3):
        masks += [where((before >= first) & (before < first + count)) for count in (1, 2, 3)]
        masks += [where((before >= first) & (after >= dropped)) for dropped in (0, 1)]
    masks += [where(after < count) for count in (1, 2)]
    masks += [head | where(after == 0) for head in (heads[0], where(before == 0))]
    return np.stack(masks, axis=1)
