"""How terms are shortened, counted over labels or over predictions."""

from functools import partial
from itertools import chain
from statistics import mode

from PySide6.QtWidgets import QStackedWidget

from core.analysis.charts import Chart
from core.analysis.groups import all_grouped, grouped
from core.analysis.pattern_charts import fixed_charts, tag_pattern_chart, word_chart
from core.analysis.patterns import TermAnswer, commonest_word
from core.analysis.scope import WHOLE_PROJECT, Scope
from core.i18n import _
from core.progress import Reporter
from core.terms import MAX_TERM_LENGTH, trim
from db.queries.groups import Group, scopes_of
from db.queries.patterns import label_entries, prediction_entries
from gui.charts.panel import ChartGrid, ChartPanel
from gui.common.layouts import PAGE_MARGIN, column, row, scrolled
from gui.common.widgets import DropDown, EmptyState, TextBox, label, number_box
from gui.filtering.group_choice import GroupChoice
from gui.project.context import ProjectContext
from gui.project.page import Page

_Counted = tuple[str, list[Scope], list[list[TermAnswer]], list[Chart]]
# The tags of longer terms need the page's whole width.
_LONGEST_IN_TWO_COLUMNS = 8


class PatternsPage(Page):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__(context)
        # A list for each group.
        self._entries: list[list[TermAnswer]] = [[]]
        self._counted = ""
        self._scopes = [WHOLE_PROJECT]
        self.group_choice = GroupChoice(context)
        self.group_choice.changed.connect(self.refresh)
        self.source = DropDown(
            _("Count over"), {False: _("Labels"), True: _("Model predictions")}, command=self.refresh
        )
        self.length = number_box(_("Characters in the full form"), 2, MAX_TERM_LENGTH, 4)
        self.shortened_to = number_box(_("Characters kept"), 0, MAX_TERM_LENGTH, 0)
        self.shortened_to.setSpecialValueText(_("any"))
        self.word = TextBox(_("Word"))
        self.word.setMaximumWidth(160)
        for signal in (self.length.valueChanged, self.shortened_to.valueChanged, self.word.textChanged):
            signal.connect(self._answer_questions)
        self.tag_patterns = ChartPanel(
            label(_("Length")), self.length, label(_("shortened to")), self.shortened_to
        )
        self.shortenings = ChartPanel(label(_("Word")), self.word)
        self.fixed = [ChartPanel(hides_if_empty=True) for _chart in fixed_charts([], "")]
        panels = [self.tag_patterns, self.shortenings, *self.fixed]
        for each in panels:
            each.opened.connect(self._open)
        self.empty = EmptyState()
        self._faces = QStackedWidget()
        self._faces.addWidget(self.empty)
        self._grid = ChartGrid(panels)
        self._faces.addWidget(scrolled(column(self._grid, None)))
        hint = label(_("Click a bar or a count to see its terms."), "muted", wrap=True)
        heading = row(
            label(_("Patterns"), "title"),
            (hint, 1),
            self.group_choice,
            label(_("Count over")),
            self.source,
            spacing=8,
        )
        self.setLayout(column(heading, (self._faces, 1), spacing=12, margin=PAGE_MARGIN))
        self.setFocusProxy(self.source)

    def refresh(self) -> None:
        source = self.source.currentText()
        if source != self._counted:
            self.empty.say(_("Counting patterns…"))
            self._faces.setCurrentWidget(self.empty)
        if self.source.value:
            self.context.trainer.predict(outdated_too=True)
        self.worker.start(
            partial(self._count, self.source.value, source, self.group_choice.groups),
            self._present,
            self.context.report_problem,
        )

    def _count(self, predictions: bool, source: str, groups: list[Group], report: Reporter) -> _Counted:
        scopes = scopes_of(self.project, groups, report)
        read = prediction_entries if predictions else label_entries
        entries = [read(self.project, report, scope) for scope in scopes]
        return source, scopes, entries, all_grouped(scopes, [fixed_charts(each, source) for each in entries])

    def _present(self, counted: _Counted) -> None:
        self._counted, self._scopes, self._entries, charts = counted
        length = mode(
            [len(each.text) for each in chain.from_iterable(self._entries)] or [self.length.value()]
        )
        self._grid.is_wide = len(self._scopes) > 1 or length > _LONGEST_IN_TWO_COLUMNS
        for each, chart in zip(self.fixed, charts, strict=True):
            each.present(chart)
        if not self.word.text():
            # So that the first charts have something to show, whatever the list is like.
            self.length.setValue(length)
            self.word.setText(commonest_word(chain.from_iterable(self._entries)))
        self._answer_questions()
        self._faces.setCurrentIndex(int(any(self._entries)))
        if self._scopes != [WHOLE_PROJECT]:
            text = _("None of the chosen terms has anything to count yet.")
            self.empty.say(
                _("No term matches"), text, {_("Count all terms"): partial(self.group_choice.limit_to, None)}
            )
        elif self.source.value:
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
        source, length, kept = self._counted, self.length.value(), self.shortened_to.value() or None
        tags = [tag_pattern_chart(entries, source, length, kept) for entries in self._entries]
        words = [word_chart(entries, source, trim(self.word.text())) for entries in self._entries]
        self.tag_patterns.present(grouped(self._scopes, tags))
        self.shortenings.present(grouped(self._scopes, words))

    def _open(self, title: str, term_ids: object) -> None:
        self.context.navigation.browse.emit(f"{self._counted} · {title}", term_ids)
