from pathlib import Path

import pytest

from cli.app import run

SHEET = """全称,简称,类别,月搜索量
北京大学,北大,高校,900
教育委员会,教委,机构,12000
委员会办公室,委办、委员办,机构,80
"""


@pytest.fixture
def found(jiancheng):
    Path("own.csv").write_text(SHEET, "utf-8")
    jiancheng("import p own.csv --starter none")
    return lambda line: " ".join(row["full_form"] for row in jiancheng(f"search p {line}"))


def test_search_by_expression_column_and_structure(found, jiancheng, capsys):
    expected = {
        "--regex 委员会$": "教育委员会",
        "委员会$": "",
        "委 --where 类别=机构 --where 月搜索量<100": "委员会办公室",
        "--sort 月搜索量 --descending": "教育委员会 北京大学 委员会办公室",
        "--structure 2+2": "北京大学",
        "--several": "委员会办公室",
    }
    assert {line: found(line) for line in expected} == expected
    assert jiancheng("patterns p --where 类别=高校") == [{"pattern": "PSPS", "count": 1, "of": 1}]
    assert "类别, 月搜索量" in jiancheng("search p 委 --where 种类=机构", fails=True)
    assert "no regular expression" in jiancheng("search p --regex [", fails=True)
    assert run(["search", "p", "", "--where", "类别=高校"], None) == 0
    assert capsys.readouterr().out == "北京大学\t北大\n"


def test_remove_and_restore(found, jiancheng):
    assert "南京大学" in jiancheng("remove p 北京大学 南京大学", fails=True)
    assert jiancheng("remove p 北京大学 教育委员会") == [{"removed": 2}]
    [report] = jiancheng("import p own.csv")
    assert [report[key] for key in ("rows", "added", "duplicates", "removed")] == [3, 0, 3, 2]
    assert (found(""), found("--removed")) == ("委员会办公室", "北京大学 教育委员会")
    assert jiancheng("remove p --restore 北京大学") == [{"restored": 1}]
    assert found("北大") == "北京大学"
