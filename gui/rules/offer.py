"""A quiet offer of a rule that the labels plainly follow."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from core.i18n import _
from core.rule_offers import Offer
from db.queries.rule_offers import decline, offered_rules
from db.store.settings import change_rules, read_settings
from gui.common.layouts import Flow, column, panel
from gui.common.widgets import button, label
from gui.common.workers import Worker
from gui.project.context import ProjectContext

# The labels are read at most this often, however fast they come.
_INTERVAL_MS = 3000


class RuleOffer(QWidget):
    """Offers one rule to add or decline. It hides if there is none, and never takes the focus."""

    def __init__(self, context: ProjectContext) -> None:
        super().__init__()
        self.context = context
        self.offer: Offer | None = None
        self.title, self.reason = label(wrap=True), label(role="muted", wrap=True)
        self.add, self.decline = (
            button(_("Add this rule"), self._add),
            button(_("No, thanks"), self._decline, "link"),
        )
        for each in (self.add, self.decline):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        heading = label(_("Make this a rule?"), "heading")
        self.setLayout(
            column(panel(heading, self.title, self.reason, Flow(self.add, self.decline, spacing=4)))
        )
        self.hide()
        # The context stops its workers before it closes the project.
        self._worker = Worker(context)
        self.destroyed.connect(self._worker.abandon)
        self._due = QTimer(self, singleShot=True, interval=_INTERVAL_MS)
        self._due.timeout.connect(lambda: context.housekeeping.when_idle(self.refresh))
        context.changes.changed.connect(self._look_soon)
        self._look_soon()

    def _look_soon(self) -> None:
        if not self._due.isActive():
            self._due.start()

    def refresh(self) -> None:
        project = self.context.project
        self._worker.start(lambda _report: offered_rules(project), self._present, self.context.report_problem)

    def _present(self, offers: list[Offer]) -> None:
        self.offer = next(iter(offers), None)
        if self.offer:
            self.title.setText(self.offer.title)
            self.reason.setText(self.offer.reason)
        self.setVisible(bool(offers))

    def _add(self) -> None:
        if offer := self._take():
            change_rules(self.context.project, offer.added_to(read_settings(self.context.project).rules))
            self.context.noticed.emit(_("Rule added: {rule}").format(rule=offer.title), False)

    def _decline(self) -> None:
        if offer := self._take():
            decline(self.context.project, offer)

    def _take(self) -> Offer | None:
        offer = self.offer
        self._worker.abandon()
        self._present([])
        return offer
