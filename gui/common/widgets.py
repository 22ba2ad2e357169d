"""Small controls. All of them show users' text as text, never as markup."""

import html
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QSpinBox,
    QStyledItemDelegate,
    QTableView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from core.logs import message_for
from core.progress import Progress
from gui.common.layouts import clear, column, holder, row

Command = Callable[[], object]
ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
ROW_HEIGHT = 30


def label(text: str = "", role: str = "", wrap: bool = False, centred: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    if wrap:
        # A long unbroken path or term must not widen the window.
        made.setMinimumWidth(1)
    if centred:
        made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def show_text(target: QLabel, text: str) -> None:
    """Set a label's text, and hide the label if that is empty."""
    target.setText(text)
    target.setHidden(not text)


def tooltip(text: str) -> str:
    return f"<qt style='white-space:pre-wrap'>{html.escape(text)}</qt>" if text else ""


def no_mnemonic(text: str) -> str:
    return text.replace("&", "&&")


def button(text: str, command: Command | None = None, role: str = "") -> QPushButton:
    made = QPushButton(no_mnemonic(text))
    made.setProperty("role", role)
    if command:
        made.clicked.connect(lambda: command())
    return made


def number_box(name: str, low: int, high: int, value: int, suffix: str = "") -> QSpinBox:
    box = QSpinBox(minimum=low, maximum=high, suffix=suffix)
    box.setValue(value)
    box.setAccessibleName(name)
    box.setKeyboardTracking(False)
    return box


def prepare_table(view: QTableView, name: str) -> None:
    view.setAccessibleName(name)
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.verticalHeader().hide()
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    view.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
    view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    view.horizontalHeader().setHighlightSections(False)
    view.horizontalHeader().setStretchLastSection(True)


class TextTable(QTableWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        prepare_table(self, name)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)

    def fill(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.clear()
        self.setColumnCount(len(header))
        self.setHorizontalHeaderLabels(list(header))
        self.setRowCount(len(rows))
        for index, cells in enumerate(rows):
            for position, text in enumerate(cells):
                item = QTableWidgetItem(text)
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                item.setToolTip(tooltip(text) if len(text) > 12 else "")
                self.setItem(index, position, item)
        self.resizeColumnsToContents()
        for position in range(len(header) - self.horizontalHeader().stretchLastSection()):
            self.setColumnWidth(position, min(self.columnWidth(position) + 14, 340))

    def cell(self, index: int, position: int) -> QTableWidgetItem:
        item = self.item(index, position)
        assert item is not None
        return item


class DropDown(QComboBox):
    """A drop-down over values. `command` runs when the user picks one."""

    def __init__(
        self, name: str, titles: Mapping[Any, str], value: Any = None, command: Command | None = None
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaxVisibleItems(16)
        self.offer(titles, value)
        if command:
            self.activated.connect(lambda _index: command())

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Ignore the wheel, so that scrolling the page changes no choice under the pointer."""
        event.ignore()

    def offer(self, titles: Mapping[Any, str], value: Any = None) -> None:
        self._values = list(titles)
        self.clear()
        self.addItems(list(titles.values()))
        self.select(value)

    def select(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self._values else None


class TextBox(QLineEdit):
    """A line edit that leaves Enter and Escape to an input method while that is composing."""

    def __init__(self, name: str, text: str = "", hint: str = "") -> None:
        super().__init__(text)
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.is_composing = False

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self.is_composing = bool(event.preeditString())
        super().inputMethodEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (self.is_composing and event.key() in (*ENTER_KEYS, Qt.Key.Key_Escape)):
            super().keyPressEvent(event)


class Meter(QProgressBar):
    def __init__(self, name: str) -> None:
        super().__init__(textVisible=False)
        self.setAccessibleName(name)

    def show_fraction(self, fraction: float | None) -> None:
        self.setMaximum(0 if fraction is None else 1000)
        self.setValue(round(1000 * (fraction or 0)))

    def show_progress(self, progress: Progress) -> None:
        self.show_fraction(progress.fraction)


class ErrorLine(QLabel):
    """A problem shown in place. With none, it takes no room."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", "error")
        self.setMinimumWidth(1)
        self.hide()

    def attempt(self, *commands: Command) -> None:
        """Run the commands in turn. The first failure is shown, and the rest are left out."""
        self.hide()
        try:
            for command in commands:
                command()
        except Exception as error:
            show_text(self, message_for(error))


class EmptyState(QWidget):
    """What a screen with nothing to show says, and the next step."""

    def __init__(self) -> None:
        super().__init__()
        self.title = label(role="title", wrap=True, centred=True)
        self.text = label(role="muted", wrap=True, centred=True)
        self._buttons = row()
        self.setLayout(
            column(
                None,
                self.title,
                self.text,
                row(None, holder(self._buttons), None),
                None,
                spacing=12,
                margin=24,
            )
        )

    def say(self, title: str, text: str = "", steps: Mapping[str, Command] | None = None) -> None:
        self.title.setText(title)
        self.text.setText(text)
        clear(self._buttons)
        self.setFocusProxy(None)  # type: ignore[arg-type]
        for index, (caption, command) in enumerate((steps or {}).items()):
            step = button(caption, command, "" if index else "primary")
            step.setAutoDefault(True)  # So that Enter presses it.
            self._buttons.addWidget(step)
            if not index:
                self.setFocusProxy(step)
