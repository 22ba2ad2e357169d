"""Shorthand for tables in the window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

MARKUP = "<img src=x>&研究所"


def shown(user, column=0):
    user.settle()
    table = user.page.terms
    return [table.data(table.index(index, column)) for index in range(table.rowCount())]


def click_cell(panel, index, position):
    place = panel.table.visualItemRect(panel.table.cell(index, position)).center()
    QTest.mouseClick(panel.table.viewport(), Qt.MouseButton.LeftButton, pos=place)
