"""Word F1 of segmenters trained on data generated from the Python docs and Tatoeba."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import jieba

from benchmarks.segmenter_data import parallel, training_corpora
from core.segmentation import workflow
from core.segmentation.readers.segmented import read_segmented
from core.segmentation.recipe import KINDS, Recipe
from core.segmentation.word_scores import WordScores, as_written

GOLD = [parallel("gsdsimp_dev_gold"), parallel("pud_zh_en_gold")]


def recipes() -> dict[str, Recipe]:
    a = Recipe(training_corpora())
    return {
        "B": replace(a, data="b"),
        "A": a,
        "A, tie-break, discovery": replace(a, tie_break=True, discover=True),
        "A, tie-break, discovery, compounds split": replace(
            a, tie_break=True, discover=True, split_compounds=True
        ),
    }


def plain_jieba(gold: Path) -> WordScores:
    scores = WordScores()
    for words in read_segmented(gold):
        scores.add(words, " ".join(jieba.cut(as_written(words))).split())
    return scores


def show(name: str, scores: list[WordScores], note: str = "") -> None:
    print(f"{name:50}{''.join(f'{each.f1:9.2f}' for each in scores)}  {note}", flush=True)


def main() -> None:
    print(f"{'Word F1':50}{'GSD dev':>9}{'PUD':>9}")
    show("jieba", [plain_jieba(gold) for gold in GOLD])
    show("jieba, long words split", [workflow.score(None, gold) for gold in GOLD])
    with tempfile.TemporaryDirectory() as folder:
        segmented = Path(folder) / "segmented.txt"
        for name, recipe in recipes().items():
            workflow.generate(recipe, segmented)
            for kind in KINDS:
                started = time.process_time()
                artefact = workflow.train_segmenter(segmented, kind)
                seconds, size = time.process_time() - started, sum(map(len, artefact.blobs().values()))
                scores = [workflow.score(artefact, gold) for gold in GOLD]
                show(f"{kind} on {name}", scores, f"{seconds:.0f} CPU s, {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
