"""The bundled starters' scores from raw text."""

from collections import defaultdict
from collections.abc import Sequence

from benchmarks import datasets
from core.models.scoring import evaluate
from core.models.starters import BUNDLED, load_starter
from core.terms import Answer, Example

METRICS = ("rows", "discriminate", "all", "char", "char_n_as_s", "top5", "calibration_error")


def unseen_by(starter: str, examples: Sequence[Example]) -> list[Example]:
    seen = load_starter(starter).has_seen([example.form.text for example in examples])
    return [example for example, was_seen in zip(examples, seen, strict=True) if not was_seen]


def with_every_answer(corpus: Sequence[Example], examples: Sequence[Example]) -> list[Example]:
    """Return the examples, each with every answer that the corpus lists for its form."""
    answers: dict[str, list[Answer]] = defaultdict(list)
    for example in corpus:
        answers[example.form.text] += example.answers
    return [Example(example.form, tuple(answers[example.form.text])) for example in examples]


def show(title: str, starter: str, kinds: Sequence[str], examples: Sequence[Example]) -> None:
    print(f"\n{title}, {starter} starter\n{'':12}" + "  ".join(f"{metric:>6}" for metric in METRICS))
    for kind in kinds:
        summary = evaluate(load_starter(starter, kind), examples).summary()
        cells = (f"{summary[metric]:>{max(len(metric), 6)}.4g}" for metric in METRICS)
        print(f"{kind:12}" + "  ".join(cells), flush=True)


def main() -> None:
    train, dev, test = map(datasets.pku, ("train", "dev", "test"))
    both, names = ("ranker", "crf"), datasets.names("dev")
    show("PKU test", "general", BUNDLED["general"], test)
    show("PKU test, any listed answer", "general", both, with_every_answer([*train, *dev, *test], test))
    show("CC-CEDICT pairs", "general", both, datasets.cedict_pairs())
    for name in ("divisions", *datasets.SCORING_LISTS):
        show(
            f"{name}, forms unseen in training",
            "general",
            ["ranker"],
            unseen_by("general", datasets.real_list(name)),
        )
    show("Names dev", "general", ["ranker"], names)
    show("Names dev", "names", both, names)


if __name__ == "__main__":
    main()
