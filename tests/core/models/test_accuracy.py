"""Floors on real labels that training never saw. Made-up labels are too regular to show a weak learner."""

import pytest

from core.formats.pku import read_examples
from core.models.base import TrainingJob
from core.models.catalogue import train
from core.models.scoring import evaluate

# All-Acc, about three points under what each kind reaches.
FLOORS = {"ranker": 60, "crf": 50, "blstm": 41, "perceptron": 47, "memm": 48, "heuristic": 22}


@pytest.mark.parametrize("kind", FLOORS)
def test_a_thousand_labels_reach_the_floor(kind, corpora):
    training, dev = (read_examples(corpora / "pku" / f"{split}_set.txt") for split in ("train", "dev"))
    model = train(kind, TrainingJob(training[:1000], training[1000:1200]))
    scores = evaluate(model, dev).summary()
    assert scores["all"] >= FLOORS[kind]
    assert scores["calibration_error"] < (0.15 if kind == "perceptron" else 0.08)
