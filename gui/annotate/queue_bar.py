"""Choosing what to label: an order of the queue, or a special list of terms."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.formats.answers import show_answers
from core.i18n import _
from db.labelling.mistakes import Doubt, likely_mistakes
from db.labelling.queues import ColumnOrder, Order, deferred_terms
from db.labelling.unchecked import unchecked_terms
from db.queries.own_columns import column_names
from gui.annotate.column_order_dialog import ColumnOrderDialog
from gui.annotate.keys import MISTAKES_KEY
from gui.common.dialogs import tell
from gui.common.layouts import row
from gui.common.widgets import Command, DropDown, button, label
from gui.common.workers import Worker
from gui.project.child_work import in_project_child
from gui.project.context import ProjectContext
from gui.project.session import Selection

_COLUMN, _DEFERRED, _MISTAKES, _SELECTION = "column", "deferred", "mistakes", "selection"
_UNCHECKED = "unchecked"

_WITNESSES = 3


def _against(doubt: Doubt) -> str:
    similar = (f"{term.text} → {show_answers(term.answers)}" for term in doubt.against[:_WITNESSES])
    text = (
        _("The model says {answer}. Similar labels: {similar}")
        if doubt.against
        else _("The model says {answer}")
    )
    return text.format(answer=show_answers((doubt.answer,)), similar="  ·  ".join(similar))


class QueueBar(QWidget):
    def __init__(self, context: ProjectContext, changed: Command) -> None:
        super().__init__()
        self.context, self.session, self._changed = context, context.session, changed
        self.choice = DropDown(_("Queue"), {}, command=self._choose)
        self.choice.setMaximumWidth(260)
        self._left = label(role="muted")
        self._offered: object = None
        self.columns: list[str] = []
        self._searcher = Worker(self)
        self._searcher.busy_changed.connect(self.present)
        # Likely mistakes that were found while the annotator went on labelling.
        self._found: Selection | None = None
        self.show_found = button("", self._open_found, "primary")
        self.show_found.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.show_found.hide()
        self.setLayout(row(self.choice, self._left, self.show_found))

    def refresh(self) -> None:
        self.columns = column_names(self.context.project)

    def present(self) -> None:
        selection = self.session.selection
        self.setEnabled(self.session.started)
        if self._offered != (offered := (self.session.order, selection and selection.title, self.columns)):
            self._offered = offered
            titles: dict[object, str] = {order: order.label for order in Order}
            titles[self.session.order] = self.session.order.label
            if self.columns:
                titles[_COLUMN] = _("By one of my columns…")
            titles |= {
                _DEFERRED: _("Deferred terms"),
                _UNCHECKED: _("Unchecked answers"),
                _MISTAKES: _("Likely mistakes"),
            }
            if selection and selection.title not in titles.values():
                titles[_SELECTION] = selection.title
            named = (key for key, title in titles.items() if selection and title == selection.title)
            self.choice.offer(titles, next(named, self.session.order))
        if self._searcher.busy:
            self._left.setText(_("Looking for likely mistakes") + "…")
        else:
            self._left.setText(
                _("{count:,} left").format(count=len(self.session.coming)) if selection else ""
            )

    def _choose(self) -> None:
        chosen, self._offered = self.choice.value, None
        try:
            if isinstance(chosen, Order | ColumnOrder):
                self.session.use_queue(chosen)
            elif chosen == _COLUMN:
                if (dialog := ColumnOrderDialog(self, self.columns)).run():
                    self.session.use_queue(dialog.order)
            elif chosen == _DEFERRED:
                self.open_deferred()
            elif chosen == _UNCHECKED:
                self.open_unchecked()
            elif chosen == _MISTAKES:
                self.look_for_mistakes()
        finally:
            self._changed()

    def return_to_queue(self) -> None:
        self.session.use_queue(self.session.order)
        self._changed()

    def open_deferred(self) -> None:
        selection = Selection(_("Deferred terms"), deferred_terms(self.context.project), overrule=False)
        self._open(selection, _("You have no deferred terms."))

    def open_unchecked(self) -> None:
        selection = Selection(_("Unchecked answers"), unchecked_terms(self.context.project), overrule=False)
        self._open(selection, _("There are no unchecked answers."))

    def look_for_mistakes(self) -> None:
        """Start the search in the background, or open what it has found."""
        project = self.context.project
        if self._found:
            self._open_found()
        elif not self._searcher.busy:
            self._searcher.start(
                in_project_child(project, likely_mistakes), self._offer_mistakes, self.context.report_problem
            )

    def _offer_mistakes(self, doubts: dict[int, Doubt]) -> None:
        """Offer what was found. If it opened by itself, a key meant for the card would fall on it."""
        doubts = {
            term_id: each for term_id, each in doubts.items() if term_id not in self.session.reconfirmed
        }
        if not doubts:
            text = _("No label looks like a slip. With few labels, most slips cannot be found.")
            self.context.noticed.emit(text, False)
            return
        remarks = {term_id: _against(doubt) for term_id, doubt in doubts.items()}
        self._found = Selection(_("Likely mistakes"), list(doubts), remarks=remarks, in_grid=True)
        caption = _("Show likely mistakes ({count:,})").format(count=len(doubts))
        self.show_found.setText(f"{caption}  [{MISTAKES_KEY}]")
        self.show_found.show()

    def _open_found(self) -> None:
        if self._found:
            self.session.use_selection(self._found)
        self._found = None
        self.show_found.hide()
        self._changed()

    def _open(self, selection: Selection, if_empty: str) -> None:
        if selection.term_ids:
            self.session.use_selection(selection)
            self._changed()
        else:
            tell(self, selection.title, if_empty)
