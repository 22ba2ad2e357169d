"""What generation did: the competing spans and what decided them, skipped rows and new words."""

from PySide6.QtWidgets import QStackedWidget

from core.i18n import _
from core.segmentation.report import CompetingSpan, Decider, GenerationReport
from gui.common.layouts import column, holder, panel, row
from gui.common.widgets import Command, DropDown, EmptyState, TextTable, button, label

_SKIPPED, _DISCOVERED = "skipped", "discovered"


def _ways(ways: list[list[str]]) -> str:
    return "\u2003".join(" / ".join(words) for words in ways)


class Spans(QStackedWidget):
    def __init__(self, save_text: Command, go_to_training: Command) -> None:
        super().__init__()
        self._report = GenerationReport()
        self._spans: list[CompetingSpan] = []
        self.summary = label(role="muted", wrap=True)
        views: dict[str | None, str] = {None: _("All competing spans")}
        views |= {each: each.label for each in Decider}
        self.view = DropDown(
            _("Show"),
            views | {_SKIPPED: _("Skipped rows"), _DISCOVERED: _("Discovered words")},
            command=self._fill,
        )
        self.table = TextTable(_("Competing spans"))
        self.table.currentCellChanged.connect(self._show_sentence)
        self.sentence = label(wrap=True)
        self._sentence_panel = panel(self.sentence)
        empty = EmptyState()
        text = _(
            "After training from parallel text, see here which English word decided each ambiguous span."
        )
        empty.say(_("No competing spans yet"), text, {_("Train a segmenter"): go_to_training})
        self.addWidget(empty)
        self._save = button(_("Save the segmented text…"), save_text)
        tools = row(self.view, None, self._save)
        self.addWidget(holder(column(self.summary, tools, (self.table, 1), self._sentence_panel)))

    def present(self, report: GenerationReport, has_text: bool) -> None:
        """Show a report. The segmented text can be saved only if `has_text`: projects do not keep it."""
        self._report = report
        self._save.setVisible(has_text)
        self.summary.setText(report.summary())
        self.setCurrentIndex(1)
        self._fill()

    def _fill(self) -> None:
        report, view = self._report, self.view.value
        self._spans = [span for span in report.spans if view in (None, span.decider)]
        if view == _SKIPPED:
            self.table.fill(
                [_("File"), _("Row"), _("Why it was rejected")],
                [[each.file, str(each.row), each.reason] for each in report.skipped],
            )
        elif view == _DISCOVERED:
            self.table.fill(
                [_("Word"), _("Count")], [[word, f"{count:,}"] for word, count in report.discovered.items()]
            )
        else:
            rows = [
                [
                    _ways(span.kept),
                    _ways([way for way in span.alternatives if way not in span.kept]),
                    span.english_word,
                    span.decider.label,
                ]
                for span in self._spans
            ]
            self.table.fill([_("Kept"), _("Passed over"), _("English word"), _("Decided by")], rows)
        self._sentence_panel.setVisible(bool(self._spans))
        self.table.setCurrentCell(0, 0)

    def _show_sentence(self, index: int) -> None:
        if 0 <= index < len(self._spans):
            span = self._spans[index]
            before, after = span.chinese[: span.start][-40:], span.chinese[span.end :][:40]
            self.sentence.setText(
                f"{before}【{span.chinese[span.start : span.end]}】{after}\n{span.english[:400]}"
            )
