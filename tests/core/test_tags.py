import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.tags import answer_of, is_valid, tags_of
from core.terms import checked_text, split_of


@pytest.mark.parametrize(
    ("text", "answer", "tags"),
    [
        ("北京大学", "北大", "PSPS"),
        ("北京大学", None, "NNNN"),
        ("𠮷野家餐饮", "𠮷餐", "PSSPS"),
        ("上海", "沪", None),
        ("北京大学", "大北", None),
        ("北京大学", "北京大学", None),
    ],
)
def test_tags_of(text, answer, tags):
    assert tags_of(text, answer) == tags


@given(st.lists(st.tuples(st.sampled_from("电影视𠮷a"), st.sampled_from("PS")), min_size=2, max_size=12))
def test_any_valid_tagging_survives_the_trip_through_its_answer(pairs):
    text, tags = ("".join(column) for column in zip(*pairs, strict=True))
    answer = answer_of(text, tags)
    again = tags_of(text, answer)
    assert (again is not None) == is_valid(tags)
    assert again is None or answer_of(text, again) == answer


def test_padding_is_no_part_of_a_term():
    assert checked_text("\ufeff\u3000北京 大学\u200b\xa0\n") == "北京 大学"


@pytest.mark.parametrize("text", ["", " \u200b", "北\n京", "北" * 65, "北\ufffd", "北\ud800"])
def test_unusable_terms_are_refused(text):
    with pytest.raises(UserError):
        checked_text(text)


def test_splits_are_about_eight_one_one():
    splits = [split_of(f"术语{number}") for number in range(5000)]
    assert 3900 < splits.count("train") < 4100
    assert 430 < splits.count("test") < 570
