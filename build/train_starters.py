"""Train the bundled lexicon and starter models, and record their scores.

Run from the repository's root, with JIANCHENG_CORPORA set: python build/train_starters.py
"""

import argparse
import json
import sys
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks import datasets
from core import cedict
from core.artefact import write_artefact
from core.models import lexicon
from core.models.base import TrainingJob
from core.models.catalogue import train
from core.models.kinds import DEFAULT_KIND
from core.models.lexicon.compiling import compile_lexicon
from core.models.scoring import evaluate
from core.models.starters import BUNDLED, SCORES_PATH, starter_path
from core.terms import Example, fingerprint

# The names corpus has no test set. Its dev set is kept for scoring, so one training name in this many tunes.
NAMES_PER_TUNING_NAME = 40


def write_lexicon() -> None:
    lines = files("jieba").joinpath("dict.txt").read_text(encoding="utf-8").splitlines()
    dictionary = {word: (int(frequency), pos) for word, frequency, pos in map(str.split, lines)}
    # Headwords only: the glosses name abbreviations outright.
    headwords = ((entry.simplified, entry.pinyin) for entry in cedict.entries())
    write_artefact(compile_lexicon(dictionary, headwords), lexicon.PATH)


def corpus_of(starter: str) -> tuple[list[Example], list[Example], list[Example]]:
    """The examples to train on, to tune on and to score on."""
    if starter == "general":
        return datasets.pku("train"), datasets.pku("dev"), datasets.pku("test")
    training: list[Example] = []
    tuning: list[Example] = []
    for example in datasets.names("train"):
        (training if fingerprint(example.form.text) % NAMES_PER_TUNING_NAME else tuning).append(example)
    return training, tuning, datasets.names("dev")


def write_starter(name: str, kind: str) -> None:
    training, tuning, scoring = corpus_of(name)
    model = train(kind, TrainingJob(training, tuning))
    write_artefact(model.artefact, starter_path(name, kind))
    scores = evaluate(model, scoring)
    print(name, kind, scores.summary(), flush=True)
    if kind == DEFAULT_KIND:
        recorded = json.loads(SCORES_PATH.read_text(encoding="utf-8")) if SCORES_PATH.exists() else {}
        SCORES_PATH.write_text(json.dumps({**recorded, name: asdict(scores)}) + "\n", encoding="utf-8")


def main() -> None:
    everything = ["lexicon", *(f"{name}-{kind}" for name, kinds in BUNDLED.items() for kind in kinds)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=everything, default=everything)
    for wanted in sorted(parser.parse_args().only, key=everything.index):
        if wanted == "lexicon":
            write_lexicon()
        else:
            write_starter(*wanted.split("-"))


if __name__ == "__main__":
    main()
