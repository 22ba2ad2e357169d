"""How the general starter learns a new domain from a project's labels, and what it keeps of its own."""

from collections.abc import Sequence
from random import Random
from statistics import mean

from benchmarks import datasets
from core.models.base import Model, TrainingJob
from core.models.catalogue import train
from core.models.kinds import DEFAULT_KIND
from core.models.scoring import evaluate
from core.models.starters import load_starter
from core.terms import Example, Split, split_of

SEEDS = 3


def retrained(labels: Sequence[Example]) -> Model:
    """As a project would: only the train split is trained on, and the test split is left unused."""
    training, tuning = (
        [each for each in labels if split_of(each.form.text) == split] for split in (Split.TRAIN, Split.DEV)
    )
    return train(DEFAULT_KIND, TrainingJob(training, tuning, load_starter("general")))


def all_acc(model: Model, examples: Sequence[Example]) -> float:
    return 100 * evaluate(model, examples).right / len(examples)


def show_draws(title: str, source: Sequence[Example], count: int, scoring: Sequence[Example]) -> None:
    scores = [all_acc(retrained(Random(seed).sample(source, count)), scoring) for seed in range(SEEDS)]
    each = ", ".join(f"{score:.1f}" for score in scores)
    print(f"  {count:,} {title}: {mean(scores):.1f} (draws: {each})", flush=True)


def main() -> None:
    starter = load_starter("general")
    names, names_dev = datasets.names("train"), datasets.names("dev")
    print(f"All-Acc on names dev. The starter alone: {all_acc(starter, names_dev):.1f}")
    for count in (50, 200, 1000):
        show_draws("labels from names train", names, count, names_dev)
    mixed = retrained([*datasets.pku("train"), *Random(0).sample(names, 200)])
    print(f"  200 such labels beside the starter's own rows: {all_acc(mixed, names_dev):.1f}")

    dev, test = datasets.pku("dev"), datasets.pku("test")
    print(f"All-Acc on PKU test. The starter alone: {all_acc(starter, test):.1f}")
    show_draws("labels from PKU dev", dev, 200, test)
    show_draws("such labels, none of them NULL", [each for each in dev if each.answers[0]], 200, test)
    print(f"  The starter's own rows: {all_acc(retrained(datasets.pku('train')), test):.1f}")


if __name__ == "__main__":
    main()
