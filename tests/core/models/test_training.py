from random import Random

import pytest

from core.errors import Cancelled, UserError
from core.models.base import TrainingJob
from core.models.catalogue import train
from core.models.kinds import KINDS
from core.models.scoring import evaluate
from core.terms import Example, Form, Word

LEARNED = [kind for kind in KINDS if kind != "heuristic"]


@pytest.mark.parametrize("kind", LEARNED)
def test_a_model_learns_the_rule_and_null(kind, trained, initials):
    scores = evaluate(trained(kind), initials[1]).summary()
    assert scores["all"] >= 90
    assert scores["discriminate"] >= 95


def test_the_heuristic_takes_first_characters_of_the_given_words(trained):
    fixed = Form("北京师范大学", (Word("北京师范"), Word("大学")))
    found = trained("heuristic").predict([Form("北京师范大学"), fixed])
    assert [candidates[0].abbreviation for candidates in found] == ["北师大", "北大"]


@pytest.mark.parametrize("kind", KINDS)
def test_one_label_is_enough_to_train(kind):
    model = train(kind, TrainingJob([Example(Form("北京大学"), ("北大",))]))
    assert model.predict([Form("北京大学")])[0][0].abbreviation == "北大"
    assert model.has_seen(["北京大学", "南京大学"]) == [True, False]


@pytest.mark.parametrize("kind", LEARNED)
def test_labels_without_null_give_abbreviations(kind, initials):
    training, scoring = ([each for each in part if each.answers[0]] for part in initials)
    assert evaluate(train(kind, TrainingJob(training[:60])), scoring).summary()["discriminate"] == 100


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([], "no labels"),
        ([Example(Form("上海"), ("沪",))], "no labels"),
        ([Example(Form("北京大学"), (None,))], "Every label"),
    ],
)
def test_labels_that_teach_nothing_get_a_message(examples, message):
    with pytest.raises(UserError, match=message):
        train("ranker", TrainingJob(examples))


def test_an_unknown_kind_gets_the_choices(initials):
    with pytest.raises(UserError, match="ranker, crf"):
        train("oracle", TrainingJob(initials[0]))


@pytest.mark.parametrize("kind", LEARNED)
def test_training_reports_progress_and_loss(kind, initials):
    reports = []
    train(kind, TrainingJob(initials[0][:30], report=reports.append))
    fractions = [report.fraction for report in reports]
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)
    assert any(report.loss is not None for report in reports)


@pytest.mark.parametrize("kind", LEARNED)
def test_training_can_be_cancelled_midway(kind, initials):
    def cancel(progress):
        if progress.loss is not None:
            raise Cancelled

    with pytest.raises(Cancelled):
        train(kind, TrainingJob(initials[0][:30], report=cancel))


def test_training_again_gives_the_same_ranker(trained, initials):
    again = train("ranker", TrainingJob(initials[0][:120], initials[0][120:]))
    assert again.artefact.checksum == trained("ranker").artefact.checksum


def guesswork(count):
    """Random terms whose answer is one of four at random, so that no model can be right above 25%."""
    random = Random(0)
    texts = ["".join(map(chr, random.sample(range(0x4E00, 0x5E00), 4))) for _term in range(count)]
    return [Example(Form(text), (random.choice(text[:2]) + random.choice(text[2:]),)) for text in texts]


def test_the_ranker_learns_from_candidates_that_never_saw_their_label():
    """If they had, their precedents would give every answer away, and the loss would fall to nothing."""
    reports = []
    train("ranker", TrainingJob(guesswork(300), report=reports.append))
    assert [report.loss for report in reports if report.loss is not None][-1] > 1


def test_dev_labels_temper_a_taggers_confidence(initials, house_style):
    training, scoring = initials[0], [each for each in initials[1] if each.answers[0]]

    def confidence(dev):
        found = train("crf", TrainingJob(training, dev)).predict([each.form for each in scoring])
        return sum(candidates[0].probability for candidates in found) / len(found)

    assert confidence(house_style[1]) < confidence(initials[1]) - 0.2
