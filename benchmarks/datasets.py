"""The labelled sets that models are trained and scored on, one example a row."""

from benchmarks.common import corpora
from core.formats.pku import read_examples
from core.terms import Example, Form

# Real lists that are used for scoring, and never for training.
SCORING_LISTS = (
    "taiwan_companies",
    "official_terms",
    "funds",
    "taiwan_clinics",
    "taiwan_laws",
    "football_clubs",
)


def pku(split: str) -> list[Example]:
    return read_examples(corpora() / "pku" / f"{split}_set.txt")


def names(split: str) -> list[Example]:
    return _pairs(f"names/{split}.tsv")


def cedict_pairs() -> list[Example]:
    return _pairs("lexicons/cedict_pairs_dev.tsv")


def real_list(name: str) -> list[Example]:
    """Return a scoring list. A form that is listed with several answers is one example with all of them."""
    answers: dict[str, dict[str, None]] = {}
    for text, answer in rows(f"lists/{name}.tsv"):
        answers.setdefault(text, {})[answer] = None
    return [Example(Form(text), tuple(listed)) for text, listed in answers.items()]


def styles() -> dict[str, list[Example]]:
    """Return the model-labelled lists for training, by kind of list."""
    return {path.stem: _pairs(f"styles/{path.name}") for path in sorted((corpora() / "styles").glob("*.tsv"))}


def rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (corpora() / name).read_text(encoding="utf-8").splitlines()]


def _pairs(name: str) -> list[Example]:
    return [Example(Form(text), (answer,)) for text, answer in rows(name)]
