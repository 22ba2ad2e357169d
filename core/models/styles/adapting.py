"""Adapting a model to labels in a moment, with no expert retrained."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from core.models.base import Model
from core.models.ranker import precedents
from core.models.ranker.pool import Pool
from core.models.ranker.training import answer_pool, learned_by
from core.models.styles import house_style
from core.models.styles.adapted import Adaptation, Adapted, styles_of
from core.models.styles.mixture import Styles
from core.models.styles.proposals import commonest_patterns, plain_cuts, with_proposals
from core.models.styles.traits import traits_of
from core.models.tagging.base_model import SHORTLIST, BatchedModel, Origin
from core.models.tagging.batch import same_length_groups
from core.models.tagging.lattice import Shortlist, log_softmax, merge_duplicates
from core.models.tagging.training_data import Label, Labelled, forms_of, in_batches, labels_of
from core.segmentation.base import Segmenter
from core.terms import Example

# Only the latest labels are used, which bounds the time. Retraining learns from all of them.
MOST_LABELS = 150
# The gate's own belief in the styles counts for this many labels.
_PRIOR_LABELS = 3.0
_EM_STEPS = 10
_RIVALS_OF_AN_EXPERT = 12


class Observation(NamedTuple):
    """What the experts make of one label. No other label changes it."""

    gate_scores: np.ndarray  # (styles,)
    chances: np.ndarray  # (styles, rivals)
    choice: house_style.Choice | None  # None if the answer is ill formed, and so is never offered
    precedents: np.ndarray


class Learner:
    """Adapts one set of experts again and again. Each label is shown to them only once."""

    def __init__(self, styles: Styles, segmenter: Segmenter) -> None:
        self._styles = styles
        self._segmenter = segmenter
        self._observed: dict[Label, Observation] = {}

    def style_bias(self, labels: Sequence[Label]) -> np.ndarray:
        return _style_bias(self._observe(labels), len(self._styles.experts))

    def adaptation(self, labels: Sequence[Label], bias: np.ndarray | None = None) -> Adaptation:
        """`labels` are in order of time. The styles' `bias` comes from them too, unless it is given."""
        labels = labels[-MOST_LABELS:]
        observed = self._observe(labels)
        styles = self._styles._replace(bias=self.style_bias(labels) if bias is None else bias)
        # On a label that it was trained on, an expert looks better than it is.
        is_new = ~learned_by(styles.experts, labels)
        new = [each for each in compress(observed, is_new) if each.choice]
        weights = np.exp(
            styles.log_weights(np.reshape([each.gate_scores for each in new], (-1, len(styles.bias))))
        )
        return Adaptation(
            styles.bias,
            house_style.fit(
                [each.choice for each in new if each.choice],
                [weight @ each.chances for weight, each in zip(weights, new, strict=True)],
            ),
            commonest_patterns(labels),
            precedents.count([each.precedents for each in observed]),
        )

    def _observe(self, labels: Sequence[Label]) -> list[Observation]:
        found = {label: self._observed[label] for label in labels if label in self._observed}
        missing = [label for label in labels if label not in found]
        for indices in same_length_groups([label.form for label in missing]):
            group = [missing[index] for index in indices]
            [labelled] = in_batches(group, self._segmenter)
            found.update(zip(group, _observations(self._styles, labelled), strict=True))
        self._observed = found
        return [found[label] for label in labels]


def _observations(styles: Styles, labelled: Labelled) -> Iterator[Observation]:
    batch = labelled.batch
    gate_scores = styles.gate_scores(batch)
    lists = [each.shortlist(batch.segmented_by(each.segmenter), SHORTLIST) for each in styles.experts]
    # NULL is a rival however unlikely, since it may be the answer.
    nulls = lists[0].select(np.zeros((batch.size, 1), int))
    rivals = merge_duplicates(Shortlist.joined([nulls, *(each.best(_RIVALS_OF_AN_EXPERT) for each in lists)]))
    rivals = with_proposals(batch, rivals, np.hstack([plain_cuts(batch), labelled.masks[:, None]]))
    chances = np.stack(
        [
            ((rivals.hashes[..., None] == each.hashes[:, None]) * np.exp(each.scores[:, None])).sum(axis=2)
            for each in lists
        ],
        axis=1,
    )
    keys, variances = traits_of(Pool(batch, rivals), gate_scores.argmax(axis=1))
    for row, (used, matches) in enumerate(zip(rivals.used, labelled.matches(rivals), strict=True)):
        choice = (
            house_style.Choice.of(keys[row, used], variances, matches.argmax()) if matches.any() else None
        )
        alone = answer_pool(Labelled(batch.select(np.array([row])), labelled.masks[[row]]))
        by_word = precedents.observed_in(alone, precedents.word_queries(alone)[0])
        yield Observation(gate_scores[row], chances[row][:, used], choice, by_word)


def _style_bias(observed: Sequence[Observation], styles: int) -> np.ndarray:
    """The log of each style's count among the labels, by expectation-maximisation under a Dirichlet prior."""
    evidence = np.reshape([each.gate_scores for each in observed], (-1, styles))
    for row, each in zip(evidence, observed, strict=True):
        if each.choice:
            row += np.log(each.chances[:, each.choice.answer] + house_style.FLOOR)
    bias = np.zeros(styles)
    for _step in range(_EM_STEPS):
        bias = np.log(np.exp(log_softmax(evidence + bias)).sum(axis=0) + _PRIOR_LABELS / styles)
    return bias


class InstantLearner:
    """Gives the model that a project's latest labels make of its active one."""

    def __init__(self, model: Model) -> None:
        self.model = model
        styles = styles_of(model)
        self._learner = Learner(styles, model.segmenter) if styles else None

    def adapted(self, examples: Sequence[Example]) -> Model:
        """`examples` are in order of time. A model that is not a ranker comes back as it is."""
        labels = labels_of(examples)[-MOST_LABELS:]
        if not (labels and self._learner and isinstance(self.model, BatchedModel)):
            return self.model
        origin = Origin(self.model.segmenter, forms_of(labels), self.model)
        return Adapted(origin, {}, self._learner.adaptation(labels))
