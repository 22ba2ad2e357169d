"""A model as one file, with the labels and the segmenter that a later release needs to train it again."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from core import artefact_fields
from core.artefact import Artefact, DamagedModel, OutdatedModel, read_artefact, write_artefact
from core.errors import UserError
from core.i18n import _
from core.models.base import Model, TrainingJob
from core.models.catalogue import load, train
from core.models.kinds import KINDS, STARTERS
from core.models.starters import load_starter
from core.outputs import Output
from core.progress import Progress, Reporter, silent
from core.segmentation.catalogue import load_segmenter
from core.tags import is_valid
from core.terms import Example, Form, Split, Word, checked_text

EXTENSION = ".jcmodel"
# Every release must read every earlier version. Only the weights may be of a layout that it does not know.
_KIND, _VERSION = "model file", 1
_LABELS = "labels"
_SPLITS = (Split.TRAIN, Split.DEV)
_LONGEST_NAME = 200

Labels = Mapping[Split, Sequence[Example]]


@dataclass(frozen=True)
class ModelFile:
    kind: str
    starter: str
    weights: Artefact
    segmenter: Artefact
    # Empty for the built-in one.
    segmenter_name: str
    # With no labels, the model is its starter.
    labels: Labels

    @property
    def label_count(self) -> int:
        return sum(map(len, self.labels.values()))


def pack_labels(labels: Labels) -> Artefact:
    def row(example: Example) -> list[Any]:
        form = example.form
        return [form.text, example.answers, example.tags, [word.text for word in form.words or ()]]

    return Artefact(_LABELS, {split.value: list(map(row, labels[split])) for split in _SPLITS})


def unpack_labels(artefact: Artefact) -> Labels:
    try:
        return {split: [_example(*row) for row in artefact.meta[split.value]] for split in _SPLITS}
    except (KeyError, TypeError, ValueError, AttributeError, UserError) as error:
        raise DamagedModel from error


def _example(text: str, answers: list[str | None], tags: list[str], words: list[str]) -> Example:
    is_sound = (
        all(isinstance(each, list) for each in (answers, tags, words))
        and all(
            checked_text(each) == each for each in (text, *(each for each in answers if each is not None))
        )
        and all(isinstance(each, str) and len(each) == len(text) and is_valid(each) for each in tags)
        and all(words)
        and "".join(words) in ("", text)
    )
    if not (answers and is_sound):
        raise ValueError
    return Example(Form(text, tuple(map(Word, words)) or None), tuple(answers), tuple(tags))


def write_model_file(output: Output, file: ModelFile) -> None:
    meta = {"version": _VERSION, "kind": file.kind, "starter": file.starter, "segmenter": file.segmenter_name}
    parts = {"weights": file.weights, "segmenter": file.segmenter, _LABELS: pack_labels(file.labels)}
    with output.writing() as temporary:
        write_artefact(Artefact(_KIND, meta, parts=parts), temporary)


def read_model_file(path: Path) -> ModelFile:
    """Read and check a model file, apart from its weights, which `open_model_file` checks."""
    try:
        artefact = read_artefact(path)
        if artefact.kind != _KIND:
            raise UserError(
                _("{name} is not a model file. Make one with “model export”.").format(name=path.name)
            )
        kind, starter, name = (artefact.meta.get(key) for key in ("kind", "starter", "segmenter"))
        is_newer = artefact_fields.number(artefact, "version", 1, 1e6) > _VERSION
        if not is_newer and not (
            isinstance(kind, str) and isinstance(starter, str) and isinstance(name, str)
        ):
            raise DamagedModel
        if is_newer or kind not in KINDS or starter not in STARTERS:
            raise UserError(
                _("{name} was made by a newer Jiancheng. Upgrade to use it.").format(name=path.name)
            )
        weights, segmenter, labels = (
            artefact_fields.part(artefact, each) for each in ("weights", "segmenter", _LABELS)
        )
        load_segmenter(segmenter)
        printable = "".join(filter(str.isprintable, str(name)))[:_LONGEST_NAME]
        return ModelFile(kind, starter, weights, segmenter, printable, unpack_labels(labels))
    # The others come from an archive that is locked, cut short or nested without end.
    except (DamagedModel, RuntimeError, AttributeError, EOFError, zlib.error) as error:
        raise _damaged(path.name) from error


def _damaged(name: str) -> DamagedModel:
    return DamagedModel(_("{name} is damaged, or is not a model file.").format(name=name))


def open_model_file(path: Path, report: Reporter = silent) -> tuple[ModelFile, Model]:
    """Return a model file and its model, trained again from its labels if the weights are outdated."""
    file = read_model_file(path)
    try:
        model = load(file.weights)
    except OutdatedModel:
        stage = _("Rebuilding {name} from its labels").format(name=path.name)
        model = _rebuilt(file, lambda progress: report(Progress(stage, progress.fraction)))
    except DamagedModel as error:
        raise _damaged(path.name) from error
    if file.weights.kind != file.kind:
        raise _damaged(path.name)
    return replace(file, weights=model.artefact), model


def _rebuilt(file: ModelFile, report: Reporter) -> Model:
    starter = None if file.starter == "none" else load_starter(file.starter)
    if starter and not file.label_count:
        return starter
    train_labels, dev_labels = (file.labels[split] for split in _SPLITS)
    return train(
        file.kind, TrainingJob(train_labels, dev_labels, starter, load_segmenter(file.segmenter), report)
    )
