"""How good the models are, and how the labelling is going."""

import datetime
from pathlib import Path

from core.analysis.charts import Chart, html_report
from core.files import replacing
from core.i18n import _
from core.progress import Reporter
from db.history.terms import status_counts
from db.learning.comparisons import Comparison, compare_models
from db.learning.stored_models import list_models
from db.queries.activity import Activity, read_activity
from db.store.settings import read_settings
from gui.charts.panel import ChartGrid, ChartPanel
from gui.common.dialogs import choose_target
from gui.common.layouts import PAGE_MARGIN, clear, column, panel, row, scrolled
from gui.common.theme import DARK, colours
from gui.common.widgets import button, label
from gui.dashboard import figures
from gui.dashboard.model_list import ModelList
from gui.project.context import ProjectContext
from gui.project.page import Page

_Measured = tuple[list[tuple[str, str]], Chart, list[Chart]]


class DashboardPage(Page):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__(context)
        self.worker.busy_changed.connect(self._show_busy)
        self.headline: list[tuple[str, str]] = []
        self._tiles = row(spacing=12)
        self._busy = label(_("Scoring the models…"), "muted")
        self._report_button = button(_("Save a report…"), self._choose_and_report)
        self.side_by_side = ChartPanel()
        self.side_by_side.hide()
        self.models = ModelList(context)
        self.retrains, self.curve, self.loss = ChartPanel(), ChartPanel(), ChartPanel()
        blank = [*figures.diagnostics(Comparison()), *figures.working_habits(Activity())]
        self.measured = [ChartPanel() for _chart in blank]
        for each, chart in zip(self.measured, blank, strict=True):
            each.present(chart)
        self.panels = [self.side_by_side, self.retrains, self.curve, *self.measured, self.loss]
        for each in self.panels:
            each.opened.connect(context.browse_requested)
        self._shown_losses = -1
        context.trainer.updated.connect(self._show_live_loss)
        self._body = column(
            row(label(_("Dashboard"), "title"), None, self._busy, self._report_button),
            self._tiles,
            self.side_by_side,
            self.models,
            ChartGrid([self.retrains, self.curve, self.loss, *self.measured[-1:], *self.measured[:-1]]),
            None,
            spacing=12,
            margin=PAGE_MARGIN,
        )
        self.setLayout(column(scrolled(self._body)))
        self.setFocusProxy(self._report_button)

    def refresh(self) -> None:
        models = list_models(self.project)
        self.models.present(models, read_settings(self.project))
        self.retrains.present(figures.over_retrains(models))
        self.curve.present(figures.learning_curve(models))
        latest = next((info for info in reversed(models) if info.losses), None)
        self.loss.present(
            figures.training_loss(latest.title, latest.losses) if latest else figures.training_loss("", [])
        )
        self._shown_losses = -1
        self._show_live_loss()
        self.worker.start(self._measure, self._present, self.context.report_problem)

    def _measure(self, report: Reporter) -> _Measured:
        activity = read_activity(self.project)
        comparison = compare_models(self.project, report)
        return (
            figures.headline(status_counts(self.project), activity),
            figures.side_by_side(comparison, read_settings(self.project).starter),
            [*figures.diagnostics(comparison), *figures.working_habits(activity)],
        )

    def _present(self, measured: _Measured) -> None:
        self.headline, scores, charts = measured
        clear(self._tiles)
        for title, value in self.headline:
            caption = label(title, "muted", wrap=True)
            caption.setMinimumWidth(0)
            self._tiles.addWidget(panel(label(value, "title"), caption, None, spacing=0, margin=12), 2)
        self._tiles.setStretch(len(self.headline) - 1, 3)
        self.side_by_side.present(scores)
        self.side_by_side.show()
        for each, chart in zip(self.measured, charts, strict=True):
            each.present(chart)

    def _show_busy(self) -> None:
        self._busy.setVisible(self.worker.busy)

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
        summary = [
            f"{datetime.datetime.now():%Y-%m-%d %H:%M}",
            *(f"{title}: {value}" for title, value in self.headline),
        ]
        charts = [(each.chart, each.picture()) for each in self.panels if each.has_data]
        report = html_report(
            self.project.title,
            summary,
            [*charts[:1], (self.models.chart, b""), *charts[1:]],
            colours() is DARK,
        )
        with replacing(path) as temporary:
            temporary.write_text(report, encoding="utf-8")
        self.context.report_saved(path.name)
