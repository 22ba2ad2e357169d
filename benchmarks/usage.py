"""Ranking by use, on laws with their definitions cut out. With --save, it first trains the bundled weights.

No labelled document, and no form that one defines, is trained on.
"""

import math
import sys
from collections.abc import Sequence
from itertools import groupby

from benchmarks import datasets
from benchmarks.common import corpora
from benchmarks.usage_data import (
    Case,
    StrippedDocument,
    alone,
    corpus_of,
    examples_of,
    pooled,
    read_sources,
    training_cases,
    training_sources,
)
from core.documents.ranking.options import options_for
from core.documents.ranking.scorer import WEIGHTS_PATH
from core.documents.ranking.training import Lesson, fit, fit_calibration
from core.models.base import Model, Predictor
from core.models.starters import load_starter
from core.suggesting.assembling import assemble
from core.suggesting.labels import Labels
from core.suggesting.source import FLOOR, PROPOSALS
from core.terms import Example

# Weights in the calibration, where a dev row has 1: a mined pair, and one whose term is never mentioned.
_MINED_WEIGHT, _UNMENTIONED_WEIGHT = 1.2, 0.3
_LABELS = 50


def lesson(case: Case) -> Lesson:
    return Lesson(options_for(case.corpus, case.example.form.text), case.example.answers, case.weight)


def train(sources: Sequence[StrippedDocument], model: Model) -> None:
    """Train the network, and calibrate it on dev rows and on mined pairs that the starter has not seen."""
    unrelated = datasets.pku("train") + datasets.names("train")[:2000]
    rows = [(case.example.form, lesson(case)) for case in training_cases(sources, unrelated)]
    mined = [each.form.text for each in examples_of(sources)]
    held = {text for text, seen in zip(mined, model.has_seen(mined), strict=True) if not seen}
    tuning = [
        (
            form,
            each._replace(
                weight=each.weight * (_MINED_WEIGHT if each.options.is_mentioned else _UNMENTIONED_WEIGHT)
            ),
        )
        for form, each in rows
        if form.text in held
    ]
    laws = [each.text for each in sources if each.is_law]
    for texts, dev in (
        (laws, datasets.pku("dev") + datasets.names("dev")[:500]),
        (laws[::16], datasets.pku("dev")),
        ([each.text for each in sources if not each.is_law][5:10], datasets.names("dev")[2000:2600]),
    ):
        corpus = corpus_of(*texts)
        tuning += [(each.form, lesson(Case(corpus, each))) for each in dev]
    opinions = [
        {each.abbreviation: math.log1p(each.probability / FLOOR) for each in candidates}
        for candidates in model.predict([form for form, _lesson in tuning], PROPOSALS)
    ]
    unaware = fit([each for form, each in rows if form.text not in held])
    calibration = fit_calibration(unaware, [each for _form, each in tuning], opinions)
    fit([each for _form, each in rows])._replace(calibration=calibration).save(WEIGHTS_PATH)


def right(model: Predictor, examples: Sequence[Example]) -> int:
    predicted = zip(examples, model.predict([each.form for each in examples], 1), strict=True)
    return sum(best.abbreviation in each.answers for each, [best] in predicted)


def report(name: str, model: Model, cases: Sequence[Case], labels: Sequence[Example] = ()) -> None:
    informed = sum(
        right(
            assemble(model, model.segmenter, corpus=corpus).taught(Labels(tuple(labels))),
            [each.example for each in group],
        )
        for corpus, group in groupby(cases, lambda each: each.corpus)
    )
    plain = right(model, [each.example for each in cases])
    print(
        f"{name:50}{len(cases):6}{100 * plain / len(cases):8.1f}{100 * informed / len(cases):8.1f}",
        flush=True,
    )


def main(sources: Sequence[StrippedDocument]) -> None:
    model = load_starter("general")
    if "--save" in sys.argv:
        train(training_sources(sources), model)
    print(f"{'First candidate right':50}{'rows':>6}{'without':>8}{'with':>8}")
    laws = [each for each in sources if each.is_labelled and each.is_law]
    report("Labelled laws, pooled", model, pooled(laws))
    report("Each law alone", model, list(alone(laws)))
    report("A thousand characters of each law alone", model, list(alone(laws, short=True)))
    unsaid = [
        Case(corpus_of(each.corpus.documents[0].text.replace(each.example.form.text, "")), each.example)
        for each in alone(laws)
    ]
    report("Each law alone, with the term itself deleted", model, unsaid)
    articles = corpus_of(*[each.text for each in sources if not each.is_law][:5])
    report(
        "Names dev, with five unrelated articles",
        model,
        [Case(articles, each) for each in datasets.names("dev")[500:2000]],
    )
    report(
        "Wikipedia, pooled", model, pooled([each for each in sources if each.is_labelled and not each.is_law])
    )
    everything = corpus_of(*(each.text for each in sources if each.is_law))
    report("Labelled laws among all the laws", model, [Case(everything, each) for each in examples_of(laws)])
    test = [Case(everything, each) for each in datasets.pku("test")]
    report("PKU test, with all the laws", model, test)
    report(f"The same after {_LABELS} labels from PKU dev", model, test, datasets.pku("dev")[:_LABELS])
    corpus = corpus_of(*(each.text for each in laws))
    report("PKU test, with the labelled laws", model, [each._replace(corpus=corpus) for each in test])


if __name__ == "__main__":
    main(read_sources(corpora()))
