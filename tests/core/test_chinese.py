import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.chinese import folded, ordinary
from core.pinyin import syllables


@pytest.mark.parametrize(
    ("odd", "plain"), [("⼈⺠银⾏", "人民银行"), ("⻓江⼤桥", "长江大桥"), ("Ｈ１Ｎ１（甲）", "H1N1(甲)")]
)
def test_radicals_and_full_width_forms_read_as_ordinary_characters(odd, plain):
    assert ordinary(odd) == plain
    assert folded(odd) == folded(plain)
    assert syllables(odd) == syllables(plain)


@given(st.text("㈱℃…⺠北Ａ ﬁ𠀀"))
def test_ordinary_characters_keep_their_places(text):
    assert len(ordinary(text)) == len(text)
