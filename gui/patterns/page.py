"""How terms are shortened, counted over labels or over predictions."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from core.analysis import patterns
from core.analysis.charts import Chart, Figure, TableChart, bar_chart
from core.analysis.patterns import Entry
from core.i18n import _
from core.progress import Reporter
from core.terms import MAX_TERM_LENGTH, trim
from db.queries.patterns import label_entries, prediction_entries
from gui.charts.panel import ChartGrid, ChartPanel
from gui.common.layouts import PAGE_MARGIN, column, row, scrolled
from gui.common.widgets import Choice, EmptyState, TextBox, label, number_box
from gui.project.context import ProjectContext
from gui.project.page import Page


def _fixed_charts(entries: Sequence[Entry], source: str) -> list[Chart]:
    in_abbreviations = _("{source}: characters of abbreviated terms.").format(source=source)
    every_answer = _("{source}: each answer counts once.").format(source=source)
    statistics = [
        [Figure(name), Figure(value, ids or ())] for name, value, ids in patterns.corpus_statistics(entries)
    ]
    texts = {entry.term_id: entry.text for entry in entries}
    shared = [
        [
            Figure(bar.label),
            Figure("、".join(sorted(map(texts.__getitem__, bar.term_ids)))),
            Figure(bar.count, bar.term_ids),
        ]
        for bar in patterns.shared_abbreviations(entries)
    ]
    return [
        bar_chart(
            _("Characters kept, by position in the word"),
            in_abbreviations,
            _("Position"),
            patterns.kept_by_position(entries),
        ),
        bar_chart(
            _("Characters kept, by part of speech"),
            in_abbreviations,
            _("Part of speech"),
            patterns.kept_by_part_of_speech(entries),
        ),
        bar_chart(_("NULL rate by length"), every_answer, _("Characters"), patterns.null_by_length(entries)),
        bar_chart(
            _("NULL rate by last word"), every_answer, _("Last word"), patterns.null_by_last_word(entries)
        ),
        TableChart(
            _("Abbreviations shared by several forms"),
            every_answer,
            [_("Abbreviation"), _("Stands for"), _("Count")],
            shared,
        ),
        TableChart(_("Corpus statistics"), every_answer, [_("Measure"), _("Value")], statistics),
    ]


class PatternsPage(Page):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__(context)
        self._entries: list[Entry] = []
        self._counted = ""
        self.source = Choice(
            _("Count over"), {False: _("Labels"), True: _("Model predictions")}, command=self.refresh
        )
        self.length = number_box(_("Characters in the full form"), 2, MAX_TERM_LENGTH, 4)
        self.shortened_to = number_box(_("Characters kept"), 0, MAX_TERM_LENGTH, 0)
        self.shortened_to.setSpecialValueText(_("any"))
        self.word = TextBox(_("Word"), "大学")
        self.word.setMaximumWidth(160)
        for signal in (self.length.valueChanged, self.shortened_to.valueChanged, self.word.textChanged):
            signal.connect(self._answer_questions)
        self.tag_patterns = ChartPanel(
            label(_("Length")), self.length, label(_("shortened to")), self.shortened_to
        )
        self.shortenings = ChartPanel(label(_("Word")), self.word)
        self.fixed = [ChartPanel() for _chart in _fixed_charts([], "")]
        panels = [self.tag_patterns, self.shortenings, *self.fixed]
        for each in panels:
            each.opened.connect(self._open)
        self.empty = EmptyState()
        self._faces = QStackedWidget()
        self._faces.addWidget(self.empty)
        self._faces.addWidget(scrolled(column(ChartGrid(panels), None)))
        hint = label(_("Click a bar or a count to see its terms."), "muted", wrap=True)
        heading = row(
            label(_("Patterns"), "title"), (hint, 1), label(_("Count over")), self.source, spacing=14
        )
        self.setLayout(column(heading, (self._faces, 1), spacing=12, margin=PAGE_MARGIN))
        self.setFocusProxy(self.source)

    def refresh(self) -> None:
        source = self.source.currentText()
        if source != self._counted:
            self.empty.say(_("Counting patterns…"))
            self._faces.setCurrentWidget(self.empty)
        self.worker.start(
            partial(self._count, self.source.value, source), self._present, self.context.report_problem
        )

    def _count(
        self, predictions: bool, source: str, report: Reporter
    ) -> tuple[str, list[Entry], list[Chart]]:
        entries = (prediction_entries if predictions else label_entries)(self.project, report)
        return source, entries, _fixed_charts(entries, source)

    def _present(self, counted: tuple[str, list[Entry], list[Chart]]) -> None:
        self._counted, self._entries, charts = counted
        for each, chart in zip(self.fixed, charts, strict=True):
            each.present(chart)
        self._answer_questions()
        self._faces.setCurrentIndex(int(bool(self._entries)))
        if self.source.value:
            self.empty.say(
                _("No predictions yet"),
                _("They are made in the background once there are terms and a model."),
            )
        else:
            text = _("Patterns appear once some terms are labelled.")
            self.empty.say(
                _("No labels yet"), text, {_("Count predictions instead"): self._count_predictions}
            )

    def _count_predictions(self) -> None:
        self.source.select(True)
        self.refresh()

    def _answer_questions(self) -> None:
        length, word = self.length.value(), trim(self.word.text())
        found = patterns.tag_patterns(self._entries, length, self.shortened_to.value() or None)
        note = _("{source}: P is kept, S is skipped, and N is no abbreviation.").format(source=self._counted)
        title = _("Tag patterns of {length}-character terms").format(length=length)
        self.tag_patterns.present(bar_chart(title, note, _("Pattern"), found))
        note = _("{source}: wherever it occurs in an abbreviated term.").format(source=self._counted)
        title = _("How “{word}” is shortened").format(word=word)
        self.shortenings.present(
            bar_chart(title, note, _("Becomes"), patterns.word_shortenings(self._entries, word))
        )

    def _open(self, title: str, term_ids: object) -> None:
        self.context.browse_requested.emit(f"{self._counted} · {title}", term_ids)
