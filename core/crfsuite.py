"""Training a linear-chain model with CRFsuite.

Only the weights are returned, because CRFsuite's own tagger can crash on a damaged file.
"""

import locale
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import pycrfsuite
import sklearn_crfsuite

from core.errors import UserError
from core.i18n import _


class Learned(NamedTuple):
    """A trained model's weights, by (feature, tag) and by (previous tag, tag)."""

    state_features: dict[tuple[str, str], float]
    transitions: dict[tuple[str, str], float]


def fit(
    sequences: Iterable[list[list[str]]],
    taggings: Iterable[list[str]],
    on_iteration: Callable[[int, float], None],
    **options: Any,
) -> Learned:
    """Train a model and return its weights.

    `on_iteration` is given each iteration's number and loss. `options` go to sklearn_crfsuite.CRF.
    """

    class Trainer(pycrfsuite.Trainer):
        def message(self, message: str) -> None:
            if self.logparser.feed(message) == "iteration":
                on_iteration(self.logparser.last_iteration["num"], self.logparser.last_iteration["loss"])

    if sys.platform == "win32":
        # Otherwise CRFsuite silently writes nothing under a Chinese user name.
        locale.setlocale(locale.LC_CTYPE, ".UTF8")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.crfsuite"
        crf = sklearn_crfsuite.CRF(
            all_possible_transitions=True, model_filename=str(path), trainer_cls=Trainer, **options
        )
        crf.fit(sequences, taggings)
        if not path.is_file() or not path.stat().st_size:
            raise UserError(
                _("Training could not write to {path}. Free some space there.").format(path=folder)
            )
        learned = crf.tagger_.info()
        crf.tagger_.close()
    return Learned(learned.state_features, learned.transitions)
