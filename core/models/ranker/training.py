"""Training the ranker, alone or on top of a starter.

The network and the mix learn from out-of-fold candidates, which are as good as a new term gets.
"""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from core.i18n import _
from core.models.ranker import ensemble, generator, network, precedents
from core.models.ranker.features.group import FeatureSet
from core.models.ranker.features.standard import STANDARD_FEATURES
from core.models.ranker.model import (
    EncodedBatch,
    FirstStage,
    Ranker,
    SecondStage,
    StarterScaling,
    base_ranker,
    null_log_odds,
)
from core.models.ranker.pool import Pool
from core.models.tagging.base_model import SHORTLIST
from core.models.tagging.lattice import IMPOSSIBLE, Shortlist, answer_hashes
from core.models.tagging.training_data import Label, Labelled, Task, in_batches
from core.progress import Progress, Reporter
from core.terms import fingerprint

FOLDS = 5
# More lists than this cost the network time and memory, and teach it little.
MOST_LISTS = 80_000
# With fewer lists than this, the network's weight in the ensemble is set by cross-validation.
CROSS_VALIDATE_BELOW = 5000
NETWORK_FOLDS = 3
# With more labels than this, precedents met only once are dropped, to keep the model small.
LARGE = 20_000
# The gain in log-likelihood that labels must show before the starter's weight is lowered.
LEAST_GAIN = 8.0
_MOST_IN_FULL_PRECISION = 3000
_FEWEST_OF_A_LENGTH = 10
_FIRST_STAGE_SHARE = 0.7


class _FoldBatch(NamedTuple):
    """A batch of labels from one fold."""

    labelled: Labelled
    encoded: EncodedBatch
    fold: int


class _ScoredLists(NamedTuple):
    """Candidate lists that hold their answer, with the starter's scores as (forms, slots)."""

    lists: network.Lists
    starter_scores: np.ndarray


def train_ranker(task: Task, features: FeatureSet = STANDARD_FEATURES) -> Ranker:
    """Train a ranker.

    Its starter, if any, must have the same `features`, since the network starts from it.
    """
    origin, labels, report = task.origin, task.labels, task.report
    starter = base_ranker(origin.starter)
    label_keys = _label_keys(labels)
    if starter:
        # The starter's own rows teach nothing new, and would make it look better than it is.
        labels = list(compress(labels, ~learned_by([starter], labels)))
    parts = []
    for fold in range(FOLDS):
        report(Progress(_("Reading the labels"), 0.0))
        batches = in_batches([label for label in labels if _fold_of(label) == fold], origin.segmenter)
        parts += [_FoldBatch(each, EncodedBatch.of(each.batch, starter), fold) for each in batches]
    scaling = _fit_scaling(parts) if starter and parts else StarterScaling()
    first_stage, out_of_fold = _fit_first_stage(parts, scaling, features, report)
    tuning = [_FoldBatch(each, EncodedBatch.of(each.batch, starter), 0) for each in task.dev]
    dev_lists = _scored_lists([(each, first_stage) for each in tuning], scaling, features)
    fitted, mix = _fit_second_stage(out_of_fold, dev_lists, starter, scaling, report)
    lengths = sorted(len(label.form.text) for label in labels)[:_FEWEST_OF_A_LENGTH]
    shortest = min(lengths[-1:] + ([starter.second_stage.shortest] if starter else []))
    return Ranker(
        origin, scaling, first_stage, SecondStage(features, fitted, mix, shortest), np.unique(label_keys)
    )


def learned_by(rankers: Sequence[Ranker], labels: Sequence[Label]) -> np.ndarray:
    """Say, for each label, whether any of the rankers was trained on that form with that answer."""
    keys, learned = _label_keys(labels), np.zeros(len(labels), bool)
    for known in (each.label_keys for ranker in rankers for each in ranker.lineage):
        if len(known):
            learned |= known.take(np.searchsorted(known, keys), mode="clip") == keys
    return learned


def _label_keys(labels: Sequence[Label]) -> np.ndarray:
    return np.array([fingerprint(f"{label.form.text}\t{label.mask}") for label in labels], np.int64)


def _fold_of(label: Label) -> int:
    """Return a label's fold. It depends on the form alone, so a form's answers never predict each other.

    The fingerprint's last digit is skipped, because it chooses the split.
    """
    return fingerprint(label.form.text) // 10 % FOLDS


def _fit_scaling(parts: Sequence[_FoldBatch]) -> StarterScaling:
    """Return the MAP estimate of how to scale the starter's CRF for these labels."""
    choices = np.linspace(0.1, 1, 10)
    likelihood = -ensemble.PRIOR_PRECISION / 2 * (choices - 1) ** 2
    odds = []
    for labelled, encoded, _fold in parts:
        odds.append(null_log_odds(encoded.prior(StarterScaling())))
        for index, choice in enumerate(choices):
            lattice = encoded.prior(StarterScaling(choice))
            probabilities = lattice.log_probabilities(labelled.masks[:, None])[:, 0]
            likelihood[index] += (probabilities + lattice.log_total - lattice.log_abbreviated)[
                labelled.masks > 0
            ].sum()
    is_null = np.concatenate([part.labelled.masks == 0 for part in parts])
    scores = np.stack([np.concatenate(odds), np.zeros(len(is_null))], axis=1)
    targets = np.stack([is_null, ~is_null], axis=1)
    _choice, null, null_bias = ensemble.fit([scores], targets, [1.0], LEAST_GAIN)
    likelihood[-1] += LEAST_GAIN
    return StarterScaling(float(choices[likelihood.argmax()]), float(null), float(null_bias))


def _fit_first_stage(
    parts: Sequence[_FoldBatch], scaling: StarterScaling, features: FeatureSet, report: Reporter
) -> tuple[FirstStage, _ScoredLists]:
    """Fit the first stage on all the labels, and propose each fold's candidates from the other folds."""
    known = _distinct(
        np.concatenate([np.empty(0, np.uint32), *(_distinct(each.encoded.keys) for each in parts)])
    )
    rows = [_rows(part, known, scaling) for part in parts]
    observed = [precedents.observations(answer_pool(part.labelled)) for part in parts]
    count = sum(len(each.masks) for each in rows)
    folds = min(FOLDS, -(-MOST_LISTS * FOLDS // max(count, 1)))

    def first_stage_without(fold: int | None, done: int) -> FirstStage:
        def on_step(fraction: float) -> None:
            report(Progress(_("Finding candidates"), _FIRST_STAGE_SHARE * (done + fraction) / (folds + 1)))

        kept = [index for index, part in enumerate(parts) if part.fold != fold]
        return FirstStage(
            generator.fit([rows[index] for index in kept], known, on_step),
            precedents.count([observed[index] for index in kept], 2 if count > LARGE else 1),
        )

    by_fold = [first_stage_without(fold, fold) for fold in range(folds)]
    out_of_fold = _scored_lists(
        [(part, by_fold[part.fold]) for part in parts if part.fold < folds], scaling, features
    )
    return first_stage_without(None, folds), out_of_fold


def _distinct(keys: np.ndarray) -> np.ndarray:
    """Return the sorted distinct keys. Asking for counts makes NumPy sort, which beats its hashing."""
    return np.unique(keys, return_counts=True)[0]


def _rows(part: _FoldBatch, known: np.ndarray, scaling: StarterScaling) -> generator.Rows:
    keys, owner = np.unique(part.encoded.keys, return_inverse=True)
    features = np.searchsorted(known, keys).astype(np.int32)[owner].swapaxes(0, 1)
    prior = part.encoded.prior(scaling)
    return generator.Rows(features, part.labelled.masks, prior.steps, prior.null)


def answer_pool(labelled: Labelled) -> Pool:
    """Return a pool with one slot for each form, which holds its answer."""
    masks = labelled.masks[:, None]
    return Pool(labelled.batch, Shortlist(masks, answer_hashes(labelled.batch, masks), np.zeros(masks.shape)))


def _scored_lists(
    proposed: Sequence[tuple[_FoldBatch, FirstStage]], scaling: StarterScaling, features: FeatureSet
) -> _ScoredLists:
    shape = sum(part.labelled.batch.size for part, _first_stage in proposed), SHORTLIST + 1
    # Half precision saves memory, but converting it back is slow.
    matrix = np.zeros(
        (*shape, features.width), np.float16 if shape[0] > _MOST_IN_FULL_PRECISION else np.float32
    )
    base, starter_scores, targets = (
        np.full(shape, IMPOSSIBLE),
        np.full(shape, IMPOSSIBLE),
        np.zeros(shape, bool),
    )
    filled = 0
    for (labelled, encoded, _fold), first_stage in proposed:
        pool = encoded.pool(first_stage, scaling)
        matches = labelled.matches(pool.shortlist)
        found = matches.any(axis=1)
        here = np.s_[filled : filled + found.sum(), : matches.shape[1]]
        matrix[here] = features.matrix(pool, first_stage.precedents)[found]
        base[here], targets[here] = pool.shortlist.scores[found], matches[found]
        for scores in encoded.starter_scores(pool):
            starter_scores[here] = scores[found]
        filled += found.sum()
    return _ScoredLists(
        network.Lists(matrix[:filled], base[:filled], targets[:filled]), starter_scores[:filled]
    )


def _fit_second_stage(
    train: _ScoredLists, dev: _ScoredLists, starter: Ranker | None, scaling: StarterScaling, report: Reporter
) -> tuple[network.Network, np.ndarray]:
    start = starter.second_stage.network if starter else None

    def on_step(fraction: float, loss: float) -> None:
        report(
            Progress(_("Learning to rank"), _FIRST_STAGE_SHARE + (1 - _FIRST_STAGE_SHARE) * fraction, loss)
        )

    def scored(out_of_fold: _ScoredLists, chosen: np.ndarray, by: network.Network) -> list[np.ndarray]:
        features, base, targets = out_of_fold.lists.select(chosen)
        return [
            targets,
            base,
            base + by.scores(features.astype(np.float32, copy=False)),
            out_of_fold.starter_scores[chosen],
        ]

    count, unseen = len(train.starter_scores), []
    plenty = count >= CROSS_VALIDATE_BELOW
    for check in range(0 if plenty else NETWORK_FOLDS):
        report(Progress(_("Learning to rank"), _FIRST_STAGE_SHARE))
        held = np.arange(count) % NETWORK_FOLDS == check
        unseen.append(scored(train, held, network.fit(train.lists.select(~held), start, lambda *_step: None)))
    fitted = network.fit(train.lists, start, on_step)
    unseen.append(scored(dev, np.arange(len(dev.starter_scores)), fitted))
    targets, *members = map(np.concatenate, zip(*unseen, strict=True))
    if starter:
        share = 0 if plenty else scaling.taggings
        return fitted, ensemble.fit(members, targets, [0, 1 - share, share], LEAST_GAIN)
    return fitted, ensemble.fit(members[:2], targets, [0, 1] if plenty else [1, 0])
