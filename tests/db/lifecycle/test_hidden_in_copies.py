import io
import sqlite3
import zipfile
import zlib
from contextlib import closing

import openpyxl
import pytest
import xlwt

from core.errors import UserError
from db.labelling.tidying import set_cells
from db.learning.model_files import export_model, import_model
from db.learning.stored_models import load_working_model
from db.learning.training import retrain
from db.lifecycle.checking import check_project
from db.lifecycle.contents import copy_contents
from db.lifecycle.formats import format_3
from db.lifecycle.opening import create_project, open_project
from db.lifecycle.sharing import save_copy
from db.queries.own_columns import column_names
from db.store.schema import sheets
from db.team.columns import choose_team_columns
from db.team.packages import make_packages
from db.transfer.own_sheet import export_own_sheet
from db.transfer.sheets import list_sheets
from tests.support import add, add_file, answers, as_tsv, cells, ids, merge_in, regular_labels

ROWS = [
    ["全称", "简称", "底价", "类别"],
    ["北京大学", "北大", "SECRET1", "学校"],
    ["环境影响评价", "", "SECRET2", "环保"],
    ["南京大学", "", "SECRET3", "SECRET4"],
    ["", "", "", "SECRET5"],
    ["中国科学院", "中科院", "SECRET6", "机构"],
]
COLUMN, HIDDEN_ROWS = 2, (3, 4)


def as_xlsx(column=COLUMN, rows=HIDDEN_ROWS):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in ROWS:
        book.active.append([cell or None for cell in row])
    book.active.column_dimensions["ABCDE"[column]].hidden = True
    for at in rows:
        book.active.row_dimensions[at + 1].hidden = True
    book.save(data)
    return data.getvalue()


def as_xls():
    book, data = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("表")
    for at, row in enumerate(ROWS):
        sheet.row(at).hidden = at in HIDDEN_ROWS
        for column, cell in enumerate(row):
            sheet.write(at, column, cell)
    sheet.col(COLUMN).hidden = True
    book.save(data)
    return data.getvalue()


def as_ods():
    names = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"'
        for each in ("office", "table", "text")
    )
    hide = 'table:visibility="collapse"'
    table = f'<table:table-column table:number-columns-repeated="{COLUMN}"/><table:table-column {hide}/>'
    for at, row in enumerate(ROWS):
        filled = "".join(f"<table:table-cell><text:p>{cell}</text:p></table:table-cell>" for cell in row)
        table += f"<table:table-row {hide * (at in HIDDEN_ROWS)}>{filled}</table:table-row>"
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        content = f'<office:body {names}><table:table table:name="表">{table}</table:table></office:body>'
        archive.writestr("content.xml", content)
    return data.getvalue()


def import_bytes(project, path, data):
    path.write_bytes(data)
    add_file(project, path)


def held(path, *phrases):
    """Those that are in the file's raw bytes, or in a model's data once it is unpacked."""
    with closing(sqlite3.connect(path)) as database:
        unpacked = [zlib.decompress(data) for [data] in database.execute("SELECT data FROM blobs")]
    data = b"".join([path.read_bytes(), *unpacked])
    return [each for each in phrases if each.encode() in data]


@pytest.mark.parametrize("saved_as", [as_xlsx, as_xls, as_ods])
def test_hidden_columns_and_rows_are_in_no_copy_or_package(project, tmp_path, saved_as):
    import_bytes(project, tmp_path / f"list.{saved_as.__name__[3:]}", saved_as())
    set_cells(project, ids(project, "环境影响评价"), "底价", "SECRET7")
    choose_team_columns(project, ["底价", "类别"])
    contents = copy_contents(project)
    assert (contents.columns, contents.hidden_columns, contents.hidden_rows) == (["类别"], ["底价"], 2)

    save_copy(project, tmp_path / "copy")
    save_copy(project, tmp_path / "whole", whole=True)
    [package] = make_packages(project, tmp_path, ["a"])
    phrases = "SECRET", "secret", "底价", "环保", "南京大学"
    assert held(tmp_path / "copy", *phrases) == held(package, *phrases) == ["环保", "南京大学"]
    assert held(tmp_path / "whole", *phrases) == list(phrases)
    with open_project(tmp_path / "copy") as copy:
        assert (answers(copy), column_names(copy), check_project(copy)) == (answers(project), ["类别"], [])
        export_own_sheet(copy, tmp_path / "back.csv", list_sheets(copy)[0])
    assert "北京大学,北大,,学校" in (tmp_path / "back.csv").read_text("utf-8-sig")
    merge_in(project, tmp_path / "copy")
    assert cells(project, "环境影响评价") == {"底价": "SECRET7", "类别": "环保"}


@pytest.mark.parametrize("saved_as", [as_xlsx, as_xls])
def test_a_workbook_that_an_older_release_read_keeps_its_columns_back_until_it_is_imported_again(
    project, tmp_path, saved_as
):
    import_bytes(project, path := tmp_path / f"list.{saved_as.__name__[3:]}", saved_as())
    add(project, "全称\t备注\n云计算\t常用")
    with project.write() as connection:
        connection.execute(sheets.update().values(workbook=None))
        format_3._mark_sheets_that_may_hide_cells(connection)
    contents = copy_contents(project)
    assert (contents.columns, contents.hidden_columns) == (["备注"], []) and path.name in contents.withheld()[
        0
    ]
    save_copy(project, tmp_path / "before")
    choose_team_columns(project, ["类别"])
    [package] = make_packages(project, tmp_path, ["a"])
    add_file(project, path)
    save_copy(project, tmp_path / "after")

    phrases = "SECRET", "环保", "常用"
    assert held(tmp_path / "before", *phrases) == ["常用"] and held(package, "环保")
    assert held(tmp_path / "after", *phrases) == ["环保", "常用"]
    assert copy_contents(project).suspect_files == []


def test_the_latest_import_says_whether_a_column_is_hidden(file_project, tmp_path):
    for number, (column, is_sent) in enumerate([(4, True), (COLUMN, False), (3, True)]):
        import_bytes(file_project, tmp_path / "list.xlsx", as_xlsx(column, ()))
        save_copy(file_project, tmp_path / str(number))
        assert bool(held(tmp_path / str(number), "SECRET1")) == is_sent


@pytest.mark.parametrize("kind", ["ranker", "crf", "heuristic"])
def test_an_imported_model_goes_without_its_labels(file_project, tmp_path, kind):
    labels = dict(list(regular_labels().items())[::4])
    with create_project(tmp_path / "source", "none") as source:
        add(source, as_tsv(labels))
        retrain(source, kind)
        export_model(source, tmp_path / "a.jcmodel")
    add(file_project, "贵阳音乐大学")
    import_model(file_project, tmp_path / "a.jcmodel")
    assert copy_contents(file_project).has_imported_labels
    save_copy(file_project, tmp_path / "copy")
    save_copy(file_project, tmp_path / "whole", whole=True)
    [package] = make_packages(file_project, tmp_path, ["a"])
    assert held(tmp_path / "whole", *labels)
    assert held(tmp_path / "copy", *labels) == held(package, *labels) == []
    with open_project(tmp_path / "copy") as copy:
        info, _model, problem = load_working_model(copy)
        assert (info.recipe.imported_from, problem, check_project(copy)) == ("a.jcmodel", "", [])
        with pytest.raises(UserError, match="not in this project"):
            export_model(copy, tmp_path / "b.jcmodel")
