"""What the bundled rankers are trained and tuned on."""

from functools import cache
from importlib.resources import files
from random import Random
from typing import NamedTuple

from law_definitions import defined_pairs

import resources
from benchmarks import datasets
from benchmarks.common import corpora
from core.chinese import folded
from core.tags import tags_of
from core.terms import Example, Form, fingerprint


class Corpus(NamedTuple):
    training: list[Example]
    tuning: list[Example]


@cache
def _scored_forms() -> set[str]:
    """Return the forms that figures are reported on, in either script.

    The names corpus needs its own divisions to learn their style, so that list is scored on the others.
    """
    sets = [datasets.pku("test"), datasets.names("dev"), datasets.cedict_pairs()]
    sets += map(datasets.real_list, datasets.SCORING_LISTS)
    defined = {folded(row[2]) for row in datasets.rows("documents/definitions.tsv")}
    return defined | {folded(example.form.text) for each in sets for example in each}


def _unscored(examples: list[Example]) -> list[Example]:
    return [example for example in examples if folded(example.form.text) not in _scored_forms()]


def _divided(examples: list[Example], one_in: int) -> Corpus:
    """Divide examples into train and dev, without PKU dev's forms, on which settings are compared."""
    corpus, dev = Corpus([], []), {folded(example.form.text) for example in datasets.pku("dev")}
    for example in _unscored(examples):
        if folded(example.form.text) not in dev:
            (corpus.training if fingerprint(example.form.text) % one_in else corpus.tuning).append(example)
    return corpus


def own_terms() -> list[Example]:
    """Return our model-labelled list, with the answers that a tagging can give."""
    lines = (resources.FOLDER / "known" / "terms.tsv").read_text(encoding="utf-8").splitlines()[1:]
    examples = []
    for text, cell, *_rest in (line.split("\t") for line in lines):
        answers = [None] if cell == "NULL" else cell.split("、")
        if regular := tuple(answer for answer in answers if tags_of(text, answer)):
            examples.append(Example(Form(text), regular))
    return examples


def terms() -> Corpus:
    """Return the training data for the style of terms. It has no dev part, as its settings are fixed."""
    pku = [*datasets.pku("train"), *datasets.pku("dev")]
    in_pku = {example.form.text for example in pku}
    return Corpus(_unscored(pku + [each for each in own_terms() if each.form.text not in in_pku]), [])


def names() -> Corpus:
    return _divided(datasets.names("train"), 40)


def laws() -> Corpus:
    scored_documents = {row[0] for row in datasets.rows("documents/definitions.tsv")}
    return _divided(defined_pairs(corpora() / "documents" / "documents.tar.xz", scored_documents), 6)


def styles() -> Corpus:
    return _divided([example for kind in datasets.styles().values() for example in kind], 12)


def jieba_dictionary() -> dict[str, tuple[int, str]]:
    lines = files("jieba").joinpath("dict.txt").read_text(encoding="utf-8").splitlines()
    return {word: (int(frequency), pos) for word, frequency, pos in map(str.split, lines)}


def phrases() -> list[Example]:
    """Return phrases, sayings and foreign names, which teach the gate what is no organisation's name.

    Sayings and names are spliced from halves, to be in no dictionary, like those that it will meet.
    """
    random, dictionary = Random(0), jieba_dictionary()

    def words(*classes: str, shortest: int = 4) -> list[str]:
        return [
            word
            for word, (_count, pos) in dictionary.items()
            if pos in classes and shortest <= len(word) <= 8
        ]

    def spliced(source: list[str], count: int) -> list[str]:
        pairs = (random.sample(source, 2) for _each in range(count))
        return [head[: len(head) // 2 + 1] + tail[len(tail) // 2 :] for head, tail in pairs]

    texts = spliced(words("nrt"), 2000) + spliced(words("i"), 1500) + spliced(words("i", shortest=5), 1000)
    texts += random.sample(words("l", "n", "v", "vn"), 2000)
    return _unscored([Example(Form(text), (None,)) for text in texts])
