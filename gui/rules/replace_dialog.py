"""Find and replace over answers, with a preview that follows the typing."""

from collections.abc import Mapping

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from core.errors import Cancelled
from core.formats.answers import show_answers
from core.i18n import _
from core.logs import message_for
from core.progress import Reporter
from core.rules import Breach
from core.terms import trim
from db.labelling.replacing import Replacement, Where, apply_replacements, plan_replacements
from db.queries.breaches import breaches_of
from db.queries.browse import find_terms
from gui.common.dialogs import Dialog
from gui.common.layouts import form, row
from gui.common.widgets import DropDown, EmptyState, TextBox, TextTable, label
from gui.common.workers import Worker, wait_for
from gui.project.context import ProjectContext

_MOST_SHOWN = 1000
_Preview = tuple[list[Replacement], Mapping[str, list[Breach]]]


def replace_in_answers(parent: QWidget, context: ProjectContext) -> None:
    ReplaceDialog(parent, context).run()


class ReplaceDialog(Dialog):
    def __init__(self, parent: QWidget, context: ProjectContext) -> None:
        super().__init__(parent, _("Replace in answers"))
        self.context, self.planned = context, list[Replacement]()
        self._worker = Worker(self)
        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self._preview)
        self.old, self.new = (
            TextBox(_("Find")),
            TextBox(_("Replace with"), hint=_("Leave empty to delete it")),
        )
        places = {
            Where.ANYWHERE: _("Anywhere in an answer"),
            Where.START: _("At its start"),
            Where.END: _("At its end"),
            Where.WHOLE: _("The whole answer"),
        }
        self.where = DropDown(_("Where"), places, command=self._outdate)
        self.only_shown = QCheckBox(_("Only the terms shown in Browse"))
        for changed in (self.old.textChanged, self.new.textChanged, self.only_shown.toggled):
            changed.connect(self._outdate)
        self.table, self._nothing = TextTable(_("Preview")), EmptyState()
        self._faces = QStackedWidget()
        self._faces.addWidget(self._nothing)
        self._faces.addWidget(self.table)
        self.count = label(role="muted", wrap=True)
        fields = form(
            (_("Find"), self.old),
            (_("Replace with"), self.new),
            (_("Where"), row(self.where, self.only_shown, None, spacing=20)),
        )
        self.build(fields, (self._faces, 1), self.count, ok=_("Replace all"), width=800, height=600)
        self.only_shown.setHidden(context.browsed is None)
        self._preview()
        self.old.setFocus()

    @property
    def busy(self) -> bool:
        return self._typing.isActive() or self._worker.busy

    def _outdate(self) -> None:
        """Start a new preview, and allow no replacing until it shows."""
        self.ok.setEnabled(False)
        self._worker.abandon()
        self._typing.start()

    def _preview(self) -> None:
        project, old, new, where = self.context.project, self.old.text(), self.new.text(), self.where.value
        browsed = self.context.browsed if self.only_shown.isChecked() else None

        def plan(_report: Reporter) -> _Preview:
            among = find_terms(project, browsed.wanted) if browsed else None
            planned = plan_replacements(project, old, new, where, among)
            return planned, breaches_of(
                project, {each.term.text: each.after for each in planned if not each.problem}
            )

        if trim(old):
            self._worker.start(plan, self._present, self._refuse)
        else:
            self._present(([], {}))
            self._nothing.say(_("Give the text to find."), _("The changes show here before they are made."))

    def _refuse(self, error: BaseException) -> None:
        if not isinstance(error, Cancelled):
            self._present(([], {}))
            self._nothing.say(_("That did not work"), message_for(error))

    def _present(self, preview: _Preview) -> None:
        self.planned, breaches = preview
        remarks = {text: " ".join(each.text for each in found) for text, found in breaches.items()}
        remarks |= {each.term.text: each.problem for each in self.planned if each.problem}
        remarked_first = sorted(self.planned, key=lambda each: each.term.text not in remarks)
        self.table.fill(
            [_("Full form"), _("Now"), _("Afterwards"), _("What is wrong") if remarks else ""],
            [
                [
                    each.term.text,
                    show_answers(each.before),
                    show_answers(each.before if each.problem else each.after),
                    remarks.get(each.term.text, ""),
                ]
                for each in remarked_first[:_MOST_SHOWN]
            ],
        )
        self._nothing.say(_("No answer would change"))
        self._faces.setCurrentIndex(bool(self.planned))
        count = sum(not each.problem for each in self.planned)
        parts = [_("Terms to change: {count:,}").format(count=count)] * bool(self.planned)
        parts += [_("Breaking a rule afterwards: {count:,}").format(count=len(breaches))] * bool(breaches)
        parts += [_("Shown here: {count:,}").format(count=_MOST_SHOWN)] * (len(self.planned) > _MOST_SHOWN)
        self.count.setText(" · ".join(parts))
        self.ok.setEnabled(count > 0)

    def apply(self) -> None:
        count = wait_for(
            self, _("Saving"), lambda _report: apply_replacements(self.context.project, self.planned)
        )
        self.context.noticed.emit(_("Terms changed: {count:,}").format(count=count), False)

    def done(self, result: int) -> None:
        self._typing.stop()
        self._worker.stop()
        super().done(result)
