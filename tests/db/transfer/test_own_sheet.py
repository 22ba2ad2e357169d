import zipfile

import openpyxl
import pytest
import xlsxwriter

from core.formats.term_lists.choices import Choices
from core.formats.term_lists.reading import TermFile
from db.labelling.decisions import clear_labels
from db.transfer.importing import import_table
from db.transfer.own_sheet import export_own_sheet
from db.transfer.sheets import list_sheets
from tests.support import add_file, label, term


def export(project, path, **options):
    return export_own_sheet(project, path, list_sheets(project)[-1], **options)


def marked(sheet):
    return {cell.coordinate for row in sheet for cell in row if cell.fill.fgColor.rgb == "FFFFF2B3"}


def test_a_workbook_comes_back_with_only_its_answer_cells_changed(project, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet, red, share = (
            book.add_worksheet("清单"),
            book.add_format({"color": "red"}),
            book.add_format({"num_format": "0%"}),
        )
        sheet.merge_range("A1:C1", "公司简称对照表", red)
        rows = [
            ["全称", "简称"],
            ["青禾乳业公司", "青禾（常用）"],
            ["远帆物流集团", "待定"],
            ["星桥电子", "无"],
            ["白沙港", ""],
            ["海州银行", "？"],
        ]
        for index, row in enumerate(rows, 1):
            sheet.write_row(index, 0, row, red)
            sheet.write(index, 2, 0.2 if index > 1 else "占比", share)
        sheet.write_row("A8", ["合计"])
        sheet.write_formula("C8", "=SUM(C3:C7)", share, 1)
        sheet.set_column("A:A", 30)
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=清单!$C$3:$C$7"})
        book.add_worksheet("图").insert_chart("A1", chart)
    add_file(project, tmp_path / "in.xlsx")
    label(project, "远帆物流集团", "远帆")
    label(project, "白沙港", None)
    assert export(project, tmp_path / "out.xlsx").changed == 2
    old, new = (openpyxl.load_workbook(tmp_path / name)["清单"] for name in ("in.xlsx", "out.xlsx"))
    changed = {
        cell.coordinate: cell.value for row in new for cell in row if cell.value != old[cell.coordinate].value
    }
    assert (changed, marked(new)) == ({"B4": "远帆", "B6": "无"}, {"B4", "B6"})
    assert (new["B4"].font.color.rgb, new["C3"].number_format) == ("FFFF0000", "0%")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx", data_only=True)["清单"]["C8"].value == 1
    with zipfile.ZipFile(tmp_path / "in.xlsx") as before, zipfile.ZipFile(tmp_path / "out.xlsx") as after:
        for part in ("xl/charts/chart1.xml", "xl/worksheets/sheet2.xml"):
            assert after.read(part) == before.read(part)


def test_a_merged_answer_is_parted_only_when_its_terms_come_to_differ(file_project, tmp_path):
    book = openpyxl.Workbook()
    for row in (["全称", "简称"], ["人工流产", "人流"], ["人员流动"], ["北京大学", "北大"], ["北方大学"]):
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.active.merge_cells("B4:B5")
    book.save(tmp_path / "in.xlsx")
    add_file(file_project, tmp_path / "in.xlsx")
    label(file_project, "北京大学", "京大")
    export(file_project, tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert ([cell.value for cell in sheet["B"]], str(sheet.merged_cells)) == (
        ["简称", "人流", None, "京大", "北大"],
        "B2:B3",
    )


def test_cells_that_shared_a_replaced_formula_keep_it(file_project, tmp_path):
    book = openpyxl.Workbook()
    for row in (["全称", "简称"], ["北京大学", "=A2&1"], ["南京大学", "=A3&1"]):
        book.active.append(row)
    book.save(tmp_path / "plain.xlsx")
    with (
        zipfile.ZipFile(tmp_path / "plain.xlsx") as plain,
        zipfile.ZipFile(tmp_path / "in.xlsx", "w") as shared,
    ):
        for name in plain.namelist():
            part = plain.read(name).replace(b"<f>A2", b'<f t="shared" ref="B2:B3" si="0">A2')
            shared.writestr(name, part.replace(b"<f>A3&amp;1</f>", b'<f t="shared" si="0"/>'))
    assert len(add_file(file_project, tmp_path / "in.xlsx").unclear) == 2
    label(file_project, "北京大学", "北大")
    export(file_project, tmp_path / "out.xlsx")
    assert [cell.value for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active["B"]] == [
        "简称",
        "北大",
        "=A3&1",
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("全称,简称\n北京大学,京大\n南京大学,南大\n", "全称,简称\n北京大学,北大\n南京大学,\n"),
        ("全称\n北京大学\n南京大学\n", "全称,Abbreviation\n北京大学,北大\n南京大学,\n"),
        ("全称,简称,全称,简称\n南京大学,,北京大学,待定\n", "全称,简称,全称,简称\n南京大学,,北京大学,北大\n"),
        (
            "全称,简称1,简称2\n北京大学,京大,北大\n南京大学,待定,\n",
            "全称,简称1,简称2\n北京大学,,北大\n南京大学,待定,\n",
        ),
    ],
)
def test_delimited_text_comes_back_in_its_own_shape(file_project, tmp_path, before, after):
    add_file(file_project, tmp_path / "in.csv", before)
    label(file_project, "北京大学", "北大")
    clear_labels(file_project, [term(file_project, "南京大学").id])
    export(file_project, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == after


def test_a_term_on_two_rows_keeps_an_answer_on_each(file_project, tmp_path):
    text = "全称,简称\n大学生运动会,大运\n大学生运动会,大运会\n"
    add_file(file_project, tmp_path / "in.csv", text)
    assert export(file_project, tmp_path / "out.csv").changed == 0
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == text


def test_a_row_with_its_cells_the_other_way_round_keeps_its_term(file_project, tmp_path):
    text = "全称,简称\n京学,北京大学\n南京大学,南大\n高速铁路,高铁\n"
    add_file(file_project, tmp_path / "in.csv", text)
    label(file_project, "北京大学", "北大")
    export(file_project, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == text.replace("京学", "北大")


def test_every_imported_sheet_of_a_workbook_gets_its_answers(project, tmp_path):
    tabs = {"高校": "北京大学", "院所": "中国科学院", "未导入": "北京大学"}
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        for name, text in tabs.items():
            sheet = book.add_worksheet(name)
            sheet.write_row("A1", ["全称", "简称"])
            sheet.write("A2", text)
    file = TermFile((tmp_path / "in.xlsx").read_bytes(), "in.xlsx")
    for name in ("高校", "院所"):
        import_table(project, file.read(Choices(sheet=name)))
    label(project, "北京大学", "北大")
    label(project, "中国科学院", "中科院")

    report = export(project, tmp_path / "out.xlsx")
    written = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert [sheet["B2"].value for sheet in written] == ["北大", "中科院", None]
    assert [marked(sheet) for sheet in written] == [{"B2"}, {"B2"}, set()]
    assert (report.written, report.changed) == (2, 2)
    assert export(project, tmp_path / "out.csv").written == 1


def test_terms_that_stood_side_by_side_come_back_in_a_row_each(project, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["名称", "北京大学", "注：待补", "注：待查"])
        sheet.write_row("A2", ["高速铁路", "", "中国科学院"])
    table = TermFile((tmp_path / "in.xlsx").read_bytes(), "in.xlsx").read(Choices(every_cell=True))
    report = import_table(project, table)
    assert (report.added, len(report.skipped)) == (4, 2)
    label(project, "中国科学院", "中科院")
    export(project, tmp_path / "out.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert [row[0] for row in rows] == ["名称", "北京大学", "注：待补", "注：待查", "高速铁路", "中国科学院"]
    assert [row[1] for row in rows] == [None] * 5 + ["中科院"]
