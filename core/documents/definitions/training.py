"""Fitting the definition finder's weights to labelled documents."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.documents.definitions.cues import cue_key, find_cues
from core.documents.definitions.features import Features, option_features
from core.documents.definitions.spans import Context
from core.softmax import Choices, fit_linear

_PENALTY = 0.3
_LEAST_CUES = 4


class Labelled(NamedTuple):
    text: str
    # Full form and short form. The full form of a cover term is empty.
    pairs: Sequence[tuple[str, str]]
    weight: float = 1


class TrainingCase(NamedTuple):
    options: list[Features]
    right: list[bool]
    weight: float


def comparable(form: str) -> str:
    """Return a form without what labels leave open: spaces, width, and enclosing marks."""
    return "".join(cue_key(form).split()).strip('《》“”"')


def choices_in(document: Labelled) -> Iterator[TrainingCase]:
    key = cue_key(document.text)
    for cue in find_cues(key):
        short = comparable(key[slice(*cue.short)])
        full_forms = {comparable(full) for full, each in document.pairs if comparable(each) == short}
        if not full_forms:
            continue
        yield from _choice(Context(key, cue), full_forms, document.weight)


def _choice(context: Context, full_forms: set[str], weight: float) -> Iterator[TrainingCase]:
    right = [
        *(comparable(context.key[each.start : each.end]) in full_forms for each in context.candidates),
        "" in full_forms,
    ]
    if any(right):
        yield TrainingCase(option_features(context), right, weight)


def fit(choices: Sequence[TrainingCase]) -> dict[str, float]:
    """Fit a softmax over each cue's options, with an L2 penalty."""
    from sklearn.feature_extraction import DictVectorizer

    seen = Counter(name for choice in choices for name in set().union(*choice.options))
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {name: 1 for name in option if seen[name] >= _LEAST_CUES}
        for choice in choices
        for option in choice.options
    )
    right = np.concatenate([choice.right for choice in choices])
    sizes, importance = (
        [len(choice.options) for choice in choices],
        np.array([each.weight for each in choices]),
    )
    fitted = fit_linear(Choices(sizes, right, importance), matrix, precision=2 * _PENALTY)
    return {
        name: round(float(weight), 3) for name, weight in zip(vectorizer.feature_names_, fitted, strict=True)
    }
