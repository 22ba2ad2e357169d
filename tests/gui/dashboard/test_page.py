from PySide6.QtWidgets import QApplication

from db.labelling.decisions import Decision, Shown, decide
from db.learning.training import retrain
from db.queries.activity import read_activity
from db.queries.browse import Filter
from db.queries.groups import Group
from gui.charts.panel import ChartPanel
from gui.dashboard.page import DashboardPage
from tests.support import add, as_tsv, label, regular_labels, terms

SCHOOLS = "".join(f"第{number}中学\n" for number in range(30))


def on_cards(project, chosen, answer, suggestion="中", seconds=1.0):
    decide(project, [Decision(each.id, (answer,), Shown(suggestion, "model"), seconds) for each in chosen])


def test_only_a_terms_first_card_tests_the_model(file_project):
    add(file_project, SCHOOLS)
    first, second, third, *others = terms(file_project)
    on_cards(file_project, [first, second, third], "中")
    on_cards(file_project, [second], "学", suggestion="学")
    label(file_project, third.text, "中", "学")
    on_cards(file_project, others, "中", seconds=None)
    assert read_activity(file_project).outcomes == [True, False, True]


def test_accuracy_leads_from_the_tenth_card_and_no_panel_is_empty(user):
    user.start_with(SCHOOLS)
    waiting = terms(user.project)
    on_cards(user.project, waiting[:9], "中")
    page = user.window.project_view.show_page(DashboardPage)
    user.settle()
    assert page.headlines[0][0][1] == "–"
    assert not any(each.isVisible() for each in page.findChildren(ChartPanel))
    on_cards(user.project, waiting[9:12], "学")
    page.refresh()
    user.settle()
    assert page.headlines[0][0][1] == "75.0%"
    assert "9 of your 12 cards (95% interval 46.8%–91.1%)" in page.headlines[0][0][0]
    assert page.curve.chart.series["All cards so far"] == [(10, 90), (11, 900 / 11), (12, 75)]
    assert all(each.chart.has_data for each in page.findChildren(ChartPanel) if each.isVisible())

    page.group_choice.limit_to(Group(Filter(ids=frozenset(each.id for each in waiting[1:12])), "later ones"))
    user.settle()
    assert (page.headlines[0][0][1], dict(page.headlines[0])["Unlabelled"]) == ("72.7%", "0")
    assert page.curve.chart.title == "Learning curve (later ones)"


def test_an_early_report_is_whole(user, tmp_path):
    user.start_with(as_tsv(regular_labels()), "none")
    add(user.project, "全称,简称\n北京师范大学,北师\n", "teammate")
    for kind in ("crf", "heuristic"):
        retrain(user.project, kind)
    page = user.window.project_view.show_page(DashboardPage)
    page.save_report(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    for part in (
        "Models side by side",
        "Confusion of tags",
        "Tag patterns",
        "shared terms 1,",
        "Wilson",
        "McNemar",
        "Where each model goes wrong",
        "Terms that only one model gets right",
        "1712.06289",
    ):
        assert part in report


def test_train_stays_in_sight_and_the_two_accuracies_are_reconciled(user):
    user.start_with(as_tsv(regular_labels()) + SCHOOLS, "none")
    on_cards(user.project, terms(user.project)[-12:], "中")
    page = user.window.project_view.show_page(DashboardPage)
    QApplication.processEvents()
    place = page.train.mapTo(user.window, page.train.rect().center())
    user.settle()
    assert not page.side_by_side.isVisible() and page.headlines[0][0][0].startswith("Right first time")
    user.pick(page.kind, "heuristic")
    user.click(page.train)
    user.wait(page.side_by_side.isVisible)
    assert user.window.childAt(place) is page.train
    assert page.reconciliation.isVisible() and "“Right first time” (100.0%)" in page.reconciliation.text()
