import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.common import ROOT
from core.errors import UserError
from core.models.kinds import KINDS
from core.models.starters import BUNDLED, load_starter
from core.segmentation.catalogue import default_segmenter
from core.tags import answer_of, is_valid
from core.terms import MAX_TERM_LENGTH, Form

STARTERS = [(name, kind) for name, kinds in BUNDLED.items() for kind in kinds]
terms = st.text("北京大学電視台哈Ab1２ ·（𠀀😀", min_size=1, max_size=MAX_TERM_LENGTH)


def answers(text, kind="ranker"):
    return [candidate.abbreviation for candidate in load_starter("general", kind).predict([Form(text)])[0]]


@pytest.mark.parametrize(("name", "kind"), STARTERS)
@settings(max_examples=20)
@given(st.lists(terms, max_size=3), st.integers(1, 40))
def test_candidates_are_valid_distinct_and_best_first(name, kind, texts, top):
    texts = [*texts, "1·", "哈" * MAX_TERM_LENGTH]
    found = load_starter(name, kind).predict([Form(text) for text in texts], top)
    for text, candidates in zip(texts, found, strict=True):
        assert 1 <= len(candidates) <= top
        assert len({candidate.abbreviation for candidate in candidates}) == len(candidates)
        assert all(is_valid(tags) and answer_of(text, tags) == answer for answer, tags, _chance in candidates)
        probabilities = [candidate.probability for candidate in candidates]
        assert probabilities == sorted(probabilities, reverse=True)
        assert 0 <= probabilities[-1] <= sum(probabilities) <= 1 + 1e-6


@pytest.mark.parametrize("kind", KINDS)
def test_a_term_gets_the_same_candidates_alone_and_among_others(kind):
    forms = [Form(text) for text in ("北京师范大学", "环境保护", "中国人民银行", "对外经济贸易")]
    model = load_starter("general", kind)
    for form, together in zip(forms, model.predict(forms), strict=True):
        [alone] = model.predict([form])
        assert [each.tags for each in alone] == [each.tags for each in together]
        assert [each.probability for each in alone] == pytest.approx(
            [each.probability for each in together], abs=1e-4
        )


@pytest.mark.parametrize("kind", KINDS)
def test_traditional_characters_are_answered_in_kind(kind):
    model = load_starter("general", kind)
    traditional, simplified = model.predict([Form("環境保護"), Form("环境保护")])
    assert traditional[0].abbreviation == "環保"
    assert [each.tags for each in traditional] == [each.tags for each in simplified]


def test_one_character_has_no_abbreviation():
    assert answers("京") == [None]


@pytest.mark.parametrize("kind", ["ranker", "crf"])
@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("第24届冬季奥林匹克运动会", {"", "24"}),
        ("IBM 中国研究院", {"", "IBM"}),
        ("Linux用户协会", {"", "L", "Linux"}),
    ],
)
def test_numbers_and_latin_words_are_not_cut_at_random(kind, text, pieces):
    assert {"".join(filter(str.isascii, answer or "")) for answer in answers(text, kind)} <= pieces


def test_a_form_over_the_limit_gets_a_message():
    with pytest.raises(UserError, match=f"limit is {MAX_TERM_LENGTH}"):
        answers("长" * 5000)


def test_each_starter_knows_its_domain():
    assert answers("北京大学")[0] == "北大"
    [names] = load_starter("names").predict([Form("杭州青禾网络科技有限公司")])
    assert "青禾" in names[0].abbreviation


@pytest.mark.parametrize(
    ("name", "kind", "choices"), [("none", "ranker", "general"), ("names", "memm", "crf")]
)
def test_a_missing_starter_gets_the_choices(name, kind, choices):
    with pytest.raises(UserError, match=choices):
        load_starter(name, kind)


def test_suggesting_loads_no_training_library():
    script = """
import sys
from core.models.starters import load_starter
from core.terms import Form
for kind in ("ranker", "crf", "blstm"):
    load_starter("general", kind).predict([Form("abc")])
print(sorted({"torch", "sklearn", "scipy", "pycrfsuite"} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "[]"


@given(terms)
def test_jiebas_words_give_back_the_text(text):
    assert "".join(word.text for word in default_segmenter().cut(text)) == text


@pytest.mark.parametrize("words", [["北京", "大学"], ["臺灣", "大學"], ["奥林匹克"]])
def test_jieba_splits_compounds_but_not_transliterations(words):
    assert [word.text for word in default_segmenter().cut("".join(words))] == words
