"""Checking a random sample of the unchecked answers, and what it has shown."""

from PySide6.QtWidgets import QWidget

from core.i18n import _
from db.labelling.audits import Audit, draw_sample
from gui.common.layouts import column, panel, row
from gui.common.widgets import Command, button, label
from gui.common.workers import wait_for
from gui.project.context import ProjectContext
from gui.project.session import Selection


def sample_title() -> str:
    return _("Random sample")


def check_sample(parent: QWidget, context: ProjectContext) -> None:
    term_ids = wait_for(parent, _("Check a sample"), lambda _report: draw_sample(context.project))
    context.navigation.annotate.emit(Selection(sample_title(), term_ids, overrule=False))


def sample_action(audit: Audit) -> str:
    if audit.to_check:
        return _("Go on with the sample")
    return _("Check another sample") if audit.measured else _("Check a sample")


class AuditPanel(QWidget):
    """Says what the random sample shows of the unchecked answers. It hides if there are none."""

    def __init__(self, check: Command) -> None:
        super().__init__()
        self._title, self.text = label(role="heading", wrap=True), label(wrap=True)
        self.check = button("", check)
        self.check.setAutoDefault(False)
        self.setLayout(column(panel(row((self._title, 1), self.check), self.text)))
        self.hide()

    def present(self, audit: Audit) -> None:
        self._title.setText(_("Unchecked answers: {count:,}").format(count=audit.unchecked))
        self.text.setText(audit.describe())
        self.check.setText(sample_action(audit))
        self.setVisible(bool(audit.unchecked))
