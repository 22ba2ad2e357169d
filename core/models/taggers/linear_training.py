"""Training of the CRF and the perceptron by CRFsuite, and of the MEMM by scikit-learn."""

import warnings
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from core import crfsuite
from core.i18n import _
from core.models.hashing import Weights
from core.models.taggers.linear import START, LinearTagger
from core.models.tagging.character_features import feature_keys
from core.models.tagging.training_data import Task
from core.progress import Progress, Reporter
from core.tags import TAGS

L2_PENALTY = {"paper": 0.3, "words": 2.0}
CRF_ITERATIONS = 80
PERCEPTRON_EPOCHS = 15
MEMM_ROUNDS, MEMM_ITERATIONS_PER_ROUND = 5, 20
# Above this many characters, features seen once cost more memory than they are worth.
_LARGE_CORPUS = 200_000


def train_linear(task: Task) -> LinearTagger:
    kind, feature_set, report, data = task.kind, task.feature_set, task.report, task.batches()
    keys = [feature_keys(each.batch, feature_set).transpose(1, 2, 0) for each in data]
    known, counts = np.unique(np.concatenate([each.ravel() for each in keys]), return_counts=True)
    features = [np.searchsorted(known, each).astype(np.int32) for each in keys]
    tags = [each.tag_numbers for each in data]
    penalty = L2_PENALTY[feature_set]
    large = sum(each.size for each in tags) > _LARGE_CORPUS
    if kind == "memm":
        weights, transitions = _fit_memm(features, tags, len(known), penalty, report)
    else:
        weights, transitions = _fit_crfsuite(kind, features, tags, counts > large, penalty, report)
    # Only the differences between a feature's weights matter.
    weights -= weights.mean(axis=1, keepdims=True)
    return LinearTagger(kind, task.origin, feature_set, Weights.rounded(known, weights), transitions)


def _fit_crfsuite(
    kind: str,
    features: list[np.ndarray],
    tags: list[np.ndarray],
    wanted: np.ndarray,
    penalty: float,
    report: Reporter,
) -> tuple[np.ndarray, np.ndarray]:
    iterations = CRF_ITERATIONS if kind == "crf" else PERCEPTRON_EPOCHS
    characters = sum(each.size for each in tags)

    def on_iteration(number: int, loss: float) -> None:
        report(Progress(_("Training"), 0.2 + 0.8 * number / iterations, loss / characters))

    def sequences() -> Iterator[list[list[str]]]:
        names = np.where(wanted, np.arange(len(wanted)).astype(str), "").astype(object)
        for number, rows in enumerate(features):
            report(Progress(_("Reading the labels"), 0.2 * number / len(features)))
            for form in names[rows].tolist():
                yield [list(filter(None, character)) for character in form]

    options = {"algorithm": "lbfgs", "c2": penalty} if kind == "crf" else {"algorithm": "ap"}
    taggings = [[TAGS[tag] for tag in form] for rows in tags for form in rows.tolist()]
    learned = crfsuite.fit(sequences(), taggings, on_iteration, max_iterations=iterations, **options)
    weights, transitions = np.zeros((len(wanted), len(TAGS))), _blank_transitions(tags)
    for (feature, tag), weight in learned.state_features.items():
        weights[int(feature), TAGS.index(tag)] = weight
    for (previous, tag), weight in learned.transitions.items():
        transitions[TAGS.index(previous), TAGS.index(tag)] = weight
    return weights, transitions


def _fit_memm(
    features: list[np.ndarray], tags: list[np.ndarray], count: int, penalty: float, report: Reporter
) -> tuple[np.ndarray, np.ndarray]:
    previous = [np.hstack([np.full((len(each), 1), START), each[:, :-1]]) for each in tags]
    columns = np.concatenate(
        [
            np.dstack([rows, count + before]).reshape(before.size, -1)
            for rows, before in zip(features, previous, strict=True)
        ]
    )
    row_starts = np.arange(0, columns.size + 1, columns.shape[1])
    design = sparse.csr_matrix(
        (np.ones(columns.size), columns.ravel(), row_starts), shape=(len(columns), count + START + 1)
    )
    targets = np.concatenate([each.ravel() for each in tags])
    classifier = LogisticRegression(
        C=0.5 / penalty, fit_intercept=False, max_iter=MEMM_ITERATIONS_PER_ROUND, warm_start=True
    )
    # scikit-learn has no progress callback, so it runs in short rounds.
    for finished in range(1, MEMM_ROUNDS + 1):
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            classifier.fit(design, targets)
        probabilities = classifier.predict_proba(design)[np.arange(len(targets)), targets]
        report(Progress(_("Training"), finished / MEMM_ROUNDS, float(-np.log(probabilities).mean())))
    weights = np.zeros((design.shape[1], len(TAGS)))
    # With two tags, there is one row of coefficients, for the second.
    weights[:, classifier.classes_[-len(classifier.coef_) :]] = classifier.coef_.T
    return weights[:count], weights[count:] + _blank_transitions(tags)


def _blank_transitions(tags: list[np.ndarray]) -> np.ndarray:
    """Return transitions of zero, but unlikely into any tag that the labels lack, such as NULL in names."""
    missing = np.bincount(np.concatenate([each.ravel() for each in tags]), minlength=len(TAGS)) == 0
    return np.tile(np.where(missing, -20.0, 0.0), (START + 1, 1))
