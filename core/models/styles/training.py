"""Training the default kind of model on a project's labels."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from core.i18n import _
from core.models.ranker.model import Ranker
from core.models.ranker.training import learned_by, train_ranker
from core.models.styles.adapted import Adapted, styles_of
from core.models.styles.adapting import MOST_LABELS, Learner
from core.models.styles.mixture import Styles
from core.models.tagging.base_model import BatchedModel
from core.models.tagging.training_data import Label, Labelled, Task, forms_of, in_batches
from core.progress import Progress

# An expert is retrained once it has this many new labels. On fewer, the house style alone does better.
RETRAIN_FROM = 100
# With fewer labels than this, those in dev are too few to judge by, and too precious to leave unused.
_USE_DEV_BELOW = 40
_ROUTING_SAMPLE = 60


def train_default(task: Task) -> BatchedModel:
    styles, origin = styles_of(task.origin.starter), task.origin
    if styles is None:
        return train_ranker(task)
    labels = list(task.labels)
    if len(labels) < _USE_DEV_BELOW:
        labels += _labels_in(task.dev)
    new, learner = _new_to(styles, labels), Learner(styles, origin.segmenter)
    retrained, bias = {}, None
    if len(new) >= RETRAIN_FROM:
        bias = learner.style_bias(_spread(new, _ROUTING_SAMPLE))
        retrained = _retrain_experts(task, styles._replace(bias=bias), new)
    task.report(Progress(_("Learning the style of the labels"), 1.0 if retrained else 0.5))
    if retrained:
        styles = styles.with_experts(retrained)
        rest = _spread(_new_to(styles, new), MOST_LABELS)
        adaptation = Learner(styles, origin.segmenter).adaptation(rest, bias)
    else:
        # The starter's own rows show only which styles the project has. New labels come last, to be kept.
        old = list(compress(labels, learned_by(styles.experts, labels)))
        adaptation = learner.adaptation([*_spread(old, _ROUTING_SAMPLE), *_spread(new, MOST_LABELS)])
    return Adapted(replace(origin, seen=forms_of(labels)), retrained, adaptation)


def _new_to(styles: Styles, labels: Sequence[Label]) -> list[Label]:
    return list(compress(labels, ~learned_by(styles.experts, labels)))


def _labels_in(batches: Sequence[Labelled]) -> list[Label]:
    return [
        Label(*row) for each in batches for row in zip(each.batch.forms, each.masks.tolist(), strict=True)
    ]


def _retrain_experts(task: Task, styles: Styles, labels: Sequence[Label]) -> dict[int, Ranker]:
    """Each label goes to the expert that would have most say on its form."""
    segmenter = task.origin.segmenter

    def by_style(batches: Sequence[Labelled]) -> list[list[Label]]:
        chosen = [styles.log_weights(styles.gate_scores(each.batch)).argmax(axis=1) for each in batches]
        routes = np.concatenate([np.empty(0, int), *chosen])
        return [list(compress(_labels_in(batches), routes == style)) for style in range(len(styles.experts))]

    shares, tuning = by_style(in_batches(labels, segmenter)), by_style(task.dev)
    due = [style for style, share in enumerate(shares) if len(share) >= RETRAIN_FROM]
    retrained = {}
    for done, style in enumerate(due):

        def report(progress: Progress, done: int = done) -> None:
            task.report(progress._replace(fraction=(done + (progress.fraction or 0)) / len(due)))

        origin = replace(task.origin, seen=forms_of(shares[style]), starter=styles.experts[style])
        dev = in_batches(tuning[style], segmenter)
        retrained[style] = train_ranker(
            replace(task, origin=origin, labels=shares[style], dev=dev, report=report)
        )
    return retrained


def _spread(labels: Sequence[Label], count: int) -> Sequence[Label]:
    """At most `count`, from all through the list, since a list may be sorted by kind."""
    return labels[:: max(-(-len(labels) // count), 1)]
