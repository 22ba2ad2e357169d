"""The names of models and starters. Light enough to import before the window shows."""

from core.i18n import _

KINDS = ("ranker", "crf", "blstm", "perceptron", "memm", "heuristic")
DEFAULT_KIND = "ranker"
STARTERS = ("general", "names", "none")
DEFAULT_STARTER = "general"


def kind_title(kind: str) -> str:
    titles = {
        "ranker": _("Ranker"),
        "crf": _("CRF"),
        "blstm": _("BLSTM"),
        "perceptron": _("Perceptron"),
        "memm": _("MEMM"),
        "heuristic": _("First characters"),
    }
    return titles.get(kind, kind)
