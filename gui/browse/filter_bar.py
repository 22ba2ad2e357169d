"""The search box and the filters."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import QRegularExpression, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QCheckBox, QWidget

from core.i18n import _
from core.standing import FINISHED, Status, status_title
from core.terms import MAX_TERM_LENGTH
from db.queries.browse import Filter
from gui.browse.table_model import split_titles
from gui.common.layouts import Flow, column, holder, row
from gui.common.widgets import Choice, TextBox, button, label

_LENGTHS = {(1, 3): "≤3", **{(n, n): str(n) for n in range(4, 10)}, (10, MAX_TERM_LENGTH): "≥10"}
_CONFIDENCES = {
    (0.9, 1.0): "≥90%",
    (0.7, 1.0): "≥70%",
    (0.5, 1.0): "≥50%",
    (0.0, 0.5): "≤50%",
    (0.0, 0.3): "≤30%",
}


class FilterBar(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._ids: frozenset[int] | None = None
        self.search = TextBox(
            _("Search"), hint=_("Search by characters, pinyin or initials: 大学, daxue, bjdx")
        )
        self.search.setClearButtonEnabled(True)
        self.reverse = QCheckBox(_("What does it stand for?"))
        self.reverse.setToolTip(
            _("Take the text as an abbreviation, and list every term that it may stand for")
        )
        statuses = {(each,): status_title(each) for each in Status if each != Status.HIDDEN}
        self.status = self._choice(_("Any status"), {FINISHED: _("Finished"), **statuses})
        self.annotator = self._choice(_("Anyone"), {})
        self.split = self._choice(_("Any split"), split_titles())
        self.length = self._choice(
            _("Any length"), {key: _("Length {n}").format(n=n) for key, n in _LENGTHS.items()}
        )
        self.confidence = self._choice(_("Any confidence"), _CONFIDENCES)
        verdicts = {
            "right": _("Model right"),
            "wrong": _("Model wrong"),
            "disagree": _("Two models disagree"),
        }
        self.verdict = self._choice(_("Right or wrong"), verdicts)
        self.label_pattern = self._pattern_box(_("Label tags"))
        self.predicted_pattern = self._pattern_box(_("Predicted tags"))
        self._boxes = (self.search, self.label_pattern, self.predicted_pattern)
        for box in self._boxes:
            box.textChanged.connect(self.changed)
        self.reverse.toggled.connect(self.changed)
        self._source = label(role="notice", wrap=True)
        self._source_bar = holder(row((self._source, 1), button(_("Show all terms"), self.reset)))
        self._source_bar.hide()
        self._choices = (self.status, self.annotator, self.split, self.length, self.confidence, self.verdict)
        self.setLayout(
            column(
                row(
                    (self.search, 1), self.reverse, button(_("Clear filters"), self.reset, "link"), spacing=12
                ),
                Flow(*self._choices, self.label_pattern, self.predicted_pattern, spacing=6),
                self._source_bar,
            )
        )

    def _choice(self, anything: str, titles: dict) -> Choice:
        return Choice(anything, {None: anything, **titles}, command=self.changed.emit)

    def _pattern_box(self, name: str) -> TextBox:
        box = TextBox(name, hint=name)
        box.setToolTip(_("A tag pattern, such as PSPS"))
        box.setValidator(QRegularExpressionValidator(QRegularExpression("[PSNpsn]*"), box))
        box.setFixedWidth(118)
        return box

    def offer_annotators(self, names: Mapping[str, str]) -> None:
        self.annotator.offer({None: _("Anyone"), **names}, self.annotator.value)

    def reset(self) -> None:
        self.limit_to("", None)

    def limit_to(self, source: str, term_ids: Collection[int] | None) -> None:
        """Show just these terms, and say where they came from."""
        self.blockSignals(True)
        for box in self._boxes:
            box.clear()
        for choice in self._choices:
            choice.select(None)
        self.reverse.setChecked(False)
        self.blockSignals(False)
        self._ids = None if term_ids is None else frozenset(term_ids)
        self._source.setText(source)
        self._source_bar.setVisible(term_ids is not None)
        self.changed.emit()

    @property
    def wanted(self) -> Filter:
        return Filter(
            text=self.search.text(),
            reverse=self.reverse.isChecked(),
            statuses=self.status.value or (),
            annotator=self.annotator.value,
            split=self.split.value,
            length=self.length.value,
            confidence=self.confidence.value,
            label_pattern=self.label_pattern.text(),
            predicted_pattern=self.predicted_pattern.text(),
            model_right={"right": True, "wrong": False}.get(self.verdict.value),
            models_disagree=self.verdict.value == "disagree",
            ids=self._ids,
        )
