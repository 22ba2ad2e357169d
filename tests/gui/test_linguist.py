import csv
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.formats.pku import read_examples
from core.models.scoring import evaluate
from db.learning.stored_models import active_model
from db.learning.training import retrain
from tests.support import FIVE_CSV, answers, as_tsv, regular_labels, texts

MARKUP = "<img src=x>&研究所"


def shown(user, column=0):
    user.settle()
    table = user.page.terms
    return [table.data(table.index(index, column)) for index in range(table.rowCount())]


def click_cell(panel, index, position):
    place = panel.table.visualItemRect(panel.table.cell(index, position)).center()
    QTest.mouseClick(panel.table.viewport(), Qt.MouseButton.LeftButton, pos=place)


@pytest.fixture
def browsing(user):
    user.start_with(f"{FIVE_CSV}=1+1,\n{MARKUP},\n")
    user.press("Ctrl+2")
    user.settle()
    return user


def test_search_sort_and_detail(browsing):
    browsing.type("xue")
    assert shown(browsing) == ["北京大学", "中国科学院"]
    browsing.page.view.horizontalHeader().setSortIndicator(0, Qt.SortOrder.DescendingOrder)
    assert shown(browsing) == ["中国科学院", "北京大学"]
    browsing.press("Return Down")
    assert (shown(browsing, 1)[1], shown(browsing, 2)[1]) == ("北大", "≈ 北大")
    assert (
        browsing.page.detail.tiles.tags,
        "me labelled it 北大" in browsing.page.detail.history.text(),
    ) == ("PSPS", True)


def test_edit_in_place_and_undo(browsing):
    browsing.press("Return Right F2")
    browsing.type("京大")
    browsing.press("Return")
    browsing.wait(lambda: answers(browsing.project)["北京大学"] == ("京大",))
    assert shown(browsing, 1)[0] == "京大"
    browsing.press("Ctrl+Z")
    assert shown(browsing, 1)[0] == "北大"


def test_acting_on_a_selection(browsing):
    actions = {action.text(): action for action in browsing.page.menu.actions()}
    browsing.press("Return Shift+Down")
    actions["Mark as NULL"].trigger()
    assert shown(browsing, 1)[:3] == ["NULL"] * 3
    actions["Send to Annotate"].trigger()
    assert browsing.on_card == "北京大学"
    browsing.press("A Return")
    assert (browsing.on_card, answers(browsing.project)["北京大学"]) == (None, ("北大",))


def test_users_text_stays_text(browsing):
    browsing.press("Return Ctrl+A Ctrl+C")
    assert [line.split("\t")[0] for line in QApplication.clipboard().text().splitlines()[-2:]] == [
        "'=1+1",
        MARKUP,
    ]
    table = browsing.page.terms
    assert "&lt;img" in table.data(table.index(6, 0), Qt.ItemDataRole.ToolTipRole)


def test_exporting_the_current_filter(browsing, tmp_path):
    browsing.type("北")
    browsing.settle()
    with browsing.dialogs("Return", tmp_path / "out.xlsx"):
        browsing.click(browsing.page.export)
    assert browsing.window.project_view.status.message == "Saved out.xlsx · Terms written: 1"


def test_trying_terms_adds_nothing_until_asked(user, tmp_path):
    user.start_with("上海")
    user.press("Ctrl+3")
    user.type("北京大学\n臺灣大學")
    user.settle()
    assert (user.page.table.rowCount(), user.page.table.columnCount()) == (2, 5)
    assert user.page.table.cell(1, 2).text().splitlines()[0].endswith("臺大")
    assert user.page.table.cell(1, 1).text() == "臺大 · CC-CEDICT"
    user.page.export(tmp_path / "tried.csv")
    assert len((tmp_path / "tried.csv").read_text("utf-8").splitlines()) == 1 + 2 * 3 * 3
    assert texts(user.project) == ["上海"]
    user.click(user.page.add)
    assert answers(user.project) == {"上海": (), "北京大学": (), "臺灣大學": ()}


def test_a_bar_opens_its_rows(browsing):
    browsing.press("Ctrl+4")
    browsing.settle()
    patterns = browsing.page
    patterns.word.setText("大学")
    assert patterns.shortenings.chart.data()[1:] == [["大", 100, 1, 1]]
    click_cell(patterns.tag_patterns, 0, 1)
    assert shown(browsing) == ["北京大学"]
    browsing.press("Ctrl+4")
    browsing.pick(patterns.source, True)
    browsing.settle()
    assert patterns.fixed[-1].chart.data()[1] == ["Entries", 7]
    assert patterns.fixed[-1].chart.note.startswith("Model predictions")


def test_the_dashboard_in_full(user, tmp_path):
    user.start_with(as_tsv(regular_labels()), "none")
    for kind in ("crf", "heuristic"):
        retrain(user.project, kind)
    user.press("Ctrl+5")
    user.settle()
    page = user.page
    crf, heuristic = page.side_by_side.chart.rows
    assert (crf[1].value, crf[-1].value) == (100, 0)
    assert heuristic[1].interval[0] < heuristic[1].value < heuristic[1].interval[1] < 100

    for name in ("a.svg", "a.csv"):
        page.history[0].save(tmp_path / name)
    assert "Scores over retrains" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert "Microsoft YaHei UI, PingFang SC" in (tmp_path / "a.svg").read_text("utf-8")
    assert ["All-Acc", "1.0", "100.0"] in list(
        csv.reader((tmp_path / "a.csv").read_text("utf-8").splitlines())
    )
    page.save_report(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert report.count('src="data:image/svg+xml') == report.count("src=") >= 10
    assert "<script" not in report

    page.models.table.selectRow(0)
    user.click(page.models.activate)
    user.settle()
    assert active_model(user.project).kind == "heuristic"
    errors = page.side_by_side.chart.rows[0][-1].value
    click_cell(page.side_by_side, 0, 7)
    assert len(shown(user)) == errors > 0
    assert all(f"≈ {label}" != guess for label, guess in zip(shown(user, 1), shown(user, 2), strict=True))


def test_the_papers_figures_stand_beside_the_papers_test_set(user, corpora):
    user.start_with("")
    with user.dialogs(lambda dialog: user.click(dialog.from_folder), corpora / "pku"):
        user.choose("Load the PKU corpus…")
    user.context.trainer.cancel()
    user.press("Ctrl+5")
    user.wait(lambda: not user.page.worker.busy)
    rows = {row[0].value: row[1].value for row in user.page.paper.chart.rows}
    assert rows["Paper: BLSTM"] == 56.98
    test_file = read_examples(corpora / "pku" / "test_set.txt")
    assert rows["#1 General starter"] == evaluate(user.session.model, test_file).summary()["all"]


@pytest.mark.parametrize("key", ["Return", "Tab"])
def test_keys_that_an_input_method_is_using_clear_no_label(browsing, key):
    browsing.press("Return Right F2")
    browsing.type("jingda", composing=True)
    browsing.press(key)
    browsing.settle()
    assert answers(browsing.project)["北京大学"] == ("北大",)


def test_patterns_start_from_a_word_of_the_project(user):
    user.start_with("全称,简称\n货运调度,货调\n电力调度,电调\n")
    user.press("Ctrl+4")
    user.settle()
    assert user.page.shortenings.chart.data()[1:] == [["调", 100, 2, 2]]
