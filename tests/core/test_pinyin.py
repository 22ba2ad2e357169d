from hypothesis import given
from hypothesis import strategies as st

from core.pinyin import abbreviation_sort_keys, sort_keys


def test_phrases_settle_characters_with_several_readings():
    assert sort_keys(["长沙", "廈門大學", "", "銀行行长", "Ａ股𠮷"]) == [
        *("chang sha", "xia men da xue", "", "yin hang hang zhang", "a gu 𠮷")
    ]


def test_an_abbreviation_reads_as_its_full_form_unless_it_is_irregular():
    pairs = [("厦航", "厦门航空", ()), ("沪", "上海", ()), ("", "上海", ())]
    assert abbreviation_sort_keys(pairs) == ["xia hang", "hu", ""]


@given(st.lists(st.text("长沙厦门银行重庆 \n\0", max_size=5), max_size=6))
def test_a_text_reads_the_same_whatever_stands_beside_it(texts):
    assert sort_keys(texts) == [sort_keys([text])[0] for text in texts]
