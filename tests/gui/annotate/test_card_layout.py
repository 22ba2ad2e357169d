import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollBar

from db.queries.endings import shared_ending
from gui.common.keycaps import KeyButton
from tests.support import add, answers

FUND = "华夏中证细分有色金属产业主题交易型开放式指数证券投资基金发起式联接基金"
PLACES = ["台北", "台中", "高雄", "新竹", "桃园", "基隆", "花莲", "宜兰", "嘉义", "屏东", "苗栗"]
COMPANIES = "".join(f"{place}水泥股份有限公司\n" for place in PLACES)


def test_long_terms_stay_on_one_row_and_nothing_moves_between_cards(user):
    user.start_with(f"北京大学\n台湾积体电路制造国际股份有限公司\n{FUND}\n{FUND}{FUND[:10]}\n")
    view, places = user.page.view, set()
    while user.on_card:
        tiles = view.tiles.places(view.tiles.width())
        assert len({tile.top() for tile in tiles}) == 1
        assert all(view.tiles.rect().toRectF().contains(tile) for tile in tiles)
        assert not any(bar.isVisible() for bar in view.findChildren(QScrollBar))
        parts = view.answer, view.answers.shown[0]
        places.add(tuple(each.mapTo(user.window, QPoint()).toTuple() for each in parts))
        user.press("N")
    assert len(places) == 1


def test_the_longest_term_wraps_in_a_small_window_and_loses_no_tile(user):
    user.start_with((FUND * 2)[:64], "none")
    user.window.resize(900, 480)
    user.press("X")
    tiles = user.page.view.tiles
    assert all(tiles.rect().toRectF().contains(tile) for tile in tiles.places(tiles.width()))


def test_the_digits_move_along_a_long_term_and_start_again_on_the_next_card(user):
    user.start_with(f"{FUND}\n北京大学\n", "none")
    user.press("X 1 ] 1 ] 4 [ [ [ 5 9 Return X 1 4 Return")
    assert list(answers(user.project).values()) == [(FUND[0] + FUND[10] + FUND[23] + FUND[34],), ("北学",)]


@pytest.mark.parametrize("view", ["", "R"])
def test_shift_keeps_or_skips_a_whole_word(user, view):
    user.start_with("环境影响评价\n")
    user.press(f"{view} X 1 Shift+@ Shift+# Shift+$ Left Shift+Space Return")
    assert answers(user.project) == {"环境影响评价": ("环境评价",)}


def test_a_click_on_a_words_line_keeps_the_word(user):
    user.start_with("环境影响评价\n")
    user.press("X")
    tiles = user.page.view.tiles
    tile = tiles.places(tiles.width())[3]
    QTest.mouseClick(
        tiles, Qt.MouseButton.LeftButton, pos=QPoint(int(tile.center().x()), int(tile.bottom()) + 7)
    )
    assert tiles.tags == "SSPPSS"


def test_hints_and_details_come_on_request(user):
    user.start_with("城市轨道交通\n")

    def hints():
        return {each.key for each in user.page.view.key_hints.findChildren(KeyButton) if each.isVisible()}

    tiles = user.page.view.tiles
    assert (hints(), tiles.is_detailed, tiles.confidences) == ({"Enter", "N", "T", "L", "?"}, False, [])
    user.press("Shift+? X 1 W")
    assert {"M", "F", "/", "W", "Backspace"} < hints() and len(tiles.confidences) == 6
    user.press("Shift+? W")
    assert (len(hints()), tiles.confidences) == (5, [])


def test_no_answer_is_listed_twice_and_none_reads_zero(user):
    user.start_with("北京大学\n")
    card, shown = user.session.card, user.page.view.answers.shown
    assert card.known[0].abbreviation == card.candidates[0].abbreviation == "北大"
    assert [(each.key, each.probability) for each in shown if each.caption == "北大"] == [
        ("G", card.candidates[0].probability)
    ]
    ranked = user.session.suggester.predict([card.term.form], 5)[0]
    hopeless = {each.abbreviation for each in ranked if f"{each.probability:.0%}" == "0%"}
    assert hopeless and not hopeless & set(card.listed.values())
    user.press("A")
    assert answers(user.project) == {"北京大学": ("北大",)}


def test_the_lists_ending_is_played_down_where_a_term_has_it(user):
    user.start_with(f"{COMPANIES}南投水泥有限公司\n北京大学\n")
    starts = []
    for term_id in (1, 12, 13):
        user.session.visit(term_id)
        user.page.present()
        starts.append(user.on_card[user.page.view.tiles.ending_start :])
    assert starts == ["水泥股份有限公司", "有限公司", ""]
    user.press("R")
    endings = {row.text: row.text[row.ending_start :] for row in user.page.grid_face.view.rows}
    assert (endings["北京大学"], endings["南投水泥有限公司"]) == ("", "有限公司")


def test_a_short_or_mixed_list_has_no_shared_ending(file_project):
    add(file_project, "".join(COMPANIES.splitlines(True)[:9]))
    assert shared_ending(file_project) == ""
    add(file_project, COMPANIES)
    assert shared_ending(file_project) == "水泥股份有限公司"
    add(file_project, "".join(f"{place}大学\n" for place in PLACES))
    assert shared_ending(file_project) == ""


def test_many_columns_leave_the_similar_terms_in_sight(user):
    names = [f"栏{number}" for number in range(12)]
    cells = ",".join("甲" for _name in names)
    user.start_with(f"全称,简称,{','.join(names)}\n北京交通大学,北交大,{cells}\n北京交通局,,{cells}\n")
    sidebar = user.page.sidebar
    assert sidebar.similar.pairs == [("北京交通大学", "北交大")]
    assert sidebar.sheet.text.text().count("\n") == 2
    user.click(sidebar.sheet.more)
    assert sidebar.sheet.text.text().count("\n") == 11
    assert sidebar.similar.visibleRegion().boundingRect() == sidebar.similar.rect()
