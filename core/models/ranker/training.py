"""Training the ranker, alone or on top of a starter.

The network and the mix learn from candidates proposed without the label in question, as a new term's are.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.i18n import _
from core.models.ranker import candidate_features, ensemble, generator, network, precedents
from core.models.ranker.model import Proposal, Ranker, Ranking, Reading, Trust, foundation, null_odds
from core.models.ranker.pool import Pool
from core.models.tagging.base_model import SHORTLIST, Origin
from core.models.tagging.lattice import IMPOSSIBLE, Shortlist, answer_hashes
from core.models.tagging.training_data import Label, Labelled, in_batches
from core.progress import Progress, Reporter
from core.terms import fingerprint

FOLDS = 5
# More lists than this cost the network time and memory, and teach it little.
MOST_LISTS = 40_000
# With fewer lists than this, the network has to earn its vote on lists that it has not seen.
PROVEN_AT_LISTS = 5000
CHECKS = 3
# With more labels than this, precedents met only once are dropped, to keep the model small.
LARGE = 20_000
# The gain in log-likelihood that labels must show before a starter loses any of its say.
LEAST_GAIN = 8.0
_FEWEST_OF_A_LENGTH = 10
_PROPOSING_SHARE = 0.7


class _Part(NamedTuple):
    """A batch of labels from one fold."""

    labelled: Labelled
    reading: Reading
    fold: int


class _Judged(NamedTuple):
    """Candidate lists that hold their answer, with the starter's opinion of them along the last axis."""

    lists: network.Lists
    opinions: np.ndarray


def train_ranker(
    origin: Origin, labels: Sequence[Label], dev: Sequence[Labelled], report: Reporter
) -> Ranker:
    starter = foundation(origin.starter)
    lessons = np.array([_lesson(label) for label in labels], np.int64)
    if starter:
        # The starter's own rows teach nothing new, and would make it look better than it is.
        labels = [
            label for label, old in zip(labels, np.isin(lessons, starter.lessons), strict=True) if not old
        ]
    parts = []
    for fold in range(FOLDS):
        report(Progress(_("Reading the labels"), 0.0))
        batches = in_batches([label for label in labels if _fold_of(label) == fold], origin.segmenter)
        parts += [_Part(each, Reading.of(each.batch, starter), fold) for each in batches]
    trust = _fit_trust(parts) if starter and parts else Trust()
    proposal, judged = _propose(parts, trust, report)
    tuning = [_Part(each, Reading.of(each.batch, starter), 0) for each in dev]
    judged_dev = _judged([(each, proposal) for each in tuning], trust)
    fitted, mix = _fit_ranking(judged, judged_dev, starter, trust, report)
    lengths = sorted(len(label.form.text) for label in labels)[:_FEWEST_OF_A_LENGTH]
    shortest = min(lengths[-1:] + ([starter.ranking.shortest] if starter else []))
    return Ranker(origin, trust, proposal, Ranking(fitted, mix, shortest), np.unique(lessons))


def _lesson(label: Label) -> int:
    return fingerprint(f"{label.form.text}\t{label.mask}")


def _fold_of(label: Label) -> int:
    """By form, so that no answer of a form helps to predict another. The last digit sets the split."""
    return fingerprint(label.form.text) // 10 % FOLDS


def _fit_trust(parts: Sequence[_Part]) -> Trust:
    """Follow the starter's generator as far as it predicts these labels."""
    choices = np.linspace(0.1, 1, 10)
    likelihood = -ensemble.FIRMNESS / 2 * (choices - 1) ** 2
    odds = []
    for labelled, reading, _fold in parts:
        odds.append(null_odds(reading.prior(Trust())))
        for index, choice in enumerate(choices):
            lattice = reading.prior(Trust(choice))
            chances = lattice.log_probabilities(labelled.masks[:, None])[:, 0]
            likelihood[index] += (chances + lattice.log_total - lattice.log_abbreviated)[
                labelled.masks > 0
            ].sum()
    is_null = np.concatenate([part.labelled.masks == 0 for part in parts])
    scores = np.stack([np.concatenate(odds), np.zeros(len(is_null))], axis=1)
    targets = np.stack([is_null, ~is_null], axis=1)
    _choice, null, lean = ensemble.fit([scores], targets, [1.0], LEAST_GAIN)
    likelihood[-1] += LEAST_GAIN
    return Trust(float(choices[likelihood.argmax()]), float(null), float(lean))


def _propose(parts: Sequence[_Part], trust: Trust, report: Reporter) -> tuple[Proposal, _Judged]:
    """The proposal from all the labels, and each fold's candidates from the other folds."""
    known = np.unique(
        np.concatenate([np.empty(0, np.uint32), *(np.unique(each.reading.keys) for each in parts)])
    )
    rows = [_rows(part, known, trust) for part in parts]
    observed = [precedents.observations(_answers(part.labelled)) for part in parts]
    count = sum(len(each.masks) for each in rows)
    folds = min(FOLDS, -(-MOST_LISTS * FOLDS // max(count, 1)))

    def proposal_without(fold: int | None, done: int) -> Proposal:
        def on_step(fraction: float) -> None:
            report(Progress(_("Finding candidates"), _PROPOSING_SHARE * (done + fraction) / (folds + 1)))

        kept = [index for index, part in enumerate(parts) if part.fold != fold]
        return Proposal(
            generator.fit([rows[index] for index in kept], known, on_step),
            precedents.count([observed[index] for index in kept], 2 if count > LARGE else 1),
        )

    by_fold = [proposal_without(fold, fold) for fold in range(folds)]
    judged = _judged([(part, by_fold[part.fold]) for part in parts if part.fold < folds], trust)
    return proposal_without(None, folds), judged


def _rows(part: _Part, known: np.ndarray, trust: Trust) -> generator.Rows:
    keys, owner = np.unique(part.reading.keys, return_inverse=True)
    features = np.searchsorted(known, keys).astype(np.int32)[owner].swapaxes(0, 1)
    prior = part.reading.prior(trust)
    return generator.Rows(features, part.labelled.masks, prior.steps, prior.null)


def _answers(labelled: Labelled) -> Pool:
    masks = labelled.masks[:, None]
    return Pool(labelled.batch, Shortlist(masks, answer_hashes(labelled.batch, masks), np.zeros(masks.shape)))


def _judged(proposed: Sequence[tuple[_Part, Proposal]], trust: Trust) -> _Judged:
    shape = sum(part.labelled.batch.size for part, _proposal in proposed), SHORTLIST + 1
    features = np.zeros((*shape, candidate_features.COUNT), np.float16)
    base, opinions, targets = np.full(shape, IMPOSSIBLE), np.full(shape, IMPOSSIBLE), np.zeros(shape, bool)
    filled = 0
    for (labelled, reading, _fold), proposal in proposed:
        pool = reading.pool(proposal, trust)
        matches = labelled.matches(pool.shortlist)
        found = matches.any(axis=1)
        here = np.s_[filled : filled + found.sum(), : matches.shape[1]]
        features[here] = candidate_features.describe(pool, proposal.precedents)[found]
        base[here], targets[here] = pool.shortlist.scores[found], matches[found]
        for opinion in reading.starter_opinions(pool):
            opinions[here] = opinion[found]
        filled += found.sum()
    return _Judged(network.Lists(features[:filled], base[:filled], targets[:filled]), opinions[:filled])


def _fit_ranking(
    train: _Judged, dev: _Judged, starter: Ranker | None, trust: Trust, report: Reporter
) -> tuple[network.Network, np.ndarray]:
    start = starter.ranking.network if starter else None

    def on_step(fraction: float, loss: float) -> None:
        report(Progress(_("Learning to rank"), _PROPOSING_SHARE + (1 - _PROPOSING_SHARE) * fraction, loss))

    def scored(judged: _Judged, chosen: np.ndarray, by: network.Network) -> list[np.ndarray]:
        features, base, targets = judged.lists.select(chosen)
        return [targets, base, base + by.scores(features.astype(np.float32)), judged.opinions[chosen]]

    count, unseen = len(train.opinions), []
    proven = count >= PROVEN_AT_LISTS
    for check in range(0 if proven else CHECKS):
        report(Progress(_("Learning to rank"), _PROPOSING_SHARE))
        held = np.arange(count) % CHECKS == check
        unseen.append(scored(train, held, network.fit(train.lists.select(~held), start, lambda *_step: None)))
    fitted = network.fit(train.lists, start, on_step)
    unseen.append(scored(dev, np.arange(len(dev.opinions)), fitted))
    targets, *opinions = map(np.concatenate, zip(*unseen, strict=True))
    if starter:
        share = 0 if proven else trust.taggings
        return fitted, ensemble.fit(opinions, targets, [0, 1 - share, share], LEAST_GAIN)
    return fitted, ensemble.fit(opinions[:2], targets, [0, 1] if proven else [1, 0])
