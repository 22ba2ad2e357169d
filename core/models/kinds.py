"""The table of model kinds, and the names of the starters. Light enough to import before the window shows."""

from collections.abc import Callable
from typing import NamedTuple

from core.i18n import _


class ModelKind(NamedTuple):
    title: Callable[[], str]
    # Raise it whenever the kind's features, hashes or arrays change. Stored models are then rebuilt.
    version: int
    # Functions under core.models, as "module:name", so that their libraries load only when they are called.
    # `train` takes a Task, and `load` an Artefact and an Origin. Each returns a BatchedModel.
    train: str
    load: str
    uses_lexicon: bool = False
    # The other kinds learn from the labels alone.
    uses_starter: bool = False


_LINEAR = "taggers.linear_training:train_linear", "taggers.linear:LinearTagger.load"
_RANKER = "styles.training:train_default", "styles.mixture:load_default"
_BLSTM = "taggers.blstm_training:train_blstm", "taggers.blstm:Blstm.load"
_HEURISTIC = "taggers.heuristic:Heuristic.train", "taggers.heuristic:Heuristic.load"

KINDS = {
    "ranker": ModelKind(lambda: _("Ranker"), 3, *_RANKER, uses_lexicon=True, uses_starter=True),
    "crf": ModelKind(lambda: _("CRF"), 1, *_LINEAR),
    "blstm": ModelKind(lambda: _("BLSTM"), 1, *_BLSTM),
    "perceptron": ModelKind(lambda: _("Perceptron"), 1, *_LINEAR),
    "memm": ModelKind(lambda: _("MEMM"), 1, *_LINEAR),
    "heuristic": ModelKind(lambda: _("First characters"), 1, *_HEURISTIC),
}
DEFAULT_KIND = "ranker"
STARTERS = ("general", "names", "none")
DEFAULT_STARTER = "general"


def kind_title(kind: str) -> str:
    return KINDS[kind].title() if kind in KINDS else kind
