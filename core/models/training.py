"""From a training job to a model of any kind. Each trainer's libraries load only when it is chosen."""

from collections.abc import Sequence
from pkgutil import resolve_name

import numpy as np

from core.errors import UserError
from core.i18n import _
from core.models.base import TrainingJob
from core.models.kinds import KINDS
from core.models.tagging.base_model import BatchedModel, Origin, Tagger
from core.models.tagging.training_data import Label, Labelled, Task, forms_of, in_batches, labels_of
from core.progress import Progress
from core.segmentation.catalogue import default_segmenter

# The perceptron's scores are far larger than log-probabilities.
_USUAL_INVERSE_TEMPERATURE = {"perceptron": 0.05}


class NothingToLearn(UserError):
    pass


def train_model(kind: str, job: TrainingJob, feature_set: str = "words") -> BatchedModel:
    """Train a model of this kind. `feature_set` applies only to the CRF, the perceptron and the MEMM."""
    if kind not in KINDS:
        raise UserError(
            _("There is no model called “{name}”. Choose one of: {choices}.").format(
                name=kind, choices=", ".join(KINDS)
            )
        )
    job.report(Progress(_("Reading the labels"), 0.0))
    labels = _usable_labels(job)
    segmenter = job.segmenter or (job.starter.segmenter if job.starter else default_segmenter())
    starter = job.starter if isinstance(job.starter, BatchedModel) and KINDS[kind].uses_starter else None
    dev = in_batches(_new_to(starter, labels_of(job.dev)), segmenter)
    trainer = resolve_name(f"core.models.{KINDS[kind].train}")
    model = trainer(
        Task(kind, Origin(segmenter, forms_of(labels), starter), labels, dev, feature_set, job.report)
    )
    if isinstance(model, Tagger):
        model.inverse_temperature = _fit_inverse_temperature(model, dev)
    job.report(Progress(_("Training"), 1.0))
    return model


def _usable_labels(job: TrainingJob) -> list[Label]:
    labels = labels_of(job.train)
    if not labels:
        raise NothingToLearn(
            _(
                "There are no labels to learn from yet. "
                "Label some terms with abbreviations made of their own characters, then train again."
            )
        )
    if not any(label.mask for label in labels):
        raise NothingToLearn(
            _(
                "Every label to learn from is NULL. "
                "Label some terms that have an abbreviation, then train again."
            )
        )
    return labels


def _new_to(starter: BatchedModel | None, labels: list[Label]) -> list[Label]:
    """Return the labels that the starter was not trained on. Only those can show how good it is."""
    if starter is None:
        return labels
    seen = starter.has_seen([label.form.text for label in labels])
    return [label for label, known in zip(labels, seen, strict=True) if not known]


def _fit_inverse_temperature(tagger: Tagger, dev: Sequence[Labelled]) -> float:
    steps = np.linspace(-2, 1, 31)
    choices = _USUAL_INVERSE_TEMPERATURE.get(tagger.kind, 1.0) * np.exp(steps)
    # The prior keeps a handful of dev labels from pulling it far.
    likelihood = -4 * steps**2
    for each in dev:
        lattice = tagger.lattice(each.batch)
        for index, inverse_temperature in enumerate(choices):
            # The floor keeps a label that the tagger rules out from deciding alone.
            probabilities = lattice.scaled(inverse_temperature).log_probabilities(each.masks[:, None])
            likelihood[index] += np.maximum(probabilities, -15).sum()
    return float(choices[likelihood.argmax()])
