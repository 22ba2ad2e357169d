"""Arranging widgets."""

from collections.abc import Mapping

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QLabel,
    QLayout,
    QLayoutItem,
    QScrollArea,
    QTabWidget,
    QWidget,
)

# None is a gap that stretches; a pair gives an item its share of the spare room.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
Field = tuple[str, QWidget | QLayout]
PAGE_MARGIN = 16


def _box(direction: QBoxLayout.Direction, items: tuple[Item, ...], spacing: int, margin: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        content, stretch = item if isinstance(item, tuple) else (item, 0)
        if content is None:
            box.addStretch(1)
        elif isinstance(content, QWidget):
            box.addWidget(content, stretch)
        else:
            box.addLayout(content, stretch)
    return box


def row(*items: Item, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, spacing, margin)


def column(*items: Item, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, spacing, margin)


def form(*fields: Field) -> QFormLayout:
    layout = QFormLayout()
    layout.setHorizontalSpacing(14)
    layout.setVerticalSpacing(8)
    add_fields(layout, *fields)
    return layout


def add_fields(layout: QFormLayout, *fields: Field) -> None:
    for title, field in fields:
        if isinstance(field, QWidget) and not field.accessibleName():
            field.setAccessibleName(title)
        caption = QLabel(title)
        caption.setMinimumHeight(32)
        layout.addRow(caption, field)


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def panel(*items: Item, spacing: int = 8, margin: int = 14) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "panel")
    frame.setLayout(column(*items, spacing=spacing, margin=margin))
    return frame


def scrolled(layout: QLayout) -> QScrollArea:
    """Return a frameless area that scrolls this layout when there is too little room."""
    area = QScrollArea()
    area.setProperty("role", "clear")
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    content = holder(layout)
    content.setProperty("role", "content")
    area.setWidget(content)
    return area


def tabbed(name: str, pages: Mapping[str, QWidget]) -> QTabWidget:
    tabs = QTabWidget()
    tabs.tabBar().setAccessibleName(name)
    for title, page in pages.items():
        layout = column(page)
        layout.setContentsMargins(0, 12, 0, 0)
        tabs.addTab(holder(layout), title)
    return tabs


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class Flow(QLayout):
    """A layout that places widgets from left to right, and wraps them like words."""

    def __init__(self, *widgets: QWidget, spacing: int = 8) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self.setSpacing(spacing)
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:  # type: ignore[override, unused-ignore]
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _item, place in self._places(width)), default=0)

    def minimumSize(self) -> QSize:
        size = QSize(0, 0)
        for item in self._items:
            size = size.expandedTo(item.sizeHint())
        return size

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, place in self._places(area.width()):
            item.setGeometry(place.translated(area.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        places = []
        height = self.minimumSize().height()
        corner = QPoint(0, 0)
        for item in self._items:
            if not item.isEmpty():
                size = QSize(item.sizeHint().width(), height)
                if corner.x() and corner.x() + size.width() > width:
                    corner = QPoint(0, corner.y() + height + self.spacing())
                places.append((item, QRect(corner, size)))
                corner += QPoint(size.width() + self.spacing(), 0)
        return places
