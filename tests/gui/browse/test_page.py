import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QPushButton

from db.queries.browse import OwnColumn
from db.queries.conditions import Operator
from tests.support import answers, cells, texts

SHEET = """全称\t简称\t类别\t月搜索量
北京大学\t北大\t高校\t900
教育委员会\t\t机构\t12000
北京航空航天大学\t北航、北航大学、北京航大、北京航空大学\t高校\t80
北京大學\t\t\t
"""


@pytest.fixture
def browsing(user):
    user.start_with(SHEET, "none")
    user.press("Ctrl+2")
    user.settle()
    return user


def shown(user, key="term"):
    user.settle()
    table = user.page.terms
    return [table.data(table.index(index, table.position_of(key))) for index in range(table.rowCount())]


def choose(user, title):
    next(action for action in user.page.menu.actions() if action.text().startswith(title)).trigger()


def take_first_step(user):
    user.settle()
    user.click(next(each for each in user.page.empty.findChildren(QPushButton) if each.isVisible()))


def test_filter_and_sort_by_an_own_column(browsing):
    def more_than_85(dialog):
        browsing.pick(dialog.field, "月搜索量")
        browsing.pick(dialog.operator, Operator.ABOVE)
        dialog.value.setFocus()
        browsing.type("85")
        browsing.press("Return")

    page = browsing.page
    browsing.click(page.filters.opener)
    with browsing.dialogs(more_than_85):
        browsing.click(page.filters.more)
    for _direction in range(2):
        page.view.sort_by(page.terms.position_of(OwnColumn("月搜索量")))
    assert (shown(browsing, OwnColumn("月搜索量")), page.filters.title) == (["12000", "900"], "月搜索量 > 85")
    browsing.click(page.filters.chips.itemAt(0).widget())
    assert shown(browsing, OwnColumn("月搜索量")) == ["12000", "900", "80", ""]


def test_a_search_that_finds_nothing_offers_the_next_step(browsing):
    browsing.type("委员会$")
    take_first_step(browsing)
    assert shown(browsing) == ["教育委员会"]
    browsing.page.filters.search.setText("(委")
    assert (shown(browsing), "no regular expression" in browsing.page.empty.text.text()) == ([], True)
    take_first_step(browsing)
    browsing.page.filters.search.setText("机构")
    take_first_step(browsing)
    assert shown(browsing) == ["教育委员会"]


def test_add_a_category_and_edit_a_cell(browsing):
    def name_it(dialog):
        dialog.name.setEditText("地区")
        browsing.type("北京")
        browsing.press("Return")

    browsing.press("Return Shift+Down")
    with browsing.dialogs(name_it):
        choose(browsing, "Set a category")
    assert shown(browsing, OwnColumn("地区")) == ["北京", "北京", "", ""]
    table = browsing.page.terms
    browsing.page.view.setCurrentIndex(table.index(1, table.position_of(OwnColumn("地区"))))
    browsing.press("F2")
    browsing.type("全国")
    browsing.press("Return")
    browsing.wait(lambda: cells(browsing.project, "教育委员会")["地区"] == "全国")
    browsing.press("Ctrl+Z Ctrl+Z")
    browsing.settle()
    assert table.position_of(OwnColumn("地区")) == -1


def test_remove_and_restore(browsing):
    with browsing.dialogs("Return"):
        browsing.press("Return Shift+Down Del")
    assert shown(browsing) == ["北京航空航天大学", "北京大學"]
    browsing.pick(browsing.page.filters.status, "removed")
    assert shown(browsing, "label") == ["北大", ""]
    choose(browsing, "Restore")
    assert (shown(browsing), answers(browsing.project)["北京大学"]) == (["教育委员会"], ("北大",))


def test_one_key_joins_look_alikes(browsing):
    def keep_the_second(dialog):
        assert dialog.table.cell(1, 2).text() == "script"
        browsing.press("Down Return")

    with browsing.dialogs(keep_the_second):
        browsing.click(browsing.page.look_alikes)
    assert texts(browsing.project, text="北大") == ["北京大學"]
    assert "北京大学" not in shown(browsing)


def test_answers_show_whole_and_the_term_stays_in_sight(browsing):
    view, table = browsing.page.view, browsing.page.terms
    assert view.columnWidth(1) > view.fontMetrics().horizontalAdvance(shown(browsing, "label")[2])
    assert view.pinned.isHidden()
    browsing.press("Return End")
    assert view.columnViewportPosition(0) < 0
    assert (view.pinned.isVisible(), view.pinned.columnViewportPosition(0)) == (True, 0)
    view.setCurrentIndex(table.index(0, 1))
    assert view.columnViewportPosition(1) >= view.columnWidth(0)
    browsing.press("End Home F2")
    assert (view.editing, view.pinned.isHidden()) == (True, True)


class ClaimsShortcuts(QObject):
    """As a text box claims Ctrl+E under X11. Off screen, it has no such binding."""

    def eventFilter(self, watched, event):
        if claimed := event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
        return claimed


def test_ctrl_e_exports_from_the_search_box(browsing):
    search = browsing.page.filters.search
    browsing.press("Return")
    search.installEventFilter(ClaimsShortcuts(search))
    search.setFocus()
    with browsing.dialogs("Esc"):
        browsing.press("Ctrl+E")


def test_filters_open_on_request_and_are_counted_while_closed(browsing):
    filters = browsing.page.filters
    assert not filters.length.isVisible()
    assert [each.title for each in browsing.page.terms.columns[:2]] == ["Full form", "Abbreviation"]
    browsing.click(filters.opener)
    assert filters.length.isVisible()
    browsing.pick(filters.length, (4, 4))
    browsing.click(filters.opener)
    assert (filters.length.isVisible(), filters.opener.text()) == (False, "Filters (1)")
    filters.reset()
    assert filters.opener.text() == "Filters"
