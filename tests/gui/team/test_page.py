from benchmarks.postgres import PASSWORD
from core.preferences import home
from db.lifecycle.opening import open_project
from db.store.location import without_password
from tests.support import add, answers, label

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
    with user.dialogs(tmp_path, "Return"):
        user.click(page.sharing.make)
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
