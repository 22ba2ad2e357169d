"""Training the default kind of model on a project's labels."""

from dataclasses import replace

import numpy as np

from core.models.ranker.model import Ranker
from core.models.ranker.training import train_ranker
from core.models.styles.mixture import Mixture
from core.models.tagging.training_data import Task, in_batches

_SAMPLE = 60


def train_default(task: Task) -> Ranker:
    """Train a ranker on top of the starter. Of a mixture, that is the expert that suits the labels best."""
    starter = task.origin.starter
    if isinstance(starter, Mixture):
        # The sample is spread over the whole list, since a list may be sorted by kind.
        sample = in_batches(task.labels[:: -(-len(task.labels) // _SAMPLE)], starter.segmenter)
        chances = np.concatenate([starter.answer_chances(each) for each in sample])
        task = replace(
            task, origin=replace(task.origin, starter=starter.experts[chances.sum(axis=0).argmax()])
        )
    return train_ranker(task)
