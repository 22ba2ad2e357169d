"""The segmenter's effect on abbreviation All-Acc: trained on PKU train with no starter, scored on dev."""

import argparse
import math
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.common import corpora
from benchmarks.datasets import pku
from benchmarks.segmenter_data import training_corpora
from core.artefact import Artefact
from core.models import catalogue
from core.models.base import TrainingJob
from core.segmentation import workflow
from core.segmentation.catalogue import default_segmenter, load_segmenter
from core.segmentation.recipe import KINDS, Recipe

SOURCES = ("pku", "b", "a", "a-all-options")


def segmented(source: str, folder: Path) -> Path:
    if source == "pku":
        return corpora() / "pku" / "train_set.txt"
    recipe = Recipe(training_corpora(), data=source[0])
    if source == "a-all-options":
        recipe = replace(recipe, tie_break=True, discover=True, split_compounds=True)
    workflow.generate(recipe, folder / source)
    return folder / source


def segmenters(kinds: list[str], sources: list[str], folder: Path) -> Iterator[tuple[str, Artefact]]:
    yield "jieba", default_segmenter().artefact
    for source in sources:
        path = segmented(source, folder)
        for kind in kinds:
            yield f"{kind} on {source}", workflow.train_segmenter(path, kind)


def marks(model_kind: str, segmenter: Artefact) -> list[bool]:
    # Dev is kept out of the job, so that no model tunes on what it is scored on.
    model = catalogue.train(model_kind, TrainingJob(pku("train"), segmenter=load_segmenter(segmenter)))
    dev = pku("dev")
    predictions = model.predict([example.form for example in dev], 1)
    return [best.abbreviation in example.answers for example, (best,) in zip(dev, predictions, strict=True)]


def compared(own: list[bool], baseline: list[bool]) -> str:
    """Format All-Acc, and its paired difference from the baseline with a 95% interval."""
    differences = [mine - theirs for mine, theirs in zip(own, baseline, strict=True)]
    mean = sum(differences) / len(own)
    margin = 1.96 * math.sqrt(sum((each - mean) ** 2 for each in differences)) / len(own)
    return f"{100 * sum(own) / len(own):.1f} ({100 * mean:+.1f} ± {100 * margin:.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["crf"], help="kinds of abbreviation model")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS, help="kinds of segmenter")
    parser.add_argument("--sources", nargs="+", choices=SOURCES, default=SOURCES, help="their training text")
    arguments = parser.parse_args()
    baselines: dict[str, list[bool]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, segmenter in segmenters(arguments.kinds, arguments.sources, Path(folder)):
            line = f"{name:24}word F1 {workflow.score(segmenter, corpora() / 'pku' / 'dev_set.txt').f1:.1f}"
            for kind in arguments.models:
                own = marks(kind, segmenter)
                line += f"   {kind} {compared(own, baselines.setdefault(kind, own))}"
            print(line, flush=True)


if __name__ == "__main__":
    main()
