"""The first screen."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from core.i18n import _
from core.terms import Word
from db.store.location import title_of
from gui.common.layouts import column, holder, panel, row, scrolled
from gui.common.tiles import Tiles
from gui.common.widgets import Command, button, label, tooltip


class WelcomePage(QWidget):
    def __init__(
        self, commands: Mapping[str, Command], recent: Sequence[str], open_recent: Callable[[str], object]
    ) -> None:
        """Build the page from the commands new, sample, open, proofread, lookup, connect and guide."""
        super().__init__()
        emblem = Tiles(largest=60, numbered=False)
        emblem.present([Word("北京"), Word("大学")], "PSPS")
        self.buttons = {
            "new": button(_("New project…"), commands["new"], "primary"),
            "sample": button(_("Try the sample project"), commands["sample"]),
            "open": button(_("Open a project…"), commands["open"]),
            "proofread": button(_("Proofread a manuscript…"), commands["proofread"], "link"),
            "lookup": button(_("Look up short forms…"), commands["lookup"], "link"),
            "connect": button(_("Connect to a server…"), commands["connect"], "link"),
            "guide": button(_("Read the guide"), commands["guide"], "link"),
        }
        for each in self.buttons.values():
            each.setAutoDefault(True)
        first, sample, existing, *links = self.buttons.values()
        for each in (first, sample, existing):
            each.setMinimumHeight(40)
        self.recent = QListWidget()
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.setAccessibleName(_("Recent projects"))
        self.recent.setProperty("role", "pages")
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for location in recent:
            item = QListWidgetItem(f"{title_of(location)}\u2003·\u2003{location}", self.recent)
            item.setToolTip(tooltip(location))
        self.recent.setFixedHeight(40 * min(len(recent), 4))
        self.recent.setCurrentRow(0)
        for signal in (self.recent.itemClicked, self.recent.itemActivated):
            signal.connect(lambda item: self.isVisible() and open_recent(recent[self.recent.row(item)]))
        body = column(
            emblem,
            label(_("Jiancheng 简称"), "display", centred=True),
            label(
                _("Label Chinese abbreviations quickly, with a model that learns from you."),
                "muted",
                True,
                True,
            ),
            row(first, sample, existing, spacing=10, margin=10),
            *[panel(label(_("Recent projects"), "heading"), self.recent) for _once in recent[:1]],
            row(None, *links, None),
            spacing=10,
        )
        centre = holder(body)
        centre.setMaximumWidth(640)
        self.setLayout(column(scrolled(column(None, row(None, (centre, 100), None), None, margin=16))))
        self.setFocusProxy(self.recent if recent else first)
