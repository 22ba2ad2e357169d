"""How the general starter learns a house style through `import` and `train`, and what it keeps of its own."""

import io
import os
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks import datasets
from cli.app import run
from core.models.base import Model
from core.models.scoring import evaluate
from core.models.starters import load_starter
from core.terms import Example
from db.learning.stored_models import load_working_model
from db.lifecycle.opening import open_project

DRAWS = 5


def active_after(labels: Sequence[Example]) -> Model:
    """The active model of a new project with default settings."""
    with TemporaryDirectory() as folder:
        os.environ["JIANCHENG_HOME"] = folder
        sheet, path = Path(folder, "labels.tsv"), Path(folder, "project.jiancheng")
        rows = (f"{each.form.text}\t{each.answers[0] or 'NULL'}\n" for each in labels)
        sheet.write_text("全称\t简称\n" + "".join(rows), "utf-8")
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as messages:
            failed = run(["import", str(path), str(sheet)], None) or run(["train", str(path)], None)
        with open_project(path) as project:
            model = load_working_model(project)[1]
    if failed or model is None:
        raise RuntimeError(messages.getvalue())
    return model


def all_acc(model: Model, examples: Sequence[Example]) -> float:
    return 100 * evaluate(model, examples).right / len(examples)


def show(
    title: str,
    source: Sequence[Example],
    counts: Sequence[int],
    scoring: Sequence[Example] = (),
    draws: int = DRAWS,
) -> None:
    """With no `scoring` set, each draw is scored on the rest of its `source`."""
    scoring = scoring or source
    print(f"{title}. No labels: {all_acc(load_starter('general'), scoring):.1f}")
    for count in counts:
        scores = []
        for seed in range(draws):
            labels = Random(seed + 1).sample(source, count)
            labelled = {each.form.text for each in labels}
            scores.append(
                all_acc(active_after(labels), [each for each in scoring if each.form.text not in labelled])
            )
        each_draw = ", ".join(f"{score:.1f}" for score in scores)
        print(f"  {count:,} labels: {mean(scores):.1f} (draws: {each_draw})", flush=True)


def at_random(example: Example, random: Random) -> Example:
    text = example.form.text
    kept = sorted(random.sample(range(len(text)), random.randrange(1, len(text))))
    return Example(example.form, ("".join(text[at] for at in kept),))


def main() -> None:
    companies, random = datasets.real_list("taiwan_companies"), Random(0)
    show("Taiwan companies", companies, (5, 10))
    show("Names dev", datasets.names("dev"), (200,), draws=2)
    dev, test = datasets.pku("dev"), datasets.pku("test")
    show("PKU test, with random answers", [at_random(each, random) for each in dev], (5,), test, draws=2)


if __name__ == "__main__":
    main()
