"""The search box and the filters."""

from collections.abc import Collection
from datetime import timedelta
from functools import partial

from PySide6.QtCore import QRegularExpression, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QCheckBox, QWidget

from core.analysis.error_analysis import ModelAnswers
from core.i18n import _
from core.standing import FINISHED, Status, status_title
from core.terms import MAX_TERM_LENGTH
from db.history.terms import annotators
from db.queries.browse import Filter
from db.queries.conditions import HAS_NOTE, SEVERAL_ANSWERS, Condition, Field, Operator
from db.store.project import Project
from gui.common.layouts import Flow, clear, column, holder, row
from gui.common.widgets import DropDown, TextBox, button, label, tooltip
from gui.filtering.condition_dialog import ConditionDialog

_LENGTHS = {(1, 3): "≤3", **{(n, n): str(n) for n in range(4, 10)}, (10, MAX_TERM_LENGTH): "≥10"}
_CONFIDENCES = {
    (0.9, 1.0): "≥90%",
    (0.7, 1.0): "≥70%",
    (0.5, 1.0): "≥50%",
    (0.0, 0.5): "≤50%",
    (0.0, 0.3): "≤30%",
}
_REMOVED = "removed"
_LONGEST_CHIP = 40


def split_titles() -> dict[str, str]:
    return {"train": _("train"), "dev": _("dev"), "test": _("test")}


class FilterBar(QWidget):
    """The search box and the status, with the other filters on request."""

    changed = Signal()

    def __init__(self, project: Project, in_dialog: bool = False) -> None:
        """Build the bar. In a dialog it shows all its filters at once, and does not offer removed terms."""
        super().__init__()
        self.project = project
        self.conditions: list[Condition] = []
        self._ids: frozenset[int] | None = None
        self._model_answers: ModelAnswers | None = None
        self.search = TextBox(
            _("Search"), hint=_("Search by characters, pinyin or initials: 大学, daxue, bjdx")
        )
        self.search.setClearButtonEnabled(True)
        self.reverse = QCheckBox(_("What does it stand for?"))
        self.reverse.setToolTip(
            _("Take the text as an abbreviation, and list every term that it may stand for")
        )
        self.search.setToolTip(
            _("Also several words, words from a note, and word structures such as 2+2 or n+v")
        )
        self.regex = QCheckBox(_("Regular expression"))
        self.regex.setToolTip(_("For example, 委员会$ finds what ends in 委员会"))
        statuses = {(each,): status_title(each) for each in Status if each != Status.HIDDEN}
        others: dict[object, str] = {SEVERAL_ANSWERS: _("Several answers"), HAS_NOTE: _("With a note")}
        others |= {
            timedelta(hours=1): _("Decided in the last hour"),
            timedelta(days=1): _("Decided in the last 24 hours"),
            timedelta(weeks=1): _("Decided in the last week"),
        }
        if not in_dialog:
            others[_REMOVED] = status_title(Status.HIDDEN)
        self.status = self._choice(_("Any status"), {FINISHED: _("Finished"), **statuses, **others})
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
        for this, other in ((self.reverse, self.regex), (self.regex, self.reverse)):
            this.toggled.connect(lambda checked, other=other: checked and other.setChecked(False))
            this.toggled.connect(self.changed)
        self.more = button(_("More filters…"), self._ask_for_condition, "link")
        self.more.setToolTip(_("By your own columns, word structure, notes or the number of answers"))
        self.chips = Flow(spacing=6)
        self._chip_bar = holder(self.chips)
        self._chip_bar.hide()
        self._source = label(role="notice", wrap=True)
        self._source_bar = holder(row((self._source, 1), button(_("Show all terms"), self.reset)))
        self._source_bar.hide()
        self._choices = (self.status, self.annotator, self.split, self.length, self.confidence, self.verdict)
        self.others = holder(
            column(
                Flow(*self._choices[1:], self.label_pattern, self.predicted_pattern, spacing=6),
                row(self.reverse, self.regex, self.more, None, spacing=14),
            )
        )
        self.others.setVisible(in_dialog)
        self.opener = button(_("Filters"))
        self.opener.setCheckable(True)
        self.opener.toggled.connect(self.others.setVisible)
        self._clear = button(_("Clear filters"), self.reset, "link")
        first_row = row((self.search, 1), self._clear, self.status, self.opener)
        self.setLayout(column(first_row, self.others, self._chip_bar, self._source_bar))
        self.opener.setHidden(in_dialog)
        self.changed.connect(self._show_what_is_set)
        self._show_what_is_set()

    def _show_what_is_set(self) -> None:
        """Count the filters that can be out of sight, so that none of them works unnoticed."""
        count = sum(each.value is not None for each in self._choices[1:])
        count += sum(bool(box.text()) for box in (self.label_pattern, self.predicted_pattern))
        count += self.reverse.isChecked() + self.regex.isChecked()
        self.opener.setText(_("Filters ({count})").format(count=count) if count else _("Filters"))
        self._clear.setVisible(bool(count or self.title))

    def _choice(self, anything: str, titles: dict) -> DropDown:
        return DropDown(anything, {None: anything, **titles}, command=self.changed.emit)

    def _pattern_box(self, name: str) -> TextBox:
        box = TextBox(name, hint=name)
        box.setToolTip(_("A tag pattern, such as PSPS"))
        box.setValidator(QRegularExpressionValidator(QRegularExpression("[PSNpsn]*"), box))
        box.setFixedWidth(118)
        return box

    def refresh(self) -> None:
        self.annotator.offer({None: _("Anyone"), **annotators(self.project)}, self.annotator.value)

    def _ask_for_condition(self) -> None:
        dialog = ConditionDialog(self, self.project)
        if dialog.run():
            self.set_conditions([*self.conditions, dialog.condition])

    def set_conditions(self, conditions: list[Condition]) -> None:
        self.conditions = list(dict.fromkeys(conditions))
        clear(self.chips)
        for condition in self.conditions:
            title, others = condition.title, [each for each in self.conditions if each != condition]
            short = title if len(title) <= _LONGEST_CHIP else title[:_LONGEST_CHIP] + "…"
            chip = button(f"{short}  ×", partial(self.set_conditions, others))
            chip.setToolTip(tooltip(_("Drop the filter {filter}").format(filter=title)))
            chip.setAutoDefault(False)
            self.chips.addWidget(chip)
        self._chip_bar.setVisible(bool(self.conditions))
        self.changed.emit()

    def search_own_columns(self) -> None:
        words = self.search.text().split()
        self.search.clear()
        self.set_conditions(
            [*self.conditions, *(Condition(Field.ANY_COLUMN, Operator.CONTAINS, each) for each in words)]
        )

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
        self.regex.setChecked(False)
        self.set_conditions([])
        self.blockSignals(False)
        self._ids = None if term_ids is None else frozenset(term_ids)
        self._model_answers = term_ids if isinstance(term_ids, ModelAnswers) else None
        self._source.setText(source)
        self._source_bar.setVisible(term_ids is not None)
        self.changed.emit()

    @property
    def title(self) -> str:
        """The filter in words; empty if it lets every term through."""
        parts = [self._source.text(), self.search.text().strip() and f"“{self.search.text().strip()}”"]
        parts += [each.currentText() for each in self._choices if each.value is not None]
        patterns = (self.label_pattern, self.predicted_pattern)
        parts += [f"{box.placeholderText()} {box.text().upper()}" for box in patterns if box.text()]
        return ", ".join(filter(None, [*parts, *(each.title for each in self.conditions)]))

    @property
    def wanted(self) -> Filter:
        status = self.status.value
        is_condition = isinstance(status, Condition)
        return Filter(
            text=self.search.text(),
            reverse=self.reverse.isChecked(),
            regex=self.regex.isChecked(),
            in_notes=True,
            conditions=(*self.conditions, *[status] * is_condition),
            removed=status == _REMOVED,
            statuses=status if isinstance(status, tuple) and not is_condition else (),
            decided_within=status.total_seconds() if isinstance(status, timedelta) else None,
            annotator=self.annotator.value,
            split=self.split.value,
            length=self.length.value,
            confidence=self.confidence.value,
            label_pattern=self.label_pattern.text(),
            predicted_pattern=self.predicted_pattern.text(),
            model_right={"right": True, "wrong": False}.get(self.verdict.value),
            models_disagree=self.verdict.value == "disagree",
            ids=self._ids,
            model_answers=self._model_answers,
        )
