from benchmarks.postgres import PASSWORD
from core.preferences import home
from db.lifecycle.opening import open_project
from db.store.location import without_password
from tests.support import add, answers, label, merge_in

VOTES = {
    "北京大学": ["北大", "京大"],
    "大学生运动会": ["大运", "大运会"],
    "上海": ["上", None],
    "南京大学": ["南大", "南大"],
}


def test_share_merge_measure_and_adjudicate(user, tmp_path):
    user.start_with("\n".join(VOTES), "none")
    user.press("Ctrl+7")
    page = user.page
    page.sharing.names.setText("a，b")
    page.sharing.overlap.setValue(100)
    with user.dialogs("Return", tmp_path, "Return"):
        user.click(page.sharing.make)
    user.press("Ctrl+1")
    assert user.on_card is None
    user.press("Ctrl+7")
    user.press("Ctrl+1")
    assert user.page.empty.focusProxy().text() == "Merge files…"
    user.press("Ctrl+7")
    packages = [tmp_path / f"work-{name}.jiancheng" for name in "ab"]
    for index, path in enumerate(packages):
        with open_project(path) as package:
            for text, given in VOTES.items():
                label(package, text, given[index])

    def check_preview(dialog):
        assert "Terms in conflict afterwards: 3" in dialog.text.text()
        assert set(answers(user.project).values()) == {()}
        user.press("Return")

    with user.dialogs(packages, check_preview):
        user.click(page.sharing.merge)
    assert page.adjudication.isVisible()
    page.tabs.setCurrentIndex(1)
    user.settle()
    assert [row[:2] + row[3:] for row in page.overall.chart.data()[1:]] == [
        ["Exact answer", 25, 4],
        ["NULL or not", 75, 4],
    ]

    user.press("Ctrl+1")
    assert user.page.empty.focusProxy().text() == "Settle conflicts (3)"
    user.press("Return 2 Ctrl+Z Ctrl+1")
    assert user.on_card is None
    user.press("Return")
    assert page.adjudication.term.text == "北京大学"
    user.press("1 Space Right Space Return T")
    user.type("沪")
    user.press("Return")
    assert list(answers(user.project).values()) == [("北大",), ("大运", "大运会"), ("沪",), ("南大",)]
    assert page.tabs.tabText(2) == "Adjudicate"


def test_labelling_on_a_server_stores_no_password(user, server_project):
    add(server_project, "北京大学\n南京大学")

    def sign_in(dialog):
        dialog.address.setText(without_password(server_project.location))
        dialog.password.setText(PASSWORD)
        user.press("Return")

    user.launch()
    with user.dialogs(sign_in):
        user.window.connect_to_server()
    user.wait(lambda: user.session.started)
    user.press("X 1 3 Return")
    assert answers(server_project)["北京大学"] == ("北大",)
    title = user.window.windowTitle()
    user.quit()
    stored = (home() / "preferences.json").read_text("utf-8")
    assert "127.0.0.1" in stored
    assert PASSWORD not in stored + title


def test_columns_checks_progress_and_a_ruling_with_a_reason(user, tmp_path):
    user.start_with("全称,简称,类别\n高速铁路,高铁,交通\n北京大学,,学校\n南京大学,,学校\n", "none")
    user.press("Ctrl+7")
    page = user.page
    page.sharing.names.setText("a，b")
    page.sharing.overlap.setValue(100)
    page.sharing.checks.setValue(1)
    page.sharing.columns.boxes["类别"].click()
    with user.dialogs("Return", tmp_path, "Return"):
        user.click(page.sharing.make)
    for name, given in (("a", ["北大", "高铁"]), ("b", ["京大", "高速"])):
        with open_project(tmp_path / f"work-{name}.jiancheng") as package:
            for text, answer in zip(("北京大学", "高速铁路"), given, strict=True):
                label(package, text, answer)
            merge_in(user.project, package)
    page.tabs.setCurrentIndex(3)
    user.settle()
    assert [row[2:] for row in page.progress.people.chart.data()[1:]] == [[2, 3, 0, 1, 0]] * 2
    assert page.progress.checks.chart.data()[1:] == [["a", 100, 0, 1], ["b", 0, 1, 1]]
    with user.dialogs("Return"):
        user.click(page.progress.take_back)
    user.settle()
    assert [row[-2:] for row in page.progress.people.chart.data()[1:]] == [[0, 1], [1, 0]]

    page.tabs.setCurrentIndex(2)
    assert page.adjudication.cells.text() == "类别: 学校"
    user.press("R")
    user.type("通用")
    user.press("Return 1")
    page.tabs.setCurrentIndex(1)
    with user.dialogs(tmp_path / "votes.csv"):
        user.click(page.export_votes)
    [ruling] = [line for line in (tmp_path / "votes.csv").read_text("utf-8").splitlines() if "ruling" in line]
    assert ruling.startswith("北京大学,me,ruling,北大,") and ruling.endswith(",通用,")
