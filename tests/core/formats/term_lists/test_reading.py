import io
import json
import zipfile

import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.formats.answers import parse_answers
from core.formats.grids import grid, packages
from core.formats.term_lists.choices import Choices
from core.formats.term_lists.reading import TermFile, pasted_term_list, read_term_list
from tests.support import FIVE, FIVE_CSV

CELLS = [line.split(",") for line in FIVE_CSV.splitlines()]


def read(data, name="terms.csv", **options):
    table = TermFile(data if isinstance(data, bytes) else data.encode(), name).read(Choices(**options))
    return [(row.term, row.answers) if not row.problem else (row.number, row.problem) for row in table.rows()]


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "gb18030", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("separator", [",", "\t", ";", "，", "|"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_separators_and_line_ends(encoding, separator, newline):
    assert read(FIVE_CSV.replace(",", separator).replace("\n", newline).encode(encoding)) == FIVE


@pytest.mark.parametrize(
    "header",
    [
        "",
        "全稱,簡稱\n",
        "Full Form,ABBREVIATION\n",
        "term,abbr\n",
        "术语表\n\n全称,简称\n",
        "sep=,\n全称,简称\n",
    ],
)
def test_headers_and_titles(header):
    assert read(header + FIVE_CSV.partition("\n")[2]) == FIVE


@pytest.mark.parametrize("header", [True, False])
def test_columns_in_another_order(header):
    rows = [[str(number), answer, text] for number, (text, answer) in enumerate(CELLS)][not header :]
    assert read("\n".join(map(",".join, rows))) == FIVE


def test_a_list_typed_with_whatever_separator_came_to_hand():
    assert (
        read(
            "北京大学 北大\n\n中国科学院：中科院\n办公自动化，无\n环境影响评价\u3000环评\n城市轨道交通\n",
            "a.txt",
        )
        == FIVE
    )


def test_stray_spaces_and_invisible_characters_make_no_new_term():
    assert read(FIVE_CSV.replace("北京大学,北大", '\u200b 北京大学\u3000," 北大\xa0"\n,\n')) == FIVE


@pytest.mark.parametrize("header", ["", "Full form\tAbbreviation\n"])
def test_spaces_inside_the_cells_of_a_tabbed_file(header):
    rows = "北京大学 北大街校区\t\n南京大学\t南大\nA股 A\t\n"
    assert read(header + rows, "a.txt") == [
        ("北京大学 北大街校区", ()),
        ("南京大学", ("南大",)),
        ("A股 A", ()),
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"```csv\n{FIVE_CSV}```\n",
        "\n".join(f"| {text} | {answer} |" for text, answer in [CELLS[0], ("---", ":---"), *CELLS[1:]]),
        json.dumps([{"full_form": text, "answers": given} for text, given in FIVE], indent=1),
    ],
)
def test_text_copied_from_a_chat(text):
    assert read(text, "a.txt") == FIVE


def test_abbreviations_alone_are_not_taken_for_terms():
    with pytest.raises(UserError, match="Head them 全称"):
        read("简称\n北大\n中科院\n")


def test_big5_stays_traditional():
    names = ["臺灣大學", "國立圖書館", "經濟部", "環境保護署", "高速鐵路"]
    assert read("\n".join(names).encode("big5"), "a.txt") == [(name, ()) for name in names]


def test_gbk_that_is_also_valid_utf8():
    names = ["职业学校", "师范学院", "农业大学"]
    assert read("\n".join(names).encode("gbk"), "a.txt") == [(name, ()) for name in names]


def test_a_named_encoding_that_does_not_fit_is_refused():
    with pytest.raises(UserError, match="Choose another encoding"):
        read(FIVE_CSV.encode("gbk"), encoding="utf_8")


def test_a_workbook_with_a_cover_sheet_a_title_and_other_columns():
    rows = [
        ["2026年术语表"],
        [],
        ["编号", *CELLS[0], "备注"],
        *([f"00{n}", *each] for n, each in enumerate(CELLS[1:])),
    ]
    assert read(xlsx(封面=[["说明"]], 术语=rows), "a.xlsx") == FIVE


def test_an_old_excel_workbook():
    book = xlwt.Workbook()
    sheet = book.add_sheet("术语")
    for index, cells in enumerate(CELLS):
        for position, cell in enumerate(cells):
            sheet.write(index, position, cell)
    book.save(saved := io.BytesIO())
    assert read(saved.getvalue(), "a.xls") == FIVE


def test_a_whole_number_in_a_workbook_keeps_its_text():
    assert read(xlsx(a=[CELLS[0], ["985工程", 985]]), "a.xlsx") == [("985工程", ("985",))]


def test_json_lines_and_the_pku_format():
    lines = (json.dumps({"full_form": text, "answers": given}) for text, given in FIVE)
    assert read("\n".join(lines), "a.jsonl") == FIVE
    assert read("北大: 北京/ns 大学/n\nn: 办公/v 自动化/vn\n", "a.txt") == [FIVE[0], FIVE[2]]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *((word, (None,)) for word in ("NULL", "null", "n", "N", "无", "無", "ＮＵＬＬ", "（无）")),
        *(
            (f"大运{mark}大运会", ("大运", "大运会"))
            for mark in ("、", "；", "; ", "/", "|", " ", "\n", "，")
        ),
        ("", ()),
        ("NA", ("NA",)),
        ("沪", ("沪",)),
    ],
)
def test_answers_as_people_write_them(cell, expected):
    assert parse_answers(cell, "大学生运动会") == expected


def test_each_bad_row_is_rejected_with_its_number_and_reason():
    *good, empty, long, error, repeated = read(FIVE_CSV + f",北大\n{'长' * 65},\n#N/A,南大\n全称,简称\n")
    assert good == FIVE
    assert [number for number, _reason in (empty, long, error, repeated)] == [7, 8, 9, 10]
    for (_number, reason), cause in zip(
        (empty, long, error, repeated), ("empty", "64", "error", "header"), strict=True
    ):
        assert cause in reason


def test_columns_that_nothing_tells_apart_are_not_guessed():
    table = pasted_term_list("苹果公司\t香蕉研究所\n橘子协会\t葡萄大学\n")
    with pytest.raises(UserError, match="unclear which columns"):
        list(table.rows())
    assert [row.term for row in table.choose(Choices(term_column=1, answer_columns=())).rows()] == [
        "香蕉研究所",
        "葡萄大学",
    ]


def test_limits(monkeypatch, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(grid.MAX_FILE_BYTES + 1)
    with pytest.raises(UserError, match="larger than"):
        read_term_list(tmp_path / "huge.csv")
    with pytest.raises(UserError, match="2,000,000 rows"):
        read("大\n" * 2_000_010)
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD900000"] = "北京大学", "stray"
    book.save(saved := io.BytesIO())
    with pytest.raises(UserError, match="stray cells"):
        read(saved.getvalue(), "a.xlsx")
    monkeypatch.setattr(packages, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(UserError, match="unpacks"):
        read(xlsx(a=CELLS), "a.xlsx")


def test_a_zip_that_is_no_workbook():
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("photo.jpg", "<w/>")
    with pytest.raises(UserError, match="not a readable workbook"):
        read(saved.getvalue(), "a.xlsx")


def rows_or_refusal(data, name):
    try:
        return list(TermFile(data, name).read().rows())
    except UserError:
        return []


PIECES = st.sampled_from(
    [*',\t;"\n\r :/{}[]\\\x00\ufeff', "全称", "简称", "北京大学", "北大", "n", "/n", "null", '"full_form"']
)


@given(st.lists(PIECES, max_size=30).map("".join), st.sampled_from(["a.csv", "a.txt", "a.jsonl", "a.json"]))
def test_any_text_gives_clean_terms_or_a_refusal(text, name):
    for row in rows_or_refusal(text.encode(), name):
        assert row.problem or (row.term == row.term.strip() and row.term and "\n" not in row.term)


@given(st.data())
def test_a_damaged_workbook_is_refused_or_read_right(data):
    damaged = bytearray(xlsx(a=CELLS))
    damaged[data.draw(st.integers(4, 4000))] ^= data.draw(st.integers(1, 255))
    assert [(row.term, row.answers) for row in rows_or_refusal(bytes(damaged), "a.xlsx")] in ([], FIVE)
