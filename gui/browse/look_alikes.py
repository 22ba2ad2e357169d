"""Terms that differ only in how they are written, and joining them."""

from collections.abc import Sequence

from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QWidget

from core.formats.answers import show_answers
from core.i18n import _
from core.look_alikes import differences
from db.history.terms import Term
from db.labelling.tidying import join_terms, look_alikes
from gui.common.dialogs import Dialog, tell
from gui.common.layouts import row
from gui.common.theme import colours
from gui.common.widgets import TextTable, button, label, show_text
from gui.common.workers import wait_for
from gui.project.context import ProjectContext

_MOST_GROUPS_SHOWN = 200


def show_look_alikes(parent: QWidget, context: ProjectContext) -> None:
    title = _("Look-alike terms")
    if groups := wait_for(parent, title, lambda _report: look_alikes(context.project)):
        LookAlikeDialog(parent, context, groups).run()
    else:
        tell(parent, title, _("No two terms differ only in width, brackets, script or radicals."))


def _disagree(group: Sequence[Term]) -> bool:
    return len({frozenset(term.answers) for term in group if term.answers}) > 1


class LookAlikeDialog(Dialog):
    def __init__(self, parent: QWidget, context: ProjectContext, groups: list[list[Term]]) -> None:
        super().__init__(parent, _("Look-alike terms"))
        self.context, self.groups = context, groups
        self.table = TextTable(_("Look-alike terms"))
        self._count, self._warning = label(role="muted"), label(role="notice", wrap=True)
        self.join_all = button(
            _("Join all whose labels agree"), lambda: self.error.attempt(self._join_agreeing)
        )
        self.join_all.setAutoDefault(False)
        text = _(
            "Choose the spelling to keep, and press Enter. It gains the others' labels, notes and columns."
        )
        self.build(
            label(text, wrap=True),
            (self.table, 1),
            self._warning,
            row(self._count, None, self.join_all),
            ok=_("Join"),
            cancel=_("Close"),
            width=760,
            height=560,
        )
        self.table.itemSelectionChanged.connect(self._warn)
        self._present(0)
        self.table.setFocus()

    def _present(self, at_group: int) -> None:
        shown = self.groups[:_MOST_GROUPS_SHOWN]
        self._rows = [(number, term) for number, group in enumerate(shown) for term in group]
        self.table.fill(
            [_("Full form"), _("Abbreviation"), _("Differs from the first in")],
            [
                [
                    term.text,
                    show_answers(term.answers),
                    ", ".join(differences(shown[number][0].text, term.text)),
                ]
                for number, term in self._rows
            ],
        )
        for index, (number, _term) in enumerate(self._rows):
            for position in range(self.table.columnCount() if number % 2 else 0):
                self.table.cell(index, position).setBackground(QColor(colours().sunken))
        self.table.selectRow(sum(map(len, shown[: min(at_group, len(shown) - 1)])))
        self._count.setText(_("Groups left: {count:,}").format(count=len(self.groups)))
        self.join_all.setEnabled(not all(map(_disagree, self.groups)))

    def _warn(self) -> None:
        index = self.table.currentRow()
        disagree = 0 <= index < len(self._rows) and _disagree(self.groups[self._rows[index][0]])
        text = _(
            "These have different labels. Once joined, the term is in conflict until you label it again."
        )
        show_text(self._warning, text if disagree else "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():  # A held Enter would join groups that nobody has looked at.
            super().keyPressEvent(event)

    def accept(self) -> None:
        """Join the current group, and stay open for the next one."""
        number, kept = self._rows[max(self.table.currentRow(), 0)]
        self.error.attempt(lambda: self._join({number: kept}))

    def _join_agreeing(self) -> None:
        self._join({number: group[0] for number, group in enumerate(self.groups) if not _disagree(group)})

    def _join(self, kept: dict[int, Term]) -> None:
        joined = {term.id: [each.id for each in self.groups[number]] for number, term in kept.items()}
        wait_for(self, _("Saving"), lambda _report: join_terms(self.context.project, joined))
        self.groups = [group for number, group in enumerate(self.groups) if number not in kept]
        if self.groups:
            self._present(min(kept))
        else:
            super().accept()
