"""The labelled sets that models are trained and scored on, one example a row."""

from benchmarks.common import corpora
from core.formats.pku import read_examples
from core.terms import Example, Form


def pku(split: str) -> list[Example]:
    return read_examples(corpora() / "pku" / f"{split}_set.txt")


def names(split: str) -> list[Example]:
    return _pairs(f"names/{split}.tsv")


def cedict_pairs() -> list[Example]:
    return _pairs("lexicons/cedict_pairs_dev.tsv")


def _pairs(name: str) -> list[Example]:
    rows = (line.split("\t") for line in (corpora() / name).read_text(encoding="utf-8").splitlines())
    return [Example(Form(text), (answer,)) for text, answer in rows]
