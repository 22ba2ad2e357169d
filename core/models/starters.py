"""The models that ship with the program, and the scores recorded when they were trained."""

import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import resources
from core.errors import UserError
from core.i18n import _
from core.models.kinds import DEFAULT_KIND, kind_title
from core.models.scoring import Scores

if TYPE_CHECKING:
    from core.models.base import Model

FOLDER = resources.FOLDER / "starters"
SCORES_PATH = FOLDER / "scores.json"
BUNDLED = {
    "general": ("ranker", "crf", "blstm", "perceptron", "memm", "heuristic"),
    "names": ("ranker", "crf", "heuristic"),
}


class RecordedScores(NamedTuple):
    scores: Scores
    tested_on: str


def starter_path(name: str, kind: str) -> Path:
    return FOLDER / f"{name}-{kind}.model"


def load_starter(name: str, kind: str = DEFAULT_KIND) -> "Model":
    _check_name(name)
    if kind not in BUNDLED[name]:
        raise UserError(
            _("The “{name}” starter has no {kind} model. Choose one of: {choices}.").format(
                name=name, kind=kind_title(kind), choices=", ".join(BUNDLED[name])
            )
        )
    return _read(starter_path(name, kind))


def recorded_scores(name: str) -> RecordedScores:
    _check_name(name)
    scores = Scores(**json.loads(SCORES_PATH.read_text(encoding="utf-8"))[name])
    if name == "general":
        return RecordedScores(scores, _("the PKU corpus's test set"))
    return RecordedScores(scores, _("other names of organisations and places"))


def _check_name(name: str) -> None:
    if name not in BUNDLED:
        raise UserError(
            _("There is no starter model called “{name}”. Choose one of: {choices}.").format(
                name=name, choices=", ".join(BUNDLED)
            )
        )


@cache
def _read(path: Path) -> "Model":
    from core.artefact import read_artefact
    from core.models.catalogue import load

    return load(read_artefact(path))
