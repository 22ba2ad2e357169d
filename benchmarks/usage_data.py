"""Terms whose abbreviations are known, in documents that no longer define them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.document_data import labelled_documents, unpacked
from core.documents.corpus import Corpus
from core.documents.definitions.finder import find_definitions
from core.documents.document import Document
from core.documents.readers.catalogue import read_document
from core.tags import is_subsequence
from core.terms import Answers, Example, Form

_CUE = "(?:[简簡][称稱]|下[称稱]|[统統][称稱]|[缩縮][写寫]|略[称稱])"
_DEFINITION = re.compile(rf"[（(][^（）()\n]*{_CUE}[^（）()\n]*[）)]|(?:以下?)?{_CUE}[^，。；（）\n]*")
_LEAST_CONFIDENCE = 0.5
_POOLED = 150
_SHORT_BEFORE, _SHORT_AFTER = 100, 900
# The training weight of each kind of row. Only in the first do the documents use the abbreviation.
_USED, _NEVER_USED, _TERM_UNSAID, _UNRELATED = 1.0, 0.08, 0.15, 0.5


class StrippedDocument(NamedTuple):
    """A document with its definitions cut out, and the regular pairs that they stated."""

    name: str
    text: str
    pairs: list[tuple[str, str]]
    # Whether its pairs are from definitions.tsv, and so are for scoring only. Otherwise they were mined.
    is_labelled: bool

    @property
    def is_law(self) -> bool:
        return self.name.startswith("laws")


class Case(NamedTuple):
    corpus: Corpus
    example: Example
    weight: float = 1.0


def read_sources(corpora: Path) -> list[StrippedDocument]:
    labelled, sources = labelled_documents(corpora), []
    with unpacked(corpora) as folder:
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            name, text = path.relative_to(folder).as_posix(), read_document(path).text
            if name in labelled:
                pairs = labelled[name].pairs
            else:
                found = find_definitions(text)
                pairs = [
                    each[:2] for each in found if not each.is_cover and each.confidence > _LEAST_CONFIDENCE
                ]
            regular = [
                (full, short) for full, short in pairs if short != full and is_subsequence(short, full)
            ]
            sources.append(StrippedDocument(name, _DEFINITION.sub("", text), regular, name in labelled))
    return sources


def corpus_of(*texts: str) -> Corpus:
    return Corpus([Document("", text) for text in texts])


def examples_of(sources: Sequence[StrippedDocument]) -> list[Example]:
    answers: dict[str, Answers] = {}
    for source in sources:
        for full_form, short in source.pairs:
            answers[full_form] = tuple(dict.fromkeys((*answers.get(full_form, ()), short)))
    return [Example(Form(text), each) for text, each in answers.items()]


def pooled(sources: Sequence[StrippedDocument]) -> list[Case]:
    corpus = corpus_of(*(each.text for each in sources))
    return [Case(corpus, example) for example in examples_of(sources)]


def alone(sources: Sequence[StrippedDocument], short: bool = False) -> Iterator[Case]:
    """Yield each term with its own document alone: all of it, or a thousand characters around the term."""
    for source in sources:
        for example in examples_of([source]):
            at = max(source.text.find(example.form.text), 0)
            text = source.text[max(at - _SHORT_BEFORE, 0) : at + _SHORT_AFTER] if short else source.text
            yield Case(corpus_of(text), example)


def training_sources(sources: Sequence[StrippedDocument]) -> list[StrippedDocument]:
    """Return the sources that may be trained on: no labelled document, and no form that one defines."""
    scored = {full_form for each in sources if each.is_labelled for full_form, _short in each.pairs}
    return [
        each._replace(pairs=[pair for pair in each.pairs if pair[0] not in scored])
        for each in sources
        if not each.is_labelled
    ]


def training_cases(sources: Sequence[StrippedDocument], unrelated: Sequence[Example]) -> Iterator[Case]:
    """Yield training cases in projects of every size.

    `unrelated` are labelled terms from elsewhere, some of them NULL, which serve as counter-examples.
    """
    random = Random(0)
    defining = [each for each in sources if each.pairs]
    random.shuffle(defining)
    everything = corpus_of(*(each.text for each in sources if each.is_law))
    everything.build_index()
    laws = examples_of([each for each in defining if each.is_law])
    yield from (Case(everything, example, _USED / 2) for example in laws)
    mentioned = [each for each in unrelated if len(everything.find(each.form.text))]
    for example in dict.fromkeys([*mentioned, *random.sample(unrelated, len(unrelated) // 4)]):
        yield Case(everything, example, _UNRELATED)
    for start in range(0, len(defining), _POOLED):
        # Among other documents, which may hold the term without shortening it.
        others = [each._replace(pairs=[]) for each in random.sample(sources, _POOLED)]
        cases = pooled([*defining[start : start + _POOLED], *others])
        yield from cases
        yield from (Case(cases[0].corpus, each, _UNRELATED) for each in random.sample(mentioned, 2 * _POOLED))
    for short in (False, True):
        for corpus, example, _weight in alone(defining, short):
            text, term = corpus.documents[0].text, example.form.text
            yield Case(corpus, example, _USED / 2)
            others = [
                each for each in random.sample(mentioned, len(mentioned) // 4) if each.form.text in text
            ]
            yield from (Case(corpus, each, _UNRELATED) for each in others[:1])
            if random.random() < 0.6:
                either = "|".join(re.escape(each or term) for each in (term, *example.answers))
                yield Case(
                    corpus_of(re.sub(either, lambda _use, term=term: term, text)), example, _NEVER_USED
                )
            else:
                yield Case(corpus_of(text.replace(term, "")), example, _TERM_UNSAID)
                yield from (Case(corpus, each, _UNRELATED) for each in random.sample(unrelated, 2))
