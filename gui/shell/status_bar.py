"""Messages, the active model, and the progress of background work."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from core.i18n import _
from core.people import name_of
from gui.common.layouts import row
from gui.common.widgets import Meter, button, label, set_role, tooltip
from gui.project.context import ProjectContext

_NOTICE_MS = 12_000


class StatusBar(QFrame):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__()
        self.setProperty("role", "status")
        self.context = context
        self.message = ""
        self._notice = label()
        self._notice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._expiry = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._expiry.timeout.connect(self._clear)
        self._stage, self._meter = label(role="muted"), Meter(_("Background work"))
        self._meter.setFixedWidth(110)
        self.cancel = button(_("Cancel"), context.cancel_background_work, "link")
        self.retrain = button(_("Retrain"), context.trainer.retrain, "link")
        for each in (self.cancel, self.retrain):
            # A click must leave the keys with the card.
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row((self._notice, 1), self._stage, self._meter, self.cancel, self.retrain)
        layout.setContentsMargins(16, 3, 12, 3)
        self.setLayout(layout)
        context.noticed.connect(self._show_notice)
        context.trainer.updated.connect(self._show_state)
        context.asker.updated.connect(self._show_state)
        context.changes.changed.connect(self._show_state)
        self._show_state()
        self._clear()

    def _show_notice(self, text: str, is_problem: bool) -> None:
        if not is_problem:
            self.message = text
            set_role(self._notice, "")
            self._fit_notice()
            self._expiry.start()

    def _clear(self) -> None:
        self.message = _("Labelling as {name}").format(name=name_of(self.context.project.annotator))
        set_role(self._notice, "muted")
        self._fit_notice()

    def _fit_notice(self) -> None:
        metrics = self._notice.fontMetrics()
        self._notice.setText(
            metrics.elidedText(self.message, Qt.TextElideMode.ElideRight, self._notice.width())
        )
        self._notice.setToolTip(tooltip(self.message))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_notice()

    def _show_state(self) -> None:
        trainer, info = self.context.trainer, self.context.learning.model
        progress = self.context.asker.progress or (trainer.progress if trainer.busy else None)
        missing = _("No model") if self.context.session.started else _("Loading the model…")
        idle = _("Model: {name}").format(name=info.title) if info else missing
        self._stage.setText(progress.stage if progress else idle)
        if progress:
            self._meter.show_progress(progress)
        self._meter.setVisible(progress is not None)
        self.cancel.setVisible(progress is not None)
        self.retrain.setHidden(trainer.training)
