from dataclasses import replace
from random import Random

import pytest

import resources
from core.artefact import DamagedModel
from core.models.base import TrainingJob
from core.models.catalogue import load, train
from core.models.scoring import evaluate
from core.models.starters import load_starter
from core.models.styles.adapting import InstantLearner
from core.terms import Example, Form
from tests.support import brand_labels, damaged_copies, regular_labels

BRANDS = [Example(Form(text), (answer,)) for text, answer in brand_labels().items()]
EVERYDAY = {
    "环境保护": "环保",
    "体育彩票": "体彩",
    "中国科学院": "中科院",
    "北京大学": "北大",
    "彩色电视机": "彩电",
}


def all_acc(model, examples):
    return evaluate(model, examples).summary()["all"]


def firsts(model, texts):
    return [each[0].abbreviation for each in model.predict([Form(text) for text in texts])]


def adapted(examples):
    return InstantLearner(load_starter("general")).adapted(examples)


def test_the_default_starter_handles_terms_names_and_laws():
    expected = EVERYDAY | {"米脂县": "米脂", "中华人民共和国种子法": "种子法", "汉寿县第九中学": "汉寿九中"}
    assert firsts(load_starter("general"), expected) == list(expected.values())


def test_one_label_gains_and_four_are_enough():
    def chance(model):
        found = model.predict([each.form for each in BRANDS[10:]], 60)
        pairs = zip(BRANDS[10:], found, strict=True)
        return sum(
            each.probability
            for label, ranked in pairs
            for each in ranked
            if each.abbreviation in label.answers
        )

    starter = load_starter("general")
    assert chance(adapted(BRANDS[:1])) > 1.3 * chance(starter)
    assert all_acc(starter, BRANDS[10:]) < 50
    assert all_acc(adapted(BRANDS[:4]), BRANDS[10:]) >= 90


def test_a_style_of_names_leaves_terms_alone():
    assert firsts(adapted(BRANDS[:10]), EVERYDAY) == list(EVERYDAY.values())


@pytest.mark.parametrize("seed", range(3))
def test_odd_labels_wreck_nothing(seed):
    random, texts = Random(seed), list(regular_labels())[:190]
    odd = [
        Example(Form(text), ("".join(text[at] for at in sorted(random.sample(range(6), count))),))
        for text, count in zip(random.sample(texts, 3), (1, 3, 5), strict=True)
    ]
    assert firsts(adapted(odd), EVERYDAY) == list(EVERYDAY.values())
    assert all_acc(adapted(BRANDS[:8] + odd), BRANDS[10:]) >= 90


@pytest.mark.parametrize("seed", range(4))
def test_random_answers_alone_change_few_suggestions(seed):
    random, forms = Random(seed), (resources.FOLDER / "sample_terms.txt").read_text("utf-8").split()
    odd = [
        Example(
            Form(text),
            ("".join(text[at] for at in sorted(random.sample(range(len(text)), random.randint(1, 5)))),),
        )
        for text in random.sample([text for text in forms if len(text) > 5], 5)
    ]
    pairs = zip(firsts(adapted(odd), forms), firsts(load_starter("general"), forms), strict=True)
    assert sum(after == before for after, before in pairs) >= 0.8 * len(forms)


def test_a_label_that_is_taken_back_is_forgotten():
    learner = InstantLearner(load_starter("general"))
    before = learner.adapted(BRANDS[:2]).artefact.checksum
    assert learner.adapted(BRANDS[:3]).artefact.checksum != before
    assert learner.adapted(BRANDS[:2]).artefact.checksum == before
    assert learner.adapted([]) is learner.model


def test_why_tells_my_labels_from_the_starters_examples():
    model, form = adapted(BRANDS[:4]), BRANDS[-1].form
    weights = dict(model.explain(form, model.predict([form])[0][0]))
    assert weights["It fits the style of the training labels."] > 0
    assert any(text.startswith("Training labels that treat") and text.endswith("4 of 4.") for text in weights)
    starter = load_starter("general")
    text = " ".join(dict(starter.explain(form, starter.predict([form])[0][0])))
    assert "starter's examples" in text and "our labels" not in text


@pytest.mark.parametrize("count", [5, 140])
def test_an_adapted_model_is_saved_whole_and_checked_on_loading(count, trained, house_style):
    model = train("ranker", TrainingJob(house_style[0][:count], starter=trained("ranker")))
    assert bool(model.retrained) == (count > 100)
    forms = [each.form for each in house_style[1]]
    assert load(model.artefact).predict(forms) == model.predict(forms)
    without_starter = replace(model.artefact, parts={"segmenter": model.segmenter.artefact})
    for artefact in (without_starter, *damaged_copies(model.artefact)):
        with pytest.raises(DamagedModel):
            load(artefact)
