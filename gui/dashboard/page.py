"""The Dashboard: how the labelling is going on one tab, and the models' scores on the other."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QStackedWidget, QTabBar

from core.analysis.charts import Chart
from core.analysis.error_analysis import Tried
from core.analysis.groups import all_grouped, group_names, grouped
from core.analysis.scope import Scope
from core.files import replacing
from core.i18n import _
from core.models.kinds import KINDS, kind_title
from core.progress import Reporter
from db.labelling.audits import Audit, read_audit
from db.learning.comparisons import Comparison, Key, choose_two, compare_models
from db.learning.replies import reply_scores
from db.learning.stored_models import list_models
from db.queries.activity import Activity, read_activity, status_counts_of
from db.queries.groups import Group, scopes_of
from db.store.settings import read_settings
from gui.charts.panel import ChartGrid, ChartPanel
from gui.common.dialogs import choose_target
from gui.common.layouts import PAGE_MARGIN, clear, column, holder, panel, row, scrolled
from gui.common.widgets import DropDown, EmptyState, Meter, button, label, show_text
from gui.common.workers import wait_for
from gui.dashboard import figures, progress_figures, report
from gui.dashboard.model_list import ModelList
from gui.dashboard.pair_panel import PairPanel
from gui.filling.sampling import AuditPanel, check_sample
from gui.filtering.group_choice import GroupChoice
from gui.project.context import ProjectContext
from gui.project.page import Page

_Headline = list[tuple[str, str]]
_Scored = tuple[list[Scope], list[Comparison], Chart, Chart, str]
PROGRESS_TAB, MODELS_TAB = range(2)


class _Counted(NamedTuple):
    scopes: list[Scope]
    headlines: list[_Headline]
    charts: list[Chart]
    replies: str
    audit: Audit
    # Why the models' scores differ from the headline's accuracy.
    reconciliation: str


class DashboardPage(Page):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__(context)
        self.group_choice = GroupChoice(context)
        self.group_choice.changed.connect(self.refresh)
        # The figures at the top, for each group.
        self.headlines: list[_Headline] = []
        self._scopes: list[Scope] = []
        self._comparisons: list[Comparison] = []
        self._tiles = column(spacing=12)
        self.audit = AuditPanel(partial(check_sample, self, context))
        self._report_button = button(_("Save a report…"), self._choose_and_report)
        self.busy_note, self._meter = label(role="muted"), Meter(_("Progress"))
        self._meter.setFixedWidth(120)
        self.waiting_for = label(role="muted", wrap=True)
        self.waiting_for.hide()
        # Language models, on all the labelled terms that they answered, which need not be test terms.
        self.replies = label(role="notice", wrap=True)
        self.replies.hide()
        self.models = ModelList(context)
        self.curve, self.side_by_side, self.paper, self.breakdown, self.loss = self._panels(5)
        self.pair = PairPanel()
        self.pair.opened.connect(context.navigation.browse)
        self.pair.picked.connect(self._compare_picked)
        self.pair.exported.connect(context.report_saved)
        self.history = self._panels(len(figures.training_history([])) - 1)
        self.diagnostics = self._panels(len(figures.diagnostics(Tried("", []))))
        self.habits = self._panels(len(progress_figures.working_habits(Activity())))
        self._shown_losses = -1
        # The groups that have been counted, and are yet to be scored.
        self._unscored: list[Scope] = []
        self.worker.busy_changed.connect(self._show_busy)
        self.worker.progressed.connect(self._meter.show_progress)
        context.trainer.updated.connect(self._show_busy)
        context.trainer.updated.connect(self._show_live_loss)
        self.reconciliation = label(role="notice", wrap=True)
        self.reconciliation.hide()
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName(_("Dashboard"))
        self._no_cards = EmptyState()
        steps = {_("Compare models"): lambda: self.tabs.setCurrentIndex(MODELS_TAB)}
        self._no_cards.say("", _("Your learning curve appears here as you label cards."), steps)
        self._no_cards.hide()
        settings = read_settings(self.project)
        self.kind = DropDown(_("Kind of model"), {kind: kind_title(kind) for kind in KINDS}, settings.kind)
        self.train = button(_("Train"), self._train, "primary")
        self._grids = ChartGrid(self.habits), ChartGrid([*self.diagnostics, *self.history, self.loss])
        self._arrange()
        self._show_busy()
        self.setFocusProxy(self.tabs)

    def _arrange(self) -> None:
        """Put the controls above the tabs' scrolling content, so that they stay in sight and in place."""
        progress = self._tiles, self.audit, self.curve, self._grids[0], self._no_cards
        scores = self.reconciliation, self.waiting_for, self.side_by_side, self.replies, self.paper
        details = self.models, self.pair, self.breakdown, self._grids[1]
        contents = QStackedWidget()
        for title, parts in ((_("Progress"), progress), (_("Models"), (*scores, *details))):
            self.tabs.addTab(title)
            contents.addWidget(scrolled(column(*parts, None, spacing=12)))
        self.tabs.currentChanged.connect(contents.setCurrentIndex)
        self.tabs.currentChanged.connect(self._score_if_shown)
        self.setLayout(
            column(
                row(self.tabs, None, label(_("Kind of model"), "muted"), self.kind, self.train),
                row(self.group_choice, None, self.busy_note, self._meter, self._report_button),
                (contents, 1),
                spacing=10,
                margin=PAGE_MARGIN,
            )
        )

    def _train(self) -> None:
        self.tabs.setCurrentIndex(MODELS_TAB)
        self.tabs.setFocus()  # The button is about to be disabled, and would pass the focus on.
        self.context.trainer.retrain(self.kind.value)

    def _panels(self, count: int) -> list[ChartPanel]:
        panels = [ChartPanel(hides_if_empty=True) for _index in range(count)]
        for each in panels:
            each.opened.connect(self.context.navigation.browse)
        return panels

    def refresh(self) -> None:
        models = list_models(self.project)
        self.models.present(models, read_settings(self.project))
        for each, chart in zip([*self.history, self.loss], figures.training_history(models), strict=True):
            each.present(chart)
        self._shown_losses, self._unscored = -1, []
        self._show_live_loss()
        self.worker.start(
            partial(self._count, self.group_choice.groups), self._present_counts, self.context.report_problem
        )

    def _count(self, groups: list[Group], report: Reporter) -> _Counted:
        scopes = scopes_of(self.project, groups, report)
        headlines, charts, outcomes = [], [], []
        for scope in scopes:
            activity = read_activity(self.project, scope)
            outcomes.append(activity.outcomes)
            headlines.append(progress_figures.headline(status_counts_of(self.project, scope), activity))
            charts.append(
                [
                    progress_figures.learning_curve(activity.outcomes),
                    *progress_figures.working_habits(activity),
                ]
            )
        replies = "\n".join(each.describe() for each in reply_scores(self.project))
        reconciliation = progress_figures.reconciliation(outcomes[0] if len(scopes) == 1 else [])
        audit = read_audit(self.project)
        return _Counted(scopes, headlines, all_grouped(scopes, charts), replies, audit, reconciliation)

    def _present_counts(self, counted: _Counted) -> None:
        """Show the counts, which are quick, and then start on the models' scores."""
        scopes, self.headlines, charts, replies, audit, reconciliation = counted
        self.reconciliation.setText(reconciliation)
        self.audit.present(audit)
        # It counts the whole project, so it must not pass for a group's figure.
        show_text(self.replies, "" if any(scope.description for scope in scopes) else replies)
        for grid in self._grids:
            grid.is_wide = len(scopes) > 1
        clear(self._tiles)
        for name, headline in zip(group_names(scopes), self.headlines, strict=False):
            if len(scopes) > 1:
                self._tiles.addWidget(label(name, "heading"))
            tiles = row(spacing=12)
            for index, (title, value) in enumerate(headline):
                caption = label(title, "muted", wrap=True)
                caption.setMinimumWidth(0)
                tiles.addWidget(
                    panel(label(value, "title"), caption, None, spacing=0, margin=12), 1 if index else 3
                )
            self._tiles.addWidget(holder(tiles))
        self._fill([self.curve, *self.habits], charts)
        self._no_cards.setHidden(self.curve.is_wanted)
        self._unscored = scopes
        self._score_if_shown()

    def _score_if_shown(self) -> None:
        """Score the models once their tab is open. It takes seconds, so it waits until then."""
        if self._unscored and self.tabs.currentIndex() == MODELS_TAB:
            scopes, self._unscored = self._unscored, []
            score = partial(self._score, scopes, self.pair.wanted)
            self.worker.start(score, self._present_scores, self.context.report_problem)

    def _score(self, scopes: list[Scope], wanted: tuple[Key, ...], report: Reporter) -> _Scored:
        comparisons = [compare_models(self.project, report, scope, wanted) for scope in scopes]
        table = grouped(scopes, [figures.side_by_side(each) for each in comparisons])
        missing = (
            f"{name}: {text}" if len(scopes) > 1 else text
            for name, comparison in zip(group_names(scopes), comparisons, strict=False)
            if (text := figures.what_is_missing(comparison))
        )
        return scopes, comparisons, table, figures.against_the_paper(comparisons[0]), "\n".join(missing)

    def _present_scores(self, scored: _Scored) -> None:
        self._scopes, self._comparisons, table, paper, missing = scored
        self.side_by_side.present(table)
        self.reconciliation.setVisible(table.has_data)
        self.paper.present(paper)
        show_text(self.waiting_for, missing)
        self._present_pair()

    def _present_pair(self) -> None:
        comparisons = self._comparisons
        keys = choose_two(comparisons, self.pair.wanted)
        charts = all_grouped(self._scopes, [figures.about_two(each, keys) for each in comparisons])
        self._fill([self.pair, self.breakdown, *self.diagnostics], charts)
        self.pair.setVisible(bool(keys) and not all(map(figures.what_is_missing, comparisons)))
        if keys:
            scored = {key: tried.title for each in comparisons for key, tried in each.tried.items()}
            stored = {info.id: info.full_title for info in reversed(list_models(self.project))}
            titles = {key: title for key, title in scored.items() if key not in stored} | stored
            self.pair.offer(titles, keys, [each.pair(keys) for each in comparisons])

    def _compare_picked(self) -> None:
        """Show the pair at once if both are scored. An older model is scored first, after any rebuilding."""
        unscored = set(self.pair.wanted).difference(*(each.tried for each in self._comparisons))
        if not unscored:
            self._present_pair()
            return
        try:
            for info in list_models(self.project):
                if info.id in unscored:
                    self.models.make_ready(info)
        finally:
            self.refresh()

    def _fill(self, panels: list[ChartPanel], charts: list[Chart]) -> None:
        for each, chart in zip(panels, charts, strict=True):
            each.present(chart)

    def _show_busy(self) -> None:
        self.train.setEnabled(not self.context.trainer.training)
        training = _("A new model is being trained…") * self.context.trainer.training
        is_scoring = self.worker.busy and self.tabs.currentIndex() == MODELS_TAB
        show_text(self.busy_note, _("Scoring the models…") if is_scoring else training)
        self._meter.setVisible(not self.busy_note.isHidden())
        if not self.worker.busy:
            self._meter.show_fraction(None)

    def _show_live_loss(self) -> None:
        trainer = self.context.trainer
        if trainer.training and self.isVisible() and len(trainer.losses) != self._shown_losses:
            self._shown_losses = len(trainer.losses)
            self.loss.present(figures.training_loss(_("Training now"), trainer.losses))

    def _choose_and_report(self) -> None:
        self.save_report(
            choose_target(self, _("Save a report"), self.project.title, {_("Web page"): ".html"})
        )

    def save_report(self, path: Path) -> None:
        contents = wait_for(
            self,
            _("Save a report"),
            partial(report.gather, self.project, self.group_choice.groups, self.pair.wanted),
        )
        with replacing(path) as temporary:
            temporary.write_text(report.as_html(self.project.title, contents), encoding="utf-8")
        self.context.report_saved(path.name)
