"""The paper's table: two segmenters by data A and B, judged by Chinese-English translation of Tatoeba.

Needs the `translation` extra; docs/segmenter.md gives the commands.
"""

import math
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from machine.corpora import TextFileTextCorpus
from machine.translation.thot import (
    ThotSmtModel,
    ThotSmtModelTrainer,
    ThotSmtParameters,
    ThotWordAlignmentModelType,
)
from machine.translation.thot.simplex_model_weight_tuner import SimplexModelWeightTuner
from nltk.translate.nist_score import corpus_nist, nist_length_penalty
from nltk.util import everygrams
from sacrebleu.metrics import BLEU

from benchmarks.segmenter_data import rows
from core.chinese import simplified
from core.segmentation import workflow
from core.segmentation.base import Segmenter
from core.segmentation.catalogue import default_segmenter, load_segmenter
from core.segmentation.recipe import DATA, KINDS, ParallelCorpus, Recipe

TEST_PAIRS = 2000
TUNING_STEPS = 50
RESAMPLES = 1000
NIST_ORDER = 5

Pairs = list[tuple[str, str]]


def split_corpus() -> tuple[Pairs, Pairs]:
    """Return training and test pairs. A pair that shares either side with a test pair is not trained on."""

    def bare(text: str) -> str:
        return re.sub(r"\W", "", text.lower())

    pairs = [(simplified(row[0]), row[1]) for row in rows("tatoeba_zh_en")]
    test = Random(0).sample(pairs, TEST_PAIRS)
    held_out = {bare(side) for pair in test for side in pair}
    return [pair for pair in pairs if held_out.isdisjoint(map(bare, pair))], test


def tokenised(english: str) -> str:
    return " ".join(re.findall(r"\w+|'\w+|\S", english.lower()))


def segmenters(train: Pairs, folder: Path) -> Iterator[tuple[str, Segmenter]]:
    yield "jieba", default_segmenter()
    corpus, segmented = folder / "train.tsv", folder / "segmented.txt"
    corpus.write_text("".join(f"{chinese}\t{english}\n" for chinese, english in train), encoding="utf-8")
    for data in DATA:
        workflow.generate(Recipe([ParallelCorpus(corpus)], data), segmented)
        for kind in KINDS:
            yield f"{kind} on {data.upper()}", load_segmenter(workflow.train_segmenter(segmented, kind))


class SharedTuner(SimplexModelWeightTuner):
    """Tunes the first system, on 1,000 training pairs, and gives the rest its weights.

    Tuning each would add the tuner's own noise to the differences between segmenters.
    """

    weights: Sequence[float] = ()

    def tune(self, parameters: ThotSmtParameters, *arguments: Any) -> ThotSmtParameters:
        self.weights = self.weights or super().tune(parameters, *arguments).model_weights
        return replace(parameters, model_weights=self.weights)


def translate(segmenter: Segmenter, tuner: SharedTuner, train: Pairs, test: Pairs, folder: Path) -> list[str]:
    def cut(chinese: str) -> str:
        return " ".join(word.text for word in segmenter.cut(chinese) if not word.text.isspace())

    source, target = folder / "source.txt", folder / "target.txt"
    source.write_text("".join(cut(chinese) + "\n" for chinese, _english in train), encoding="utf-8")
    target.write_text("".join(tokenised(english) + "\n" for _chinese, english in train), encoding="utf-8")
    corpus = TextFileTextCorpus(source).align_rows(TextFileTextCorpus(target))
    parameters = ThotSmtParameters(str(folder / "tm" / "model"), str(folder / "lm" / "model"))
    with ThotSmtModelTrainer("hmm", corpus, parameters) as trainer:
        trainer._model_weight_tuner = tuner  # sil-machine has no argument for it.
        trainer.train()
        trainer.save()
    with ThotSmtModel("hmm", trainer.parameters) as model:
        return [
            result.translation
            for result in model.translate_batch([cut(chinese) for chinese, _english in test])
        ]


def bleu_counts(outputs: list[str], references: list[str]) -> np.ndarray:
    metric = BLEU(tokenize="none", effective_order=True)
    scores = (
        metric.sentence_score(*pair) for pair in zip(outputs, ([each] for each in references), strict=True)
    )
    return np.array([[*score.counts, *score.totals, score.sys_len, score.ref_len] for score in scores])


def bleu(sums: np.ndarray) -> float:
    return BLEU.compute_bleu(list(sums[:4]), list(sums[4:8]), sums[8], sums[9]).score


def nist_counts(outputs: list[str], references: list[str]) -> np.ndarray:
    """Return each sentence's NIST counts: information matched and n-grams written, then both lengths.

    nltk's own function would weigh the n-grams afresh on every resample, which biases the interval.
    """

    def ngrams(sentence: str) -> Counter[tuple[str, ...]]:
        return Counter(everygrams(sentence.split(), max_len=NIST_ORDER))

    frequency = Counter(ngram for reference in references for ngram in ngrams(reference).elements())
    frequency[()] = sum(len(reference.split()) for reference in references)
    counts = np.zeros((len(outputs), 2 * NIST_ORDER + 2))
    for row, output, reference in zip(counts, outputs, references, strict=True):
        for ngram, count in (ngrams(output) & ngrams(reference)).items():
            row[len(ngram) - 1] += count * math.log2(frequency[ngram[:-1]] / frequency[ngram])
        length = len(output.split())
        row[NIST_ORDER:] = (
            *(max(length - order, 0) for order in range(NIST_ORDER)),
            len(reference.split()),
            length,
        )
    expected = corpus_nist([[each.split()] for each in references], [each.split() for each in outputs])
    assert math.isclose(nist(counts.sum(axis=0)), expected)
    return counts


def nist(sums: np.ndarray) -> float:
    return (sums[:NIST_ORDER] / sums[NIST_ORDER:-2]).sum() * nist_length_penalty(*sums[-2:])


def resampled(metric: Callable[[np.ndarray], float], counts: np.ndarray) -> np.ndarray:
    """Return the score, then its bootstrap resamples. All systems get the same draws, to pair them."""
    draws = np.random.default_rng(0).integers(len(counts), size=(RESAMPLES, len(counts)))
    return np.array([metric(counts[draw].sum(axis=0)) for draw in (np.arange(len(counts)), *draws)])


def show(name: str, scores: np.ndarray) -> None:
    low, high = np.percentile(scores[:, 1:], [2.5, 97.5], axis=1)
    cells = map("{} {:.2f} ({:.2f} to {:.2f})".format, ("BLEU", "NIST"), scores[:, 0], low, high)
    print(f"{name:16}{'   '.join(cells)}", flush=True)


def main() -> None:
    train, test = split_corpus()
    references = [tokenised(english) for _chinese, english in test]
    print(f"{len(train):,} training pairs, {len(test):,} test pairs; 95% intervals")
    scores = {}
    tuner = SharedTuner(ThotWordAlignmentModelType.HMM, max_function_evaluations=TUNING_STEPS)
    with tempfile.TemporaryDirectory() as folder:
        for name, segmenter in segmenters(train, Path(folder)):
            with tempfile.TemporaryDirectory() as system:
                outputs = translate(segmenter, tuner, train, test, Path(system))
            scores[name] = np.array(
                [
                    resampled(bleu, bleu_counts(outputs, references)),
                    resampled(nist, nist_counts(outputs, references)),
                ]
            )
            show(name, scores[name])
    for kind in KINDS:
        show(f"{kind}, A minus B", scores[f"{kind} on A"] - scores[f"{kind} on B"])


if __name__ == "__main__":
    main()
