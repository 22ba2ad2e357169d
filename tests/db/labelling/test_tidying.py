import json

import openpyxl
import pytest

from core.errors import UserError
from core.standing import Status
from db.history.terms import history, status_counts
from db.history.undo import redo, undo
from db.labelling.decisions import correct_term, set_note
from db.labelling.queues import Order, next_terms
from db.labelling.tidying import ids_of, join_terms, look_alikes, remove_terms, restore_terms, set_cells
from db.lifecycle.checking import check_project
from db.lifecycle.opening import open_project
from db.lifecycle.sharing import save_copy
from db.queries.own_columns import column_names, commonest_values
from db.transfer.exporting import export_terms
from db.transfer.own_sheet import export_own_sheet
from db.transfer.sheets import list_sheets
from tests.support import FIVE, FIVE_CSV, add, add_file, answers, cells, ids, label, merge_in, term, texts

SHEET = "全称,简称,类别,月搜索量\n北京大学,北大,高校,900\n清华大学,,高校,12000\n中国银行,中行,银行,\n"


@pytest.fixture
def other(project, tmp_path):
    """Call it for a teammate's copy of the project as it then is."""
    opened = []

    def copy():
        save_copy(project, tmp_path / "copy")
        opened.append(open_project(tmp_path / "copy", "teammate"))
        return opened[0]

    yield copy
    for each in opened:
        each.close()


def test_columns_follow_imports_and_their_undoing(project):
    add(project, SHEET)
    add(project, "全称,简称,类别,年份\n北京大学,北大,名校,1898\n中国银行,中行,,1912\n")
    assert column_names(project) == ["类别", "月搜索量", "年份"]
    assert cells(project, "北京大学") == {"类别": "名校", "月搜索量": "900", "年份": "1898"}
    assert cells(project, "中国银行") == {"类别": "银行", "年份": "1912"}
    undo(project)
    assert column_names(project) == ["类别", "月搜索量"]
    assert cells(project, "北京大学") == {"类别": "高校", "月搜索量": "900"}
    assert commonest_values(project, "类别") == ["高校", "银行"]
    redo(project)
    correct_term(project, *ids(project, "中国银行"), "中國銀行")
    assert cells(project, "中國銀行") == {"类别": "银行", "年份": "1912"}


def test_an_edit_outranks_later_imports_and_is_one_step(project):
    add(project, SHEET)
    set_cells(project, ids(project, "北京大学", "清华大学"), "类别", "名校")
    set_cells(project, ids(project, "北京大学"), "月搜索量", "")
    add(project, SHEET + "南京大学,南大,高校,5\n")
    assert cells(project, "北京大学") == {"类别": "名校"}
    for _step in range(3):
        undo(project)
    assert [cells(project, text)["类别"] for text in ("北京大学", "清华大学")] == ["高校", "高校"]


def test_a_column_that_is_added_here_comes_and_goes_with_its_step(project):
    add(project, FIVE_CSV)
    set_cells(project, ids(project, "北京大学"), " 类别 ", "高校")
    assert (column_names(project), cells(project, "北京大学")) == (["类别"], {"类别": "高校"})
    undo(project)
    assert column_names(project) == []
    for name in ("", "Full form", "全称"):
        with pytest.raises(UserError, match="name of your own"):
            set_cells(project, ids(project, "北京大学"), name, "x")


def test_edits_merge_and_neither_of_two_is_lost(project, other):
    add(project, SHEET)
    teammate = other()
    set_cells(project, ids(project, "北京大学"), "类别", "名校")
    set_cells(teammate, ids(teammate, "北京大学", "清华大学"), "类别", "大学")
    merge_in(project, teammate)
    assert [cells(project, text)["类别"] for text in ("北京大学", "清华大学")] == ["名校 | 大学", "大学"]
    set_cells(project, ids(project, "北京大学"), "类别", "学校")
    undo(teammate)
    merge_in(project, teammate)
    merge_in(teammate, project)
    for each in (project, teammate):
        assert [cells(each, text)["类别"] for text in ("北京大学", "清华大学")] == ["学校", "高校"]


def test_edits_are_exported_and_reach_the_users_own_workbook(file_project, tmp_path):
    book = openpyxl.Workbook()
    for row in (["全称", "简称", "年份"], ["北京大学", "北大", 1898], ["清华大学", "清华", 1900]):
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    add_file(file_project, tmp_path / "in.xlsx")
    set_cells(file_project, ids(file_project, "清华大学"), "年份", "1911")
    set_cells(file_project, ids(file_project, "北京大学"), "类别", "=高校")
    export_terms(file_project, tmp_path / "out.jsonl")
    assert [
        json.loads(line)["columns"] for line in (tmp_path / "out.jsonl").read_text("utf-8").splitlines()
    ] == [
        {"年份": 1898, "类别": "=高校"},
        {"年份": 1911},
    ]
    export_own_sheet(file_project, tmp_path / "out.xlsx", list_sheets(file_project)[0])
    assert list(openpyxl.load_workbook(tmp_path / "out.xlsx", data_only=True).active.values) == [
        ("全称", "简称", "年份", "类别"),
        ("北京大学", "北大", 1898, "=高校"),
        ("清华大学", "清华", 1911, None),
    ]


def test_removal_survives_a_reimport_and_a_merge_and_can_be_taken_back(project, other, tmp_path):
    add(project, FIVE_CSV)
    teammate = other()
    gone = ids(project, "北京大学", "城市轨道交通")
    assert (remove_terms(project, gone), remove_terms(project, gone)) == (2, 0)
    assert undo(project).step.title == "remove ×2"
    assert answers(project) == dict(FIVE)
    redo(project)
    report = add(project, FIVE_CSV + "南京大学,南大\n")
    assert (report.rows, report.added, report.duplicates, len(report.removed)) == (6, 1, 5, 2)
    label(teammate, "城市轨道交通", "城轨")
    merge_in(project, teammate)
    merge_in(teammate, project)
    for each in (project, teammate):
        assert texts(each) == ["中国科学院", "办公自动化", "环境影响评价", "南京大学"]
        assert (sum(status_counts(each).values()), next_terms(each, Order.IMPORTED)) == (4, [])
    restore_terms(teammate, ids_of(teammate, ["北京大学", "城市轨道交通"]))
    merge_in(project, teammate)
    assert answers(project) == dict(FIVE) | {"城市轨道交通": ("城轨",), "南京大学": ("南大",)}
    assert check_project(project) == []


def test_a_removed_correction_can_be_restored_from_a_copy(project, other):
    add(project, "全称,简称\n北京太学,北大\n")
    remove_terms(project, [correct_term(project, *ids(project, "北京太学"), "北京大学")])
    copy = other()
    restore_terms(copy, ids_of(copy, ["北京大学"]))
    assert answers(copy) == {"北京大学": ("北大",)}


def test_a_removed_typo_never_takes_the_right_spelling_with_it(project, other):
    add(project, "全称,简称\n北京大学,北大\n北京太学,\n南京大学,\n南京太学,南大\n")
    teammate = other()
    remove_terms(project, ids(project, "北京太学", "南京大学"))
    correct_term(teammate, *ids(teammate, "北京太学"), "北京大学")
    merge_in(project, teammate)
    correct_term(project, *ids(project, "南京太学"), "南京大学")
    assert answers(project) == {"北京大学": ("北大",), "南京大学": ("南大",)}


def test_look_alikes_are_listed_and_joined_in_one_step(project):
    groups = [
        ["中国石油大学（北京）", "中国石油大学(北京)", "中国石油大学【北京】", "中国石油大学 北京"],
        ["人民日报", "人民日報", "《人民日报》", "⼈⺠日报"],
        ["5G网络", "５Ｇ网络"],
    ]
    apart = ["C语言", "C++语言", "1.5升", "15升"]
    add(
        project,
        "全称\t类别\n⼈⺠日报\t报纸\n" + "".join(f"{text}\t\n" for each in (*groups, apart) for text in each),
    )
    label(project, "人民日報", "人報")
    set_note(project, *ids(project, "《人民日报》"), "书名号")
    found = look_alikes(project)
    assert sorted(sorted(each.text for each in group) for group in found) == sorted(map(sorted, groups))
    assert [group[0].text for group in found] == ["人民日報", "中国石油大学（北京）", "5G网络"]
    before = answers(project)
    join_terms(project, {ids(project, group[0])[0]: ids(project, *group) for group in groups})
    assert sorted(texts(project)) == sorted([*(group[0] for group in groups), *apart])
    joined = term(project, "人民日报")
    assert (joined.status, joined.note, cells(project, "人民日报")) == (
        Status.ABBREVIATED,
        "书名号",
        {"类别": "报纸"},
    )
    assert (look_alikes(project), check_project(project), len(history(project, joined.id))) == ([], [], 5)
    undo(project)
    assert (answers(project), cells(project, "人民日报")) == (before, {})


def test_further_answers_are_not_called_duplicates(project):
    report = add(project, "全称,简称\n北京师范大学,北师大\n北京师范大学,北师\n北京师范大学,北师\n")
    assert (report.rows, report.added, report.duplicates, report.further_answers) == (3, 1, 2, 1)
    assert "Duplicates: 1." in report.summary()
    assert "further answer: 1" in report.summary()
