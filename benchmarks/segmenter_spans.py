"""How often each way of choosing is right on PUD's competing spans.

A span is decidable if the gold segmentation is one of its paths. A tie scores as a uniform choice.
"""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import jieba

from benchmarks.common import corpora
from benchmarks.segmenter_data import pud
from core.segmentation.catalogue import default_segmenter
from core.segmentation.generation import build_resolver
from core.segmentation.recipe import ParallelCorpus, Recipe
from core.segmentation.report import GenerationReport
from core.segmentation.resolver import Resolver, SpanDecision
from core.segmentation.units import offsets_of
from core.segmentation.word_scores import as_written

Gold = list[tuple[list[str], str]]


def cuts_of(words: list[str]) -> set[int]:
    return set(accumulate((len(word.strip()) for word in words), initial=0))


def decidable(
    resolver: Resolver, words: list[str], english: str
) -> Iterator[tuple[SpanDecision, list[int], list[int]]]:
    """Yield each decidable span, its gold path, and the sentence's offsets without white space."""
    resolution = resolver.resolve(as_written(words), english)
    offsets, cuts = offsets_of([key.strip() for key in resolution.keys]), cuts_of(words)
    for decision in resolution.decisions:
        start, end = decision.lattice.start, decision.lattice.end
        gold = [at for at in range(start + 1, end + 1) if offsets[at] in cuts]
        if offsets[start] in cuts and gold in decision.lattice.paths():
            yield decision, gold, offsets


def resolver_marks(recipe: Recipe, gold: Gold) -> list[float]:
    resolver = build_resolver(recipe, GenerationReport())
    marks = []
    for words, english in gold:
        for decision, path, _offsets in decidable(resolver, words, english):
            kept = list(decision.kept.paths())
            marks.append((path in kept) / len(kept))
    return marks


def segmenter_marks(recipe: Recipe, gold: Gold, cut: Callable[[str], list[str]]) -> list[float]:
    resolver = build_resolver(recipe, GenerationReport())
    marks: list[float] = []
    for words, english in gold:
        differences = cuts_of(cut(as_written(words))) ^ cuts_of(words)
        for decision, _path, offsets in decidable(resolver, words, english):
            inside = range(offsets[decision.lattice.start] + 1, offsets[decision.lattice.end])
            marks.append(differences.isdisjoint(inside))
    return marks


def systems(gold: Gold, folder: Path) -> Iterator[tuple[str, list[float]]]:
    path = folder / "pud.tsv"
    path.write_text("".join(f"{as_written(words)}\t{english}\n" for words, english in gold), encoding="utf-8")
    a = Recipe([ParallelCorpus(path)])
    b = replace(a, data="b")
    wordnet = [corpora() / "lexicons" / "cow_wn-data-cmn.tab"]
    half = len(gold) // 2
    mismatched = [(words, gold[number - half][1]) for number, (words, _english) in enumerate(gold)]
    yield "B", resolver_marks(b, gold)
    yield "A", resolver_marks(a, gold)
    yield "A, wrong English sentence", resolver_marks(a, mismatched)
    yield "A, with the wordnet", resolver_marks(replace(a, synonyms=wordnet), gold)
    yield "B, tie-break", resolver_marks(replace(b, tie_break=True), gold)
    yield "A, tie-break", resolver_marks(replace(a, tie_break=True), gold)
    yield "jieba", segmenter_marks(b, gold, jieba.lcut)
    split = default_segmenter().cut
    yield (
        "jieba, long words split",
        segmenter_marks(b, gold, lambda text: [word.text for word in split(text)]),
    )


def main() -> None:
    for script in ("simplified", "traditional"):
        gold = [(getattr(pair, script), pair.english) for pair in pud()]
        with tempfile.TemporaryDirectory() as folder:
            for name, marks in systems(gold, Path(folder)):
                print(f"{script:12}{name:28}{100 * sum(marks) / len(marks):5.1f}% of {len(marks)} spans")


if __name__ == "__main__":
    main()
