"""How often the first suggestion is right after some labels, and how well its probability is calibrated.

Each draw imports random labels into a new project, and scores its suggester on the list's other terms.
"""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import mean

from benchmarks import datasets
from benchmarks.accuracy import unseen_by
from benchmarks.driving import scratch_home
from core.formats.term_lists.reading import pasted_term_list
from core.models.scoring import evaluate
from core.terms import Example
from db.learning.suggesting import current_suggester
from db.lifecycle.opening import create_project
from db.transfer.importing import import_table

DRAWS = 5
COUNTS = (0, 10, 50, 100)


def scores_after(folder: Path, labels: Sequence[Example], scored: Sequence[Example]) -> tuple[float, float]:
    """Return the accuracy, and the mean confidence minus that, in points."""
    rows = (f"{each.form.text}\t{each.answers[0] or 'NULL'}\n" for each in labels)
    path = folder / "project.jiancheng"
    path.unlink(missing_ok=True)
    with create_project(path) as project:
        if labels:
            import_table(project, pasted_term_list("全称\t简称\n" + "".join(rows)))
        scores = evaluate(current_suggester(project), scored)
    stated = sum(confidence for _rows, _right, confidence in scores.bins)
    return 100 * scores.right / scores.rows, 100 * (stated - scores.right) / scores.rows


def measure(
    folder: Path, source: Sequence[Example], count: int, scoring: Sequence[Example] = (), draws: int = DRAWS
) -> tuple[float, float]:
    """Return `scores_after`, averaged over the draws.

    With no `scoring` set, the rest of `source` is scored.
    """
    found = []
    for seed in range(draws if count else 1):
        labels = Random(seed + 1).sample(source, count)
        labelled = {each.form.text for each in labels}
        found.append(
            scores_after(
                folder, labels, [each for each in scoring or source if each.form.text not in labelled]
            )
        )
    accuracy, gap = map(mean, zip(*found, strict=True))
    return accuracy, gap


def at_random(example: Example, random: Random) -> Example:
    text = example.form.text
    kept = sorted(random.sample(range(len(text)), random.randrange(1, len(text))))
    return Example(example.form, ("".join(text[at] for at in kept),))


def show(title: str, cells: Sequence[tuple[float, float]]) -> None:
    print(f"{title:44}", *(f"{accuracy:6.1f} ({gap:+5.1f})" for accuracy, gap in cells), flush=True)


def main(folder: Path) -> None:
    print(f"{'Right (confidence minus right), by labels':44}", *(f"{count:14}" for count in COUNTS))
    by_list = []
    for name in datasets.SCORING_LISTS:
        examples = unseen_by("general", datasets.real_list(name))
        by_list.append([measure(folder, examples, count) for count in COUNTS])
        show(f"{name} ({len(examples):,})", by_list[-1])
    show("Mean", [tuple(map(mean, zip(*cells, strict=True))) for cells in zip(*by_list, strict=True)])
    names, test, random = datasets.names("dev"), datasets.pku("test"), Random(0)
    show("Names dev, 200 labels", [measure(folder, names, 200, draws=2)])
    odd = [at_random(each, random) for each in datasets.pku("dev")]
    show("PKU test, 5 labels with random answers", [measure(folder, odd, 5, test, draws=2)])


if __name__ == "__main__":
    with scratch_home() as home:
        main(home)
