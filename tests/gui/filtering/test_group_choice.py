from db.queries.conditions import Condition, Operator

SHEET = """全称\t简称\t类别
北京大学\t北大\t高校
南京大学\t南大\t高校
清华大学\t清华\t高校
中国银行\t中行\t机构
环境保护\tNULL\t
城市轨道交通\t城轨\t
"""


def rows(panel):
    return [[figure.text for figure in row] for row in panel.chart.rows]


def test_patterns_count_browses_filter_and_compare_it_with_the_rest(user):
    user.start_with(SHEET, "none")
    user.press("Ctrl+2")
    user.page.filters.set_conditions([Condition("类别", Operator.IS, "高校")])
    user.settle()
    user.press("Ctrl+4")
    user.settle()
    page, choice = user.page, user.page.group_choice
    assert rows(page.fixed[0]) == [
        ["2+2", "83.3%", "5", "20.0%", "PS+PS", "2"],
        ["2+2+2", "16.7%", "1", "0.0%", "PS+PS+SS", "1"],
    ]
    user.pick(choice.first, "browse")
    user.settle()
    assert rows(page.tag_patterns) == [["PSPS", "66.7%", "2", "3"], ["PPSS", "33.3%", "1", "3"]]
    user.pick(choice.second, "rest")
    user.settle()
    assert page.tag_patterns.chart.title.endswith("(类别 = 高校 against All other terms)")
    assert rows(page.tag_patterns)[:2] == [
        ["NNNN", "类别 = 高校", "–", "–", "–"],
        ["NNNN", "All other terms", "50.0%", "1", "2"],
    ]
    page.tag_patterns.table.cellClicked.emit(1, 3)
    user.settle()
    assert user.page.terms.row_at(0).term.text == "环境保护"


def test_the_dashboard_and_its_report_compare_two_chosen_groups(user, tmp_path):
    def search_for(text):
        return lambda _dialog: (user.type(text), user.press("Return"))

    user.start_with(SHEET, "none")
    user.press("Ctrl+5")
    page = user.page
    for choice, text in ((page.group_choice.first, "大学"), (page.group_choice.second, "n+v")):
        with user.dialogs(search_for(text)):
            user.pick(choice, "choose")
    user.settle()
    assert [(dict(each)["Abbreviated"], dict(each)["No abbreviation"]) for each in page.headlines] == [
        ("3", "0"),
        ("0", "1"),
    ]
    page.save_report(tmp_path / "report.html")
    assert "Word structures, by length (“大学” against “n+v”)" in (tmp_path / "report.html").read_text(
        "utf-8"
    )
