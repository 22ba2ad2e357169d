from PySide6.QtCore import Qt

from gui.common.grid_view import GridRow, GridView, Option

ROWS = [GridRow(f"北京大学{at}", "PSPSS", "北大", "80%", [Option("B", "京大", "9%")]) for at in range(40)]


def grid(qtbot, commands):
    view = GridView("Grid", ("Full form", "Answer", "Others"), commands)
    qtbot.addWidget(view)
    view.resize(900, 300)
    view.show()
    view.present(ROWS, 0)
    return view


def test_it_reports_only_the_rows_that_it_painted(qtbot):
    view, seen = grid(qtbot, {}), set()
    view.shown.connect(seen.update)
    view.grab()
    assert seen == set(range(8))
    view.present(ROWS, 30)
    view.grab()
    assert seen == {*range(8), *range(23, 31)}


def test_a_rows_letter_leads_to_the_next_row_that_has_it(qtbot):
    view = grid(qtbot, {})
    view.present(ROWS, 1)
    assert [view.row_for(key) for key in "OPVYZ"] == [5, 6, 2, 3, 4]
    view.present(ROWS[:3], 2)
    assert [view.row_for(key) for key in "OPVYZ"] == [0, 1, 2, None, None]


def test_a_click_takes_an_option_and_toggles_only_in_the_current_row(qtbot):
    done = []
    view = grid(qtbot, {"B": lambda: done.append(("B", view.current))})
    view.row_chosen.connect(lambda index: view.present(ROWS, index))
    view.character_clicked.connect(done.append)
    for place in (view.option_places(2)[0][1], view.character_places(4)[1], view.character_places(4)[3]):
        qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=place.center().toPoint())
    assert done == [("B", 2), 3]
