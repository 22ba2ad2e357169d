import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from core.errors import UserError
from core.formats.writing.xlsx import CHANGED_COLOUR, Changed, write_xlsx


def test_every_kind_of_cell_keeps_its_type(tmp_path):
    moments = [datetime.date(2020, 1, 5), datetime.datetime(2020, 1, 5, 8, 30), datetime.time(8, 30)]
    row = [
        "=1+1",
        " <b>&amp; ",
        985,
        0.25,
        True,
        *moments,
        "",
        10**18,
        float("inf"),
        datetime.date(1898, 7, 3),
    ]
    write_xlsx(path := tmp_path / "a.xlsx", [["全称"], row, [Changed("北大")]], 0, "甲 & 乙")
    sheet = openpyxl.load_workbook(path)["甲 & 乙"]
    assert [cell.value for cell in sheet[2]] == [
        *("=1+1", " <b>&amp; ", 985, 0.25, True, datetime.datetime(2020, 1, 5), *moments[1:]),
        *(None, str(10**18), "inf", "1898-07-03"),
    ]
    assert sheet["A2"].data_type == "s"
    assert (sheet["A1"].font.b, sheet["A2"].font.b, sheet.freeze_panes) == (True, False, "A2")
    assert sheet["A3"].fill.fgColor.rgb == "FF" + CHANGED_COLOUR
    assert openpyxl.load_workbook(path, read_only=True).active.calculate_dimension() == "A1:L3"


TEXT = st.lists(st.sampled_from([*"北𠮷<>&\"' \t\n\r\x01_x", "_x0041_", "]]>"]), min_size=1).map("".join)


@given(texts=st.lists(TEXT, min_size=1, max_size=30))
def test_any_text_comes_back(tmp_path, texts):
    write_xlsx(path := tmp_path / "a.xlsx", [texts], -1, None)
    assert CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python() == [
        texts
    ]


@pytest.mark.parametrize("title", ["a/b", "'a'", "长" * 32, ""])
def test_a_name_that_excel_refuses_is_replaced(tmp_path, title):
    write_xlsx(path := tmp_path / "a.xlsx", [], 0, title)
    assert openpyxl.load_workbook(path).sheetnames == ["Sheet1"]


def test_a_cell_past_the_limit_is_refused_with_its_row(tmp_path):
    with pytest.raises(UserError, match="Row 2"):
        write_xlsx(tmp_path / "a.xlsx", [["a"], ["长" * 32_768]], 0, None)
