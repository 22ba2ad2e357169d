"""Going through what the documents propose, a row or many at a time."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QWidget

from core.citations import Citation
from core.documents.document import title_of
from core.i18n import _
from core.progress import Reporter
from core.terms import MAX_TERM_LENGTH
from db.documents.review import (
    Proposal,
    accept,
    accept_corrected,
    find_new_terms,
    reject,
    still_new,
    waiting_definitions,
)
from db.store.project import Project
from gui.common.dialogs import ask
from gui.common.keyboard import KeyCatcher
from gui.common.keycaps import KeyButton
from gui.common.layouts import Flow, column, holder, panel, row
from gui.common.widgets import Command, DropDown, EmptyState, label
from gui.common.workers import Worker, wait_for
from gui.documents.dialogs import CorrectionDialog
from gui.documents.marked_text import MarkedText
from gui.documents.review_filters import ReviewFilters
from gui.documents.row_table import NameCells, RowTable
from gui.project.child_work import in_project_child
from gui.project.context import ProjectContext

# More rows than this do not fit on a screen, so they may not have been read.
_SCREENFUL = 20
_ROW_KEYS = (
    Qt.Key.Key_Up,
    Qt.Key.Key_Down,
    Qt.Key.Key_PageUp,
    Qt.Key.Key_PageDown,
    Qt.Key.Key_Home,
    Qt.Key.Key_End,
)


class Listing(Enum):
    PAIRS = auto()
    COVER_TERMS = auto()
    LOCAL_NAMES = auto()
    NEW_TERMS = auto()


def review_keys() -> dict[str, str]:
    return {
        "Enter": _("Accept"),
        "X": _("Reject"),
        "E": _("Type a correction"),
        "←": _("Start earlier"),
        "→": _("Start later"),
        "Shift ← →": _("Move the end"),
        "Shift ↑ ↓": _("Select several"),
        "U": _("Show uses"),
        "/": _("Search"),
    }


class _ReviewKeys(KeyCatcher):
    """Passes the keys that move and select on to a table that never has the focus."""

    def __init__(self, table: RowTable, commands: Mapping[str, Command]) -> None:
        super().__init__(_("Review"), commands)
        self._table = table

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ROW_KEYS or event.matches(QKeySequence.StandardKey.SelectAll):
            self._table.keyPressEvent(event)
        else:
            super().keyPressEvent(event)


class ReviewTab(QWidget):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__()
        self.context = context
        # Everything in the chosen list, and what the filters leave of it.
        self._waiting: list[Proposal] = []
        self.proposals: list[Proposal] = []
        # The proposal on show, and its full form's boundaries in its sentence.
        self.current: Proposal | None = None
        self._start = self._end = 0
        self._new_terms: list[Proposal] | None = None
        self._reader = Worker(self)
        titles = {
            Listing.PAIRS: _("Pairs that the documents define"),
            Listing.COVER_TERMS: _("Cover terms for lists"),
            Listing.LOCAL_NAMES: _("Local names, such as 公司 and 甲方"),
            Listing.NEW_TERMS: _("Frequent terms that the project lacks"),
        }
        self.listing = DropDown(_("What to review"), titles, command=self._switch)
        self.filters = ReviewFilters()
        self.filters.changed.connect(self._filter)
        self.filters.left.connect(self.setFocus)
        self.count = label(role="muted")
        self.count.setMinimumWidth(120)
        self.count.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.table = RowTable(_("Proposals"))
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.setItemDelegate(NameCells(self.table))
        self.table.selectionModel().selectionChanged.connect(lambda *_changes: self._show_current())
        self.table.doubleClicked.connect(lambda _index: self._correct())
        self.heading, self.source = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.sentence = MarkedText(_("Sentence"))
        self.sentence.setFixedHeight(96)
        for widget in (self.table, self.sentence):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        commands: dict[str, Command] = {
            "Enter": self._accept,
            "X": self._reject,
            "Del": self._reject,
            "E": self._correct,
            "U": self._show_uses,
            "/": self.filters.start_search,
            "Esc": self.filters.clear,
            "Left": partial(self._move, -1, 0),
            "Right": partial(self._move, 1, 0),
            "Shift+Left": partial(self._move, 0, -1),
            "Shift+Right": partial(self._move, 0, 1),
        }
        self.keys = _ReviewKeys(self.table, commands)
        clicks = commands | {"←": commands["Left"], "→": commands["Right"]}
        hints = (KeyButton(key, caption, clicks.get(key)) for key, caption in review_keys().items())
        details = panel(self.heading, self.source, self.sentence, holder(Flow(*hints, spacing=0)), spacing=6)
        self.keys.setLayout(column((self.table, 1), details))
        self.empty = EmptyState()
        bar = row(self.listing, (self.filters, 1), self.count)
        self.setLayout(column(bar, (self.keys, 1), (self.empty, 1)))
        self._wait()

    def documents_changed(self) -> None:
        self._new_terms = None

    def _switch(self) -> None:
        self._wait()
        if self.listing.value == Listing.NEW_TERMS:
            # These are counted over all the documents.
            self.filters.document.select("")
        self.refresh()
        self.setFocus()

    def _wait(self) -> None:
        self._reader.abandon()
        self._present([])
        self.empty.say(_("Reading the documents…"))

    def refresh(self) -> None:
        project, listing, found = self.context.project, self.listing.value, self._new_terms

        def read(report: Reporter) -> list[Proposal]:
            if listing == Listing.NEW_TERMS:
                return still_new(project, found or [])
            if listing == Listing.LOCAL_NAMES:
                return waiting_definitions(project, local=True)
            covers = listing == Listing.COVER_TERMS
            return [each for each in waiting_definitions(project) if each.is_cover == covers]

        if listing == Listing.NEW_TERMS and found is None:
            work = in_project_child(project, find_new_terms)
            self._reader.start(work, self._keep_new_terms, self.context.report_problem)
        else:
            self._reader.start(read, self._present, self.context.report_problem)

    def _keep_new_terms(self, found: list[Proposal]) -> None:
        self._new_terms = found
        self._present(found)

    def _filter(self) -> None:
        self._present(self._waiting)
        self.table.go_to(0)

    def _present(self, waiting: list[Proposal]) -> None:
        had_focus = (
            self.hasFocus() or self.keys.hasFocus() or self.empty.isAncestorOf(self.focusWidget() or self)
        )
        self._waiting = waiting
        self.filters.offer_documents(waiting)
        proposals = self.filters.apply(waiting)
        # A refresh that brings nothing new leaves the selection alone.
        if proposals != self.proposals:
            self._fill(proposals)
        if waiting and self.filters.are_set:
            self.empty.say(_("Nothing here matches"), "", {_("Show all"): self.filters.clear})
        else:
            text = _("Finished? Export the glossary. Or add more documents, or choose another list above.")
            steps = {_("Export…"): self.context.navigation.export.emit}
            self.empty.say(_("Nothing to review here"), text, steps)
        self.count.setText(_("Waiting: {count:,}").format(count=len(proposals)) if proposals else "")
        self.empty.setHidden(bool(proposals))
        self.keys.setVisible(bool(proposals))
        self.setFocusProxy(self.keys if proposals else self.empty)
        if had_focus:
            self.setFocus()
        self._show_current()

    def _fill(self, proposals: list[Proposal]) -> None:
        """Fill the table. It shows a row that has come back by Undo, and otherwise keeps its place."""
        before = {each.key for each in self.proposals}
        returned = [at for at, each in enumerate(proposals) if each.key not in before]
        if self.current in proposals:
            place = proposals.index(self.current)
        else:
            place = min(self.table.selected_rows, default=0)
        scrolled = self.table.verticalScrollBar().value()
        self.proposals = proposals
        if self.listing.value == Listing.NEW_TERMS:
            widths = {_("Term"): 0, _("Count"): 90}
        else:
            widths = {_("Full form"): 0, _("Abbreviation"): 190, _("Confidence"): 90}
        widths[_("Document")] = 340
        if any(each.page for each in self._waiting):
            widths[_("Page")] = 60
        self.table.fill(widths, len(proposals), partial(_cells, proposals))
        self.table.verticalScrollBar().setValue(scrolled)
        self.table.go_to(returned[0] if len(returned) == 1 else place)

    @property
    def selected(self) -> list[Proposal]:
        return [self.proposals[at] for at in self.table.selected_rows if at < len(self.proposals)]

    def _show_current(self) -> None:
        selected = self.selected
        shown = selected[0] if len(selected) == 1 else None
        if shown and shown != self.current:
            self._start, self._end = shown.offset, shown.offset + len(shown.full_form)
            self.sentence.setPlainText(shown.sentence)
        self.current = shown
        if not shown:
            self.heading.setText(_("Rows selected: {count:,}").format(count=len(selected)))
            self.source.setText(_("Accepting or rejecting them is one step to undo."))
            self.sentence.setPlainText("；".join(map(_caption, selected[:_SCREENFUL])))
            self.sentence.mark([])
            return
        self.heading.setText(_caption(shown._replace(full_form=self._full_form)))
        self.source.setText(_source(shown))
        self.sentence.mark([(self._start, self._end)], self._short_form_spans(shown))
        self.sentence.reveal(self._start)

    def _short_form_spans(self, shown: Proposal) -> list[tuple[int, int]]:
        """Find the short form in its sentence: after the full form or, as in a table, before it."""
        after = shown.sentence.find(shown.abbreviation, self._end)
        at = after if after >= 0 else shown.sentence.rfind(shown.abbreviation, 0, self._start)
        return [(at, at + len(shown.abbreviation))] if shown.abbreviation and at >= 0 else []

    @property
    def _full_form(self) -> str:
        return self.current.sentence[self._start : self._end] if self.current else ""

    def _move(self, start_by: int, end_by: int) -> None:
        start, end = self._start + start_by, self._end + end_by
        if self.current and 0 <= start < end <= min(len(self.current.sentence), start + MAX_TERM_LENGTH):
            self._start, self._end = start, end
            self._show_current()

    def _show_uses(self) -> None:
        if self.current:
            self.context.navigation.concordance.emit(self.current.abbreviation or self.current.full_form)

    def _correct(self) -> None:
        if shown := self.current:
            moved = shown._replace(full_form=self._full_form)
            CorrectionDialog(self, moved, partial(self._accept_as, shown)).run()
            self.setFocus()

    def _accept_as(self, proposal: Proposal, full_form: str, abbreviation: str) -> None:
        accept_corrected(self.context.project, proposal, full_form, abbreviation)
        caption = _caption(proposal._replace(full_form=full_form, abbreviation=abbreviation))
        self._go_on([proposal], _("Accepted: {text}").format(text=caption))

    def _accept(self) -> None:
        if self.current:
            self._accept_as(self.current, self._full_form, self.current.abbreviation)
        elif selected := self.selected:
            text = _("Rows to accept: {count:,}. Accept them only if you have read each one.")
            if len(selected) <= _SCREENFUL or ask(
                self, _("Accept"), text.format(count=len(selected)), _("Accept"), is_risky=True
            ):
                self._judge(accept, selected)
                self._go_on(selected, _("Rows accepted: {count:,}").format(count=len(selected)))

    def _reject(self) -> None:
        if selected := self.selected:
            self._judge(reject, selected)
            text = _("Rejected: {text}") if self.current else _("Rows rejected: {count:,}")
            self._go_on(selected, text.format(text=_caption(selected[0]), count=len(selected)))

    def _judge(self, verdict: Callable[[Project, Sequence[Proposal]], None], chosen: list[Proposal]) -> None:
        if len(chosen) <= _SCREENFUL:
            verdict(self.context.project, chosen)
        else:
            wait_for(self, _("Saving"), lambda _report: verdict(self.context.project, chosen))

    def _go_on(self, judged: Sequence[Proposal], message: str) -> None:
        self.context.noticed.emit(message, False)
        # A list that was read before this verdict would bring the proposals back.
        self._reader.abandon()
        keys = {each.key for each in judged}
        self._present([each for each in self._waiting if each.key not in keys])


def _caption(proposal: Proposal) -> str:
    return " → ".join(filter(None, (proposal.full_form, proposal.abbreviation)))


def _source(proposal: Proposal) -> str:
    heading = " ".join((proposal.heading or "").split())
    parts = [str(Citation(title_of(proposal.document), proposal.page)), heading]
    if proposal.abbreviation and proposal.times > 1:
        parts.append(_("Documents that define it: {count:,}").format(count=proposal.times))
    return " · ".join(filter(None, parts))


def _cells(proposals: list[Proposal], index: int) -> list[str]:
    each = proposals[index]
    source, page = title_of(each.document), str(each.page or "")
    if not each.abbreviation:
        return [each.full_form, f"{each.times:,}", source, page]
    source = f"{source} +{each.times - 1}" if each.times > 1 else source
    return ["…" * each.is_cover + each.full_form, each.abbreviation, f"{each.confidence:.0%}", source, page]
