import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypinyin import Style, pinyin

from core.errors import UserError
from core.pinyin_search import PinyinSearch
from db.history.undo import undo
from db.labelling.decisions import correct_term, set_note
from db.labelling.queues import ColumnOrder, next_terms
from db.labelling.tidying import remove_terms
from db.queries.browse import Filter, OwnColumn, browse_rows, find_terms
from db.queries.conditions import HAS_NOTE, SEVERAL_ANSWERS, Condition, Field, Operator, parse_condition
from db.queries.own_columns import column_names
from tests.support import add, ids, label, texts

SHEET = """全称\t简称\t类别\t月搜索量\t日期\ta=b
北京大学\t北大\t高校\t900\t2020-01-05\t007
清华大学\t\t高校\t1.2万\t2019-12-31\t7
中国银行\t中行、中银\t銀行\t1,500\t\t
环境保护\tNULL\t\t未知\t\t
城市轨道交通\t\t交通\t\t\t
"""


def where(project, *conditions):
    return " ".join(
        texts(project, conditions=tuple(parse_condition(each, column_names(project)) for each in conditions))
    )


def test_conditions_on_own_columns(project):
    add(project, SHEET)
    expected = {
        "类别=高校": "北京大学 清华大学",
        "类别 ＝ 银行": "中国银行",
        "类别=高": "",
        "类别~高": "北京大学 清华大学",
        "类别~%": "",
        "类别!=高校": "中国银行 环境保护 城市轨道交通",
        "类别!~校": "中国银行 环境保护 城市轨道交通",
        "类别=": "环境保护",
        "日期!=": "北京大学 清华大学",
        "类别~~^(银|交)": "中国银行 城市轨道交通",
        "月搜索量>900": "清华大学 中国银行",
        "月搜索量<=1500": "北京大学 中国银行",
        "月搜索量=12000": "清华大学",
        "日期>=2020-01-01": "北京大学",
        "a=b=007": "北京大学",
    }
    assert {condition: where(project, condition) for condition in expected} == expected
    assert where(project, "类别=高校", "月搜索量>1000") == "清华大学"
    for wrong, said in (("种类=高校", "no column “种类”.*类别, 月搜索量"), ("类别", "COLUMN=VALUE")):
        with pytest.raises(UserError, match=said):
            where(project, wrong)


def test_numbers_sort_and_queue_as_numbers_with_blanks_last(project):
    add(project, SHEET + "南京大学\t\t高校\t80\t\t\n武汉大学\t\t高校\t不详\t\t\n")
    volume = OwnColumn("月搜索量")
    assert (
        texts(project, sort=volume)
        == "南京大学 北京大学 中国银行 清华大学 武汉大学 环境保护 城市轨道交通".split()
    )
    assert (
        texts(project, text="大学", sort=volume, descending=True)
        == "清华大学 北京大学 南京大学 武汉大学".split()
    )
    assert texts(project, sort=OwnColumn("类别"))[-3:] == ["城市轨道交通", "中国银行", "环境保护"]
    order = ColumnOrder("月搜索量")
    assert next_terms(project, order, 9) == ids(project, "清华大学", "南京大学", "武汉大学", "城市轨道交通")
    assert next_terms(project, ColumnOrder("月搜索量", False)) == ids(project, "南京大学")
    label(project, "清华大学", "清华")
    assert next_terms(project, order) == ids(project, "南京大学")


def test_notes_answers_and_other_fields(project):
    add(project, SHEET)
    set_note(project, *ids(project, "清华大学"), "待查證\nOK")
    assert [texts(project, text="查证 ok 清华", in_notes=each) for each in (True, False)] == [
        ["清华大学"],
        [],
    ]
    expected = {
        HAS_NOTE: "清华大学",
        SEVERAL_ANSWERS: "中国银行",
        Condition(Field.ANSWER_COUNT, Operator.BELOW, "1"): "清华大学 城市轨道交通",
        Condition(Field.LABEL, Operator.IS, "中银"): "中国银行",
        Condition(Field.TERM, Operator.LACKS, "大学"): "中国银行 环境保护 城市轨道交通",
        Condition(Field.TERM, Operator.MATCHES, "^.{2}$"): "",
        Condition(Field.ANY_COLUMN, Operator.CONTAINS, "未知"): "环境保护",
    }
    assert {each: " ".join(texts(project, conditions=(each,))) for each in expected} == expected


def test_word_structure_follows_new_terms_and_a_users_boundaries(project):
    add(project, SHEET)
    assert texts(project, text="2+2+2") == ["城市轨道交通"]
    assert texts(project, text="n+v") == ["环境保护"]
    assert texts(project, text="ns2+* 大学") == ["北京大学"]
    add(project, "2+2学制\n")
    correct_term(project, *ids(project, "北京大学"), "北京大学", ["北京大", "学"])
    assert texts(project, text="2+2") == ["清华大学", "中国银行", "环境保护", "2+2学制"]
    assert texts(project, text="3+1") == ["北京大学"]
    undo(project)
    assert texts(project, text="3+1") == []


def test_removed_terms_are_listed_with_what_they_would_bring_back(project):
    add(project, SHEET)
    remove_terms(project, ids(project, "北京大学", "中国银行"))
    [row] = browse_rows(project, find_terms(project, Filter("bjdx", removed=True)))
    assert (row.term.text, row.term.answers, row.cells["类别"]) == ("北京大学", ("北大",), "高校")


def test_pinyin_takes_every_reading(project):
    add(project, "全称,简称\n银行总行,\n发展战略,NULL\n乾隆皇帝,\n干部学院,\n⺠俗Ｔ恤,\n上海,沪\n")
    expected = {
        "zonghang": "银行总行",
        "zongxing": "银行总行",
        "yhzh": "银行总行",
        "zhanlue": "发展战略",
        "zhanlve": "发展战略",
        "zhànlüè": "发展战略",
        "qianlong": "乾隆皇帝",
        "qianbu": "",
        "null": "",
        "minsutxu": "⺠俗Ｔ恤",
        "haihu": "",
        "shang'hai hu": "上海",
    }
    assert {text: " ".join(texts(project, text=text)) for text in expected} == expected
    assert texts(project, sort="term")[1:4] == ["干部学院", "⺠俗Ｔ恤", "乾隆皇帝"]


@given(st.lists(st.text("行长西安先略重乐a", min_size=1, max_size=5), min_size=1, max_size=4), st.data())
def test_any_run_of_any_readings_finds_its_line(lines, data):
    at = data.draw(st.integers(0, len(lines) - 1))
    run = lines[at][data.draw(st.integers(0, len(lines[at]) - 1)) :]
    sounds = [data.draw(st.sampled_from(pinyin(each, Style.NORMAL, heteronym=True)[0])) for each in run]
    for letters in ("".join(sounds), "".join(sound[0] for sound in sounds)):
        assert at in PinyinSearch("\n".join(lines)).lines_spelling(letters)
        assert PinyinSearch("\n".join(lines)).lines_spelling(letters + "q") == []


@pytest.mark.parametrize(
    ("wanted", "said"),
    [
        ({"text": "(.|..|.)+[!?]", "regex": True}, "too long"),
        ({"text": "((a{999}){999}){999}", "regex": True}, "too long"),
        ({"text": "(?x)a{9 9 9#\n999 999}", "regex": True}, "too long"),
        ({"text": "大学(", "regex": True}, "no regular expression"),
        ({"text": "大" * 501}, "500 characters"),
        ({"text": " ".join(map(str, range(21)))}, "20 words"),
        ({"conditions": (Condition(Field.STRUCTURE, Operator.IS, "二加二"),)}, "2\\+2"),
    ],
)
def test_a_query_past_a_limit_is_refused(file_project, wanted, said):
    add(file_project, "全称,简称\n" + "大" * 60 + ",\n")
    with pytest.raises(UserError, match=said):
        texts(file_project, **wanted)
