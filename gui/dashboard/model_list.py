"""Every kept model with its scores, and choosing among them."""

import datetime
from collections.abc import Sequence

from PySide6.QtWidgets import QFrame

from core.analysis.charts import Figure, TableChart
from core.errors import UserError
from core.i18n import _, run_on
from core.models.scoring import Scores, metric_titles
from core.progress import Reporter
from db.learning.rebuilding import needs_rebuilding, rebuild
from db.learning.stored_models import ModelInfo, activate_model
from db.store.settings import Settings, change_settings
from gui.common.layouts import Flow, column
from gui.common.widgets import ROW_HEIGHT, TextTable, button, label
from gui.common.workers import wait_for
from gui.dashboard.figures import blend_note
from gui.project.child_work import in_project_child
from gui.project.context import ProjectContext

_VISIBLE_ROWS = 6


def kept_models(models: Sequence[ModelInfo], settings: Settings) -> TableChart:
    """List the models, newest first, with their stored scores and the terms behind each."""
    states = {settings.compared_model: _("Compared"), settings.active_model: _("Active")}
    rows = []
    for info in reversed(models):
        test, dev = (info.scores.get(split, Scores()).summary() for split in ("test", "dev"))
        name = _("{name} (scored as a blend)") if info.scored_as_blend else "{name}"
        rows.append(
            [
                Figure(name.format(name=info.full_title)),
                Figure(states.get(info.id, "")),
                Figure(None if info.is_starter else info.trained_on),
                *(Figure(test[key], is_percent=True) for key in metric_titles()),
                Figure(test["rows"] or None),
                Figure(dev["all"], is_percent=True),
                Figure(dev["rows"] or None),
                Figure(f"{datetime.datetime.fromtimestamp(info.made_at):%Y-%m-%d %H:%M}"),
            ]
        )
    header = [
        _("Model"),
        _("State"),
        _("Labels"),
        *metric_titles().values(),
        _("Test terms"),
        _("Dev All-Acc"),
        _("Out of"),
        _("Made"),
    ]
    note = _(
        "Scores as they were at training. A model that is worse on dev does not become active by itself."
    )
    return TableChart(_("All models"), run_on(*filter(None, (note, blend_note(models)))), header, rows)


class ModelList(QFrame):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self.context = context
        self._models: list[ModelInfo] = []
        self.chart = kept_models([], Settings())
        self._note = label(self.chart.note, "muted", wrap=True)
        self.table = TextTable(self.chart.title)
        self.table.itemSelectionChanged.connect(self._enable_buttons)
        self.activate = button(_("Make active"), self._activate)
        self.compare = button(_("Show beside the suggestions"), self._compare)
        self.setLayout(
            column(
                label(self.chart.title, "heading"),
                self._note,
                self.table,
                Flow(self.activate, self.compare),
                margin=14,
            )
        )

    def present(self, models: Sequence[ModelInfo], settings: Settings) -> None:
        chosen = self._chosen
        self._models, self._active = list(reversed(models)), settings.active_model
        self.chart = kept_models(models, settings)
        self._note.setText(self.chart.note)
        # A button that is disabled even for a moment passes the focus on, and the page scrolls.
        self.table.blockSignals(True)
        self.table.fill(self.chart.header, [[figure.text for figure in row] for row in self.chart.rows])
        # The row to spare is for a scroll bar.
        self.table.setFixedHeight(ROW_HEIGHT * (min(len(models), _VISIBLE_ROWS) + 2))
        if chosen in self._models:
            self.table.selectRow(self._models.index(chosen))
        self.table.blockSignals(False)
        self._enable_buttons()

    @property
    def _chosen(self) -> ModelInfo | None:
        rows = self.table.selectionModel().selectedRows()
        return self._models[rows[0].row()] if rows else None

    def _enable_buttons(self) -> None:
        self.activate.setEnabled(self._chosen is not None and self._chosen.id != self._active)
        self.compare.setEnabled(self._chosen is not None)

    def make_ready(self, info: ModelInfo) -> None:
        """Rebuild a model whose weights were dropped or are outdated."""
        project, title = self.context.project, _("Loading the model…")

        def rebuild_if_needed(report: Reporter) -> str:
            return in_project_child(project, rebuild, info)(report) if needs_rebuilding(project, info) else ""

        if problem := wait_for(self, title, rebuild_if_needed):
            raise UserError(problem)

    def _activate(self) -> None:
        if chosen := self._chosen:
            self.make_ready(chosen)
            wait_for(
                self, _("Loading the model…"), lambda _report: activate_model(self.context.project, chosen)
            )

    def _compare(self) -> None:
        if chosen := self._chosen:
            self.make_ready(chosen)
            change_settings(self.context.project, compared_model=chosen.id)
            message = _("Browse now shows {name} beside the suggestions.").format(name=chosen.title)
            self.context.noticed.emit(message, False)
