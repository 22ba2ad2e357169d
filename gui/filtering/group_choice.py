"""Choosing the terms that a page counts, and a second group to compare them with."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from core.i18n import _
from core.logs import message_for
from db.queries.browse import find_terms
from db.queries.groups import Group
from db.store.project import Project
from gui.common.dialogs import Dialog
from gui.common.layouts import row
from gui.common.widgets import DropDown, label
from gui.common.workers import Worker, wait_for
from gui.filtering.filter_bar import FilterBar
from gui.project.context import ProjectContext

_BROWSE, _CHOOSE, _REST = "browse", "choose", "rest"


class GroupDialog(Dialog):
    def __init__(self, parent: QWidget, project: Project) -> None:
        super().__init__(parent, _("Choose terms"))
        self.project = project
        self.filters = FilterBar(project, in_dialog=True)
        self.filters.refresh()
        self.count, self._worker = label(role="muted", wrap=True), Worker(self)
        self._typing = QTimer(self, singleShot=True, interval=100)
        self._typing.timeout.connect(self._count)
        self.filters.changed.connect(self._typing.start)
        self.finished.connect(self._stop)
        self.build(self.filters, None, self.count, ok=_("Count these"), width=860, height=320)
        self.filters.search.setFocus()
        self._count()

    def _count(self) -> None:
        self._worker.start(
            partial(find_terms, self.project, self.filters.wanted),
            lambda found: self.count.setText(_("Terms: {count:,}").format(count=len(found))),
            lambda error: self.count.setText(message_for(error)),
        )

    def _stop(self) -> None:
        self._typing.stop()
        self._worker.stop()

    def apply(self) -> None:
        # A faulty search is refused here, where it can still be mended.
        wait_for(self, _("Searching"), partial(find_terms, self.project, self.filters.wanted))


class GroupChoice(QWidget):
    changed = Signal()

    def __init__(self, context: ProjectContext) -> None:
        super().__init__()
        self.context = context
        self._chosen: list[Group | str | None] = [None, None]
        self.first = DropDown(_("Terms to count"), {}, command=partial(self._choose, 0))
        self.second = DropDown(_("Compare with"), {}, command=partial(self._choose, 1))
        for each in (self.first, self.second):
            each.setMaximumWidth(240)
        self.setLayout(row(self.first, self.second))
        self._offer()

    @property
    def groups(self) -> list[Group]:
        first, second = self._chosen
        first = first if isinstance(first, Group) else Group()
        if second == _REST:
            return [first, Group(first.wanted, _("All other terms"), is_rest=True)]
        return [first, second] if isinstance(second, Group) else [first]

    def limit_to(self, first: Group | None, second: Group | str | None = None) -> None:
        self._chosen = [first, None if second == _REST and first is None else second]
        self._offer()
        self.changed.emit()

    def showEvent(self, event: object) -> None:
        self._offer()  # Browse's filter may have changed.

    def _offer(self) -> None:
        browsed = self.context.browsed
        for side, (choice, chosen) in enumerate(zip((self.first, self.second), self._chosen, strict=True)):
            titles: dict[object, str] = {None: _("No second group") if side else _("All terms")}
            if side and self._chosen[0]:
                titles[_REST] = _("Against all other terms")
            if isinstance(chosen, Group):
                titles[chosen] = (
                    _("Against {group}").format(group=chosen.description) if side else chosen.description
                )
            if browsed and browsed not in self._chosen:
                titles[_BROWSE] = _("As in Browse: {filter}").format(filter=browsed.description)
            titles[_CHOOSE] = _("Compare with a group…") if side else _("Choose terms…")
            choice.offer(titles, chosen)

    def _choose(self, side: int) -> None:
        chosen = (self.first, self.second)[side].value
        if chosen == _BROWSE:
            chosen = self.context.browsed
        elif chosen == _CHOOSE:
            dialog = GroupDialog(self, self.context.project)
            if not dialog.run():
                self._offer()
                return
            title = dialog.filters.title
            chosen = Group(dialog.filters.wanted, title or _("All terms")) if title or side else None
        self._chosen[side] = chosen
        first, second = self._chosen
        self.limit_to(first if isinstance(first, Group) else None, second)
