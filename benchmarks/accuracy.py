"""The bundled starters' scores from raw text."""

from collections import defaultdict
from collections.abc import Sequence

from benchmarks import datasets
from core.models.scoring import evaluate
from core.models.starters import BUNDLED, load_starter
from core.terms import Answer, Example

METRICS = ("rows", "discriminate", "all", "char", "char_n_as_s", "top5", "calibration_error")


def unseen_in(training: Sequence[Example], examples: Sequence[Example]) -> list[Example]:
    seen = {example.form.text for example in training}
    return [example for example in examples if example.form.text not in seen]


def with_every_answer(corpus: Sequence[Example], examples: Sequence[Example]) -> list[Example]:
    """Any answer that the corpus lists for a form counts as right."""
    answers: dict[str, list[Answer]] = defaultdict(list)
    for example in corpus:
        answers[example.form.text] += example.answers
    return [Example(example.form, tuple(answers[example.form.text])) for example in examples]


def show(title: str, starter: str, kinds: Sequence[str], examples: Sequence[Example]) -> None:
    print(f"\n{title}, {starter} starter\n{'':12}" + "  ".join(f"{metric:>6}" for metric in METRICS))
    for kind in kinds:
        summary = evaluate(load_starter(starter, kind), examples).summary()
        cells = (f"{summary[metric]:>{max(len(metric), 6)}}" for metric in METRICS)
        print(f"{kind:12}" + "  ".join(cells), flush=True)


def main() -> None:
    train, dev, test = map(datasets.pku, ("train", "dev", "test"))
    both = ("ranker", "crf")
    show("PKU test", "general", BUNDLED["general"], test)
    show("PKU test, forms unseen in training", "general", both, unseen_in(train, test))
    show("PKU test, any listed answer", "general", both, with_every_answer([*train, *dev, *test], test))
    show("CC-CEDICT pairs", "general", both, datasets.cedict_pairs())
    names = datasets.names("dev")
    show("Names dev", "names", BUNDLED["names"], names)
    show("Names dev, forms unseen in training", "names", both, unseen_in(datasets.names("train"), names))


if __name__ == "__main__":
    main()
