"""Every export marks unchecked answers, and an import reads the mark."""

import json

import openpyxl
import pytest

from core.formats.term_lists.reading import read_term_list
from core.i18n import set_language
from db.labelling.unchecked import confirm
from db.lifecycle.opening import create_project
from db.queries.own_columns import column_names
from db.transfer.exporting import ONLY_FINISHED, export_terms
from db.transfer.importing import import_table
from db.transfer.own_sheet import export_own_sheet
from db.transfer.sheets import list_sheets
from tests.support import add, add_file, fill_with, ids, label, terms

SHEET = "全称,简称\n北京大学,北大\n贵阳音乐大学,\n贵阳音像大学,\n办公自动化,\n"
GUESSES = {"贵阳音乐大学": "贵音大", "贵阳音像大学": "贵音大", "办公自动化": None}
EXPECTED = {"北京大学": (("北大",), ())} | {text: ((), (answer,)) for text, answer in GUESSES.items()}


@pytest.fixture
def filled(file_project, tmp_path):
    add_file(file_project, tmp_path / "list.csv", SHEET)
    fill_with(file_project, GUESSES)
    return file_project


@pytest.fixture
def fresh(tmp_path):
    with create_project(tmp_path / "fresh.jiancheng", "none") as project:
        yield project


def state(project):
    return {each.text: (each.answers, each.unchecked) for each in terms(project)}


@pytest.mark.parametrize("ending", ["xlsx", "csv", "tsv", "jsonl", "tbx", "synonyms"])
def test_they_come_back_unchecked(filled, fresh, tmp_path, ending):
    expected = {text: each for text, each in EXPECTED.items() if ending != "synonyms" or None not in each[1]}
    set_language("zh_CN")
    path = tmp_path / f"out.{ending}"
    assert export_terms(filled, path).unchecked == len(expected) - 1
    set_language("en")
    assert add_file(fresh, path).unchecked == len(expected) - 1
    assert state(fresh) == expected
    # Who decided comes back as a column, and nothing else does.
    assert len(column_names(fresh)) == (ending not in ("tbx", "synonyms"))
    label(filled, "贵阳音乐大学", "贵音")
    report = add_file(filled, path)
    assert (report.differences, report.unchecked) == ([], 0)
    assert state(filled) == EXPECTED | {"贵阳音乐大学": (("贵音",), ())}


def test_json_lines_keep_the_probability(filled, fresh, tmp_path):
    export_terms(filled, path := tmp_path / "out.jsonl")
    row = json.loads(path.read_text("utf-8").splitlines()[1])
    assert (row["answers"], row["status"]) == (["贵音大"], "unchecked")
    add_file(fresh, path)
    assert [each.probability for each in terms(fresh)] == [None, 0.5, 0.5, 0.5]


@pytest.mark.parametrize("ending", ["txt", "conll"])
def test_corpora_leave_them_out(filled, tmp_path, ending):
    report = export_terms(filled, tmp_path / f"out.{ending}")
    assert (report.written, report.left_out) == (1, {"unchecked answers": 3})


def test_finished_terms_leave_them_out_and_say_so(filled, tmp_path):
    report = export_terms(filled, tmp_path / "out.csv", ONLY_FINISHED)
    assert (report.written, report.summary()[-11:]) == (1, "left out: 3")


@pytest.mark.parametrize(
    "sheet",
    [
        SHEET,
        SHEET.split("\n", 1)[1],
        "全称\n贵阳音乐大学\n贵阳音像大学\n办公自动化\n",
        "全称,简称,全称,简称\n北京大学,北大,贵阳音乐大学,\n贵阳音像大学,,办公自动化,\n",
    ],
)
@pytest.mark.parametrize("with_status", [False, True])
def test_the_users_own_sheet_marks_them(file_project, fresh, tmp_path, sheet, with_status):
    book = openpyxl.Workbook()
    for line in sheet.splitlines():
        book.active.append(line.split(","))
    book.save(tmp_path / "list.xlsx")
    add_file(file_project, tmp_path / "list.xlsx")
    fill_with(file_project, GUESSES)
    export_own_sheet(
        file_project, tmp_path / "out.xlsx", list_sheets(file_project)[0], with_status=with_status
    )
    add_file(fresh, tmp_path / "out.xlsx")
    assert state(fresh) == state(file_project)

    label(fresh, "贵阳音乐大学", "贵音大")
    label(fresh, "办公自动化", None)
    label(fresh, "贵阳音像大学", "贵像")
    export_own_sheet(fresh, tmp_path / "again.xlsx", list_sheets(fresh)[0])
    assert all(row.answers for row in read_term_list(tmp_path / "again.xlsx").rows())


@pytest.mark.parametrize("is_own_sheet", [False, True])
def test_an_answer_corrected_in_the_sheet_is_a_label(filled, tmp_path, is_own_sheet):
    path = tmp_path / "out.csv"
    export_own_sheet(filled, path, list_sheets(filled)[0]) if is_own_sheet else export_terms(filled, path)
    add_file(filled, path, path.read_text("utf-8-sig").replace("贵阳音像大学,贵音大", "贵阳音像大学,贵像"))
    assert state(filled) == EXPECTED | {"贵阳音像大学": (("贵像",), ())}


def test_the_mark_counts_in_any_order_of_keys(fresh, tmp_path):
    add_file(
        fresh, tmp_path / "in.jsonl", '{"answers": ["北大"], "full_form": "北京大学", "status": "unchecked"}'
    )
    assert state(fresh) == {"北京大学": ((), ("北大",))}


def test_the_mark_counts_when_the_other_columns_are_deleted(fresh):
    add(
        fresh,
        "全称\t简称\tLabel status\n北京大学\t北大\tAbbreviated\n贵阳音乐大学\t贵音大\tUnchecked (贵音大)\n",
    )
    assert list(state(fresh).values()) == [(("北大",), ()), ((), ("贵音大",))]


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_labels_accepted_in_bulk_come_back_as_such(filled, fresh, tmp_path, ending):
    confirm(filled, ids(filled, *GUESSES))
    export_terms(filled, tmp_path / f"out.{ending}")
    add_file(fresh, tmp_path / f"out.{ending}")
    assert [each.in_bulk for each in terms(fresh)] == [False, True, True, True]


@pytest.mark.parametrize("first", [["北京大学"], ["北京大学", "北大"]])
def test_a_workbook_with_no_header_keeps_its_formatting(file_project, fresh, tmp_path, first):
    book = openpyxl.Workbook()
    for row in (first, ["环境影响评价"], ["高速铁路"], ["哈尔滨工业大学"]):
        book.active.append(row)
    book.active["A1"].font = openpyxl.styles.Font(italic=True)
    book.save(source := tmp_path / "bare.xlsx")
    import_table(file_project, read_term_list(source))
    fill_with(file_project, {"环境影响评价": "环评", "高速铁路": "高铁"})
    export_own_sheet(file_project, out := tmp_path / "out.xlsx", list_sheets(file_project)[-1])
    sheet = openpyxl.load_workbook(out).active
    assert sheet["A1"].font.italic
    assert [cell.value for cell in sheet[2]] == ["环境影响评价", "环评", "Unchecked (环评)"]

    import_table(fresh, read_term_list(out))
    assert (state(fresh), column_names(fresh)) == (state(file_project), [])
    confirm(fresh, ids(fresh, "环境影响评价"))
    export_own_sheet(fresh, again := tmp_path / "again.xlsx", list_sheets(fresh)[-1])
    assert [row[2:] for row in openpyxl.load_workbook(again).active.values] == [
        *((None,), (None,), ("Unchecked (高铁)",), (None,))
    ]
