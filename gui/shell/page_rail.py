"""The window's sidebar: the main pages with their icons, and the others under "More"."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QButtonGroup, QFrame

from core.i18n import _
from gui.common.layouts import column
from gui.common.theme import ICONS, colours, font
from gui.common.widgets import ENTER_KEYS
from gui.shell.pages import PageName

_WIDTH, _ICON, _TALL, _LOW = 96, 24, 58, 30


class _Entry(QAbstractButton):
    """A title, under an icon if it has one. The icon takes the text's colour, so it suits any theme."""

    def __init__(self, title: str, icon: str = "") -> None:
        super().__init__()
        self.setText(title)
        self.setIcon(QIcon(str(ICONS / f"{icon}.svg")) if icon else QIcon())
        self.setMaximumHeight(_TALL if icon else _LOW)
        self.setMinimumHeight(self.maximumHeight() - 8)  # So that every page fits a small screen.
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        return QSize(_ICON, self.maximumHeight())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS and not self.isChecked():
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, area = colours(), self.rect()
        ink = QColor(theme.accent if self.isChecked() else theme.muted)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            ground = (
                theme.accent_soft if self.isChecked() else theme.sunken if self.underMouse() else theme.panel
            )
            painter.setPen(QColor(theme.accent if self.hasFocus() else ground))
            painter.setBrush(QColor(ground))
            painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            if not self.icon().isNull():
                picture = self.icon().pixmap(QSize(_ICON, _ICON), self.devicePixelRatioF())
                with QPainter(picture) as tinting:
                    tinting.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
                    tinting.fillRect(picture.rect(), ink)
                painter.drawPixmap(QRect((area.width() - _ICON) // 2, 7, _ICON, _ICON), picture)
                area.adjust(0, _ICON + 6, 0, -3)
            painter.setPen(ink if self.isChecked() else QColor(theme.text))
            painter.setFont(font(13, bold=self.isChecked()))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self.text())


class PageRail(QFrame):
    """Lists the pages, and marks the current one."""

    # A page's name, and whether the user is still moving through the list by key.
    chosen = Signal(object, bool)

    def __init__(self, titles: Mapping[PageName, str], icons: Mapping[PageName, str]) -> None:
        """List the pages. Those with icons come first, in the order of `icons`."""
        super().__init__()
        self.setProperty("role", "rail")
        self.setAccessibleName(_("Pages"))
        self.setFixedWidth(_WIDTH)
        self._group = QButtonGroup(self)
        self.entries = {name: _Entry(titles[name], icons.get(name, "")) for name in {**icons, **titles}}
        for name, entry in self.entries.items():
            entry.setCheckable(True)
            entry.setToolTip(f"Ctrl+{name + 1}")
            entry.clicked.connect(partial(self._choose, name))
            self._group.addButton(entry, name)
        self._others = [entry for name, entry in self.entries.items() if name not in icons]
        self.more = _Entry(_("More"), "more")
        self.more.clicked.connect(self._toggle_others)
        self._is_open = False
        main = (self.entries[name] for name in icons)
        self.setLayout(column(*main, self.more, *self._others, None, spacing=2, margin=6))

    @property
    def current(self) -> PageName:
        return PageName(self._group.checkedId())

    def select(self, name: PageName) -> None:
        self.entries[name].setChecked(True)
        self._show_others()

    def _choose(self, name: PageName, _checked: bool = True) -> None:
        self.chosen.emit(name, self.entries[name].hasFocus())

    def _toggle_others(self) -> None:
        self._is_open = not self._is_open
        self._show_others()

    def _show_others(self) -> None:
        """Show the other pages if the user has opened them, and otherwise only the current one."""
        for entry in self._others:
            entry.setVisible(self._is_open or entry.isChecked())
        self.more.setText(_("Less") if self._is_open else _("More"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.chosen.emit(self.current, False)
        else:
            event.ignore()
