import datetime
import json

import openpyxl
import pytest

from core.errors import Cancelled, UserError
from core.formats.term_lists.reading import pasted_term_list, read_term_list
from core.i18n import set_language
from db.history.undo import redo, undo
from db.labelling import decisions
from db.lifecycle.checking import check_project
from db.transfer.exporting import ONLY_FINISHED, export_terms
from db.transfer.importing import import_pku_corpus, import_table, pku_tables
from db.transfer.own_sheet import export_own_sheet
from db.transfer.sheets import list_sheets
from tests.support import FIVE, FIVE_CSV, add, answers, label, term, terms


def test_every_row_is_accounted_for(project):
    report = add(project, FIVE_CSV + " 北京大学 ,北大\n,孤儿\n")
    assert (report.rows, report.added, report.duplicates) == (7, 5, 1)
    assert [each.row for each in report.rejected] == [8]
    assert answers(project) == dict(FIVE)


def test_importing_again_adds_what_is_new_and_overwrites_nothing(project):
    add(project, FIVE_CSV)
    label(project, "北京大学", "京大")
    label(project, "城市轨道交通", "城轨")
    report = add(project, FIVE_CSV + "".join(f"第{n}中学,\n" for n in range(10)))
    assert (report.added, report.duplicates, len(report.differences)) == (10, 5, 1)
    assert (answers(project)["北京大学"], answers(project)["城市轨道交通"]) == (("京大",), ("城轨",))


def test_rows_of_one_term_give_it_several_answers_however_far_apart(project):
    add(
        project,
        "全称,简称\n大学生运动会,大运\n"
        + "".join(f"第{n}中学,\n" for n in range(2100))
        + "大学生运动会,大运会\n",
    )
    assert term(project, "大学生运动会").answers == ("大运", "大运会")


def test_an_import_is_one_undo_step(project):
    add(project, FIVE_CSV)
    undo(project)
    assert (answers(project), list_sheets(project)) == ({}, [])
    redo(project)
    assert answers(project) == dict(FIVE)
    undo(project)
    assert add(project, FIVE_CSV).added == 5
    assert answers(project) == dict(FIVE)
    assert check_project(project) == []


def test_a_cancelled_import_leaves_nothing(project):
    def cancel_late(progress):
        if progress.fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        import_table(
            project, pasted_term_list("".join(f"第{n}中学\n" for n in range(3000))), report=cancel_late
        )
    assert (terms(project), undo(project)) == ([], None)


def test_the_corpus_keeps_its_splits_and_its_credit(project, tmp_path):
    files = {
        "train": "北大: 北京/ns 大学/n\n南大: 南京/ns 大学/n\n",
        "dev": "n: 办公/v 室/n\n",
        "test": "京大: 北京/ns 大学/n\n",
    }
    for split, text in files.items():
        (tmp_path / f"{split}_set.txt").write_text(text, "utf-8")
    import_pku_corpus(project, pku_tables(tmp_path))
    found = {each.text: (each.split, each.decided_by) for each in terms(project)}
    assert found == {
        "北京大学": ("test", "PKU corpus"),
        "办公室": ("dev", "PKU corpus"),
        "南京大学": ("train", "PKU corpus"),
    }


def test_finished_and_all(project, tmp_path):
    add(project, "".join(f"第{n}中学\n" for n in range(10)))
    ids = [each.id for each in terms(project)]
    decisions.decide(project, [decisions.Decision(each, ("中",)) for each in ids[:5]])
    decisions.mark_null(project, ids[5:7])
    decisions.defer(project, ids[7:8])
    assert export_terms(project, tmp_path / "a.csv", ONLY_FINISHED).written == 7
    assert export_terms(project, tmp_path / "a.jsonl").written == 10
    lines = (tmp_path / "a.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["answers"] for line in lines] == [["中"]] * 5 + [[None]] * 2 + [[]] * 3


def test_the_users_own_sheet_comes_back_filled_in(project, tmp_path):
    day = datetime.datetime(2026, 3, 1)
    rows = [
        ["术语表"],
        [],
        ["编号", "全称", "简称", "日期"],
        ["001", "北京大学", None, day],
        ["002", None, "孤儿"],
        ["003", "北京大学"],
        ["004", "南京太学", None, 7],
    ]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    import_table(project, read_term_list(tmp_path / "in.xlsx"))
    label(project, "北京大学", "北大")
    decisions.correct_term(project, term(project, "南京太学").id, "南京大学")
    label(project, "南京大学", None)
    export_own_sheet(project, tmp_path / "out.xlsx", list_sheets(project)[0], with_status=True)
    assert [list(row[:4]) for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active.values] == [
        ["术语表", None, None, None],
        [None] * 4,
        ["编号", "全称", "简称", "日期"],
        ["001", "北京大学", "北大", day],
        ["002", None, "孤儿", None],
        ["003", "北京大学", "北大", None],
        ["004", "南京大学", "NULL", 7],
    ]
    export_terms(project, tmp_path / "all.csv")
    assert (tmp_path / "all.csv").read_text("utf-8-sig").splitlines()[2].startswith("南京大学,NULL,004,7,")


def test_an_export_never_replaces_the_project(file_project, tmp_path):
    (tmp_path / "link.csv").symlink_to(file_project.location)
    with pytest.raises(UserError, match="project file itself"):
        export_terms(file_project, tmp_path / "link.csv")


def test_an_export_never_replaces_an_imported_workbook(file_project, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["北京大学"])
    book.save(path := tmp_path / "in.xlsx")
    import_table(file_project, read_term_list(path))
    with pytest.raises(UserError, match="was imported"):
        export_own_sheet(file_project, path, list_sheets(file_project)[0])


def test_round_trips_add_no_columns_in_either_language(file_project, tmp_path):
    add(file_project, FIVE_CSV)
    for language in ("zh_CN", "en"):
        set_language(language)
        export_own_sheet(file_project, tmp_path / "own.csv", list_sheets(file_project)[-1], with_status=True)
        import_table(file_project, read_term_list(tmp_path / "own.csv"))
        label(file_project, "城市轨道交通", "城轨")
    lines = (tmp_path / "own.csv").read_text("utf-8-sig").splitlines()
    assert (lines[0], lines[-1]) == ("全称,简称,标注状态,标注员备注", "城市轨道交通,城轨,Abbreviated,")
