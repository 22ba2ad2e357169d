import pytest

from core.documents.expansion import find_abbreviations, with_first_uses_spelled_out

PAIRS = [
    ("北京大学", "北大"),
    ("中国人民银行", "人行"),
    ("肾功能检查", "肾功"),
    ("人工智能", "AI"),
    ("人工流产", "人流"),
    ("人员流动", "人流"),
    ("住房公积金", "公积金"),
]


def found(text):
    return [(each.start, each.full_form) for each in find_abbreviations(text, PAIRS)]


@pytest.mark.parametrize(
    "text", ["东北大米", "走人行道", "北大西洋", "两人行走", "肾功能很好", "MAIL", "住房公积金"]
)
def test_whole_words_only(text):
    assert found(text) == []


def test_offsets_count_code_points_in_either_script():
    assert found("𠮷在北大查腎功，人行用AI。") == [
        (2, "北京大学"),
        (5, "肾功能检查"),
        (8, "中国人民银行"),
        (11, "人工智能"),
    ]


def test_the_text_chooses_between_full_forms():
    marks = find_abbreviations("人员流动加快，人流很大。再说人工流产，人流有风险。", PAIRS)
    assert [each[3:] for each in marks] == [("人员流动", ("人工流产",)), ("人工流产", ("人员流动",))]
    usual = {"人工流产": "医院的人工流产手术", "人员流动": "车站的人员流动"}.get
    for text, full_form in (("车站的人流", "人员流动"), ("医院的人流", "人工流产")):
        assert find_abbreviations(text, PAIRS, usual)[0].full_form == full_form


def test_only_a_first_use_that_the_text_leaves_unexplained_is_spelled_out():
    text = "北大很美，我爱北大。人工智能（简称AI）和AI。人行（中国人民银行）"
    assert with_first_uses_spelled_out(text, find_abbreviations(text, PAIRS)) == "北京大学（北大）" + text[2:]


def test_the_object_of_a_verb_is_a_word_even_if_the_dictionary_lists_the_phrase():
    assert [start for start, _full_form in found("她去做人流了。")] == [3]
    assert found("去人行道") == found("查人流量") == []
    assert find_abbreviations("在办公室", [("公共教室", "公室")]) == []
