"""Beside the card: progress, reasons, similar terms and the guidelines."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.formats.answers import show_answers
from core.i18n import _
from core.standing import Status, describe_progress, finished_count
from db.history.terms import Term
from gui.annotate.evidence_panel import EvidencePanel
from gui.annotate.similar_list import SimilarList
from gui.common.layouts import column, holder, panel, row, scrolled
from gui.common.reasons import Reasons
from gui.common.widgets import Command, Meter, button, label
from gui.project.card import Card
from gui.rules.offer import RuleOffer

SIMILAR = 6
_FIELDS_AT_FIRST = 3


class _TextPanel(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.text = label(wrap=True)
        self.setLayout(column(panel(label(title, "heading"), self.text)))
        self.hide()

    def present(self, text: str) -> None:
        self.text.setText(text)
        self.setVisible(bool(text))


class _SheetPanel(QWidget):
    """The term's cells in the user's own columns: the first few, and the others on request."""

    def __init__(self) -> None:
        super().__init__()
        self.text, self._fields, self._shows_all = label(wrap=True), [""], False
        self.more = button("", self._toggle, "link")
        self.more.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        title = row(label(_("From your sheet"), "heading"), None, self.more, spacing=0)
        self.setLayout(column(panel(title, self.text)))
        self.hide()

    def present(self, text: str) -> None:
        self._fields = text.split("\n")
        self._show_fields()
        self.setVisible(bool(text))

    def _toggle(self) -> None:
        self._shows_all = not self._shows_all
        self._show_fields()

    def _show_fields(self) -> None:
        self.text.setText("\n".join(self._fields if self._shows_all else self._fields[:_FIELDS_AT_FIRST]))
        self.more.setText(_("Fewer") if self._shows_all else _("Show all"))
        self.more.setVisible(len(self._fields) > _FIELDS_AT_FIRST)


class Sidebar(QWidget):
    def __init__(self, open_concordance: Command, offer: RuleOffer) -> None:
        super().__init__()
        self.evidence = EvidencePanel(open_concordance)
        self.offer, self.rules = offer, _TextPanel(_("Rules"))
        self.done = label(role="heading", wrap=True)
        self._meter = Meter(_("Progress"))
        self.left = label(role="muted", wrap=True)
        self._why_title, self.reasons = label(role="heading", wrap=True), Reasons()
        self.why = panel(self._why_title, self.reasons)
        self.why.hide()
        self.similar = SimilarList()
        self._no_similar = label(
            _("Terms that begin or end alike appear here once labelled."), "muted", wrap=True
        )
        self.guidelines, self.sheet = _TextPanel(_("Guidelines")), _SheetPanel()
        similar = panel(
            label(_("Similar labelled terms"), "heading"), self._no_similar, self.similar, spacing=6
        )
        self.about_term = holder(column(offer, self.why, self.evidence, similar, self.sheet, spacing=10))
        progress = panel(self.done, self._meter, self.left, spacing=6)
        content = column(progress, self.about_term, self.rules, self.guidelines, None, spacing=10)
        self.setLayout(column(scrolled(content)))

    def show_progress(self, counts: Mapping[Status, int]) -> None:
        self.done.setText(describe_progress(counts))
        self._meter.show_fraction(finished_count(counts) / max(sum(counts.values()), 1))
        left = _("{left:,} to go, {deferred:,} deferred").format(
            left=counts[Status.UNLABELLED], deferred=counts[Status.DEFERRED]
        )
        conflicts = "\n" + _("{count:,} in conflict").format(count=counts[Status.CONFLICT])
        unchecked = "\n" + _("{count:,} unchecked").format(count=counts[Status.UNCHECKED])
        self.left.setText(
            left + unchecked * bool(counts[Status.UNCHECKED]) + conflicts * bool(counts[Status.CONFLICT])
        )

    def show_similar(self, terms: Sequence[Term], shared_ending: str) -> None:
        self.similar.present(terms, shared_ending)
        self.similar.setVisible(bool(terms))
        self._no_similar.setHidden(bool(terms))

    def show_reasons(self, card: Card) -> None:
        if explained := card.explain():
            candidate, evidence = explained
            self._why_title.setText(_("Why {answer}?").format(answer=show_answers((candidate.abbreviation,))))
            self.reasons.present(evidence)
        else:
            self._why_title.setText(_("Why?"))
            self.reasons.present([])
