import math
import re

import pytest

from core.models.base import Candidate, TrainingJob
from core.models.catalogue import train
from core.models.kinds import KINDS
from core.models.starters import load_starter
from core.terms import MAX_TERM_LENGTH, Example, Form


def reasons(model, text, answer):
    candidate = next(each for each in model.predict([Form(text)], 24)[0] if each.abbreviation == answer)
    return model.explain(Form(text), candidate)


def weight_of(found, words):
    [weight] = [reason.weight for reason in found if words in reason.text]
    return weight


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("text", ["京", "北京", "北京師範大學", "A1 型", "哈" * MAX_TERM_LENGTH])
def test_every_candidate_has_reasons_heaviest_first(kind, text):
    model = load_starter("general", kind)
    for candidate in model.predict([Form(text)])[0]:
        weights = [abs(reason.weight) for reason in model.explain(Form(text), candidate)]
        assert weights
        assert weights == sorted(weights, reverse=True)
        assert all(map(math.isfinite, weights))


def test_evidence_speaks_for_a_good_choice_and_against_a_bad_one():
    model = load_starter("general")
    good, bad = reasons(model, "环境保护", "环保"), reasons(model, "环境保护", "境保")
    assert weight_of(good, "“环境” gives its first character, “环”") > 0
    assert weight_of(good, "dictionary") > 0
    assert weight_of(bad, "“环境” would more likely give “环”") < 0
    assert weight_of(bad, "“境保” is not in the dictionary") < 0


def test_precedents_are_counted_from_the_labels():
    labels = {"南京大学": "南大", "武汉大学": "武大", "清华大学": "清华", "西部的大学": None}
    model = train("ranker", TrainingJob([Example(Form(text), (answer,)) for text, answer in labels.items()]))
    text = " ".join(reason.text for reason in reasons(model, "厦门大学", "厦大"))
    assert "Training labels that treat “大学” the same way: 2 of 3." in text
    assert "starter" not in text


@pytest.mark.parametrize("text", ["环境影响评价", "办公自动化", "贵州茅台酒股份有限公司", "肾功能检查"])
def test_no_sentence_of_support_is_listed_against(text):
    model = load_starter("general")
    support = re.compile("is kept|is left|gives its|is shortened|the same|is a word|lists|is an abbreviation")
    for candidate in model.predict([Form(text)], 12)[0]:
        for reason in model.explain(Form(text), candidate):
            assert reason.weight >= 0 or not support.search(reason.text)
            if "Terms of this kind" in reason.text:
                agrees = ("have no" in reason.text) == (candidate.abbreviation is None)
                assert agrees == (reason.weight >= 0)


def test_an_answer_that_the_model_never_proposed_is_explained_too():
    form = Form("中华人民共和国教育部")
    found = load_starter("general").explain(form, Candidate("华民和育", "SPSPSPSSPS", 0.0))
    assert weight_of(found, "“人民” would more likely") < 0


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("text", ["H1N1", "（）", "0.9%"])
def test_a_form_that_cannot_be_shortened_is_explained_in_finite_numbers(text):
    model = load_starter("general")
    [[best]] = model.predict([Form(text)], 1)
    assert all(math.isfinite(each.weight) for each in model.explain(Form(text), best))
