"""Asking a language model, by copy and paste or on a server. The question shows before anything is sent."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QCheckBox, QPlainTextEdit, QPushButton, QWidget

from core.asking.addresses import checked_address, describe_destination
from core.asking.question import Question
from core.errors import UserError
from core.i18n import _, run_on
from core.preferences import Preferences
from core.progress import Reporter
from db.asking.pasting import next_question, record_question, take_reply
from db.asking.questions import Request
from db.asking.running import Run
from db.documents.library import has_documents
from db.learning.replies import forget_replies, model_title, reply_scores
from db.queries.own_columns import column_names
from gui.asking.server_form import ServerForm
from gui.common.dialogs import Dialog, ask
from gui.common.layouts import Flow, column, form, holder, row, tabbed
from gui.common.widgets import TextBox, button, label, no_mnemonic, show_text
from gui.common.workers import Worker, stop_workers, wait_for
from gui.project.context import ProjectContext

_TYPING_MS = 250
_MOST_FIRST = 100


class _Wanted(NamedTuple):
    """The dialog's settings that the question is made from."""

    request: Request
    # The most terms for a server. None means copy and paste.
    limit: int | None


class AskDialog(Dialog):
    def __init__(self, parent: QWidget, context: ProjectContext, preferences: Preferences) -> None:
        super().__init__(parent, _("Ask a language model"))
        self._context, self._project, self._preferences = context, context.project, preferences
        self._shown: tuple[_Wanted, Question | None] | None = None
        self._worker = Worker(self)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self._refresh)

        self.assistant = TextBox(_("Its name"), preferences.ask_assistant, _("Optional, such as DeepSeek"))
        self.assistant.textChanged.connect(lambda: self._typing.start())
        self.copy = button(_("1. Copy the question"), partial(self.error.attempt, self._copy), "primary")
        self.read = button(_("2. Read the copied reply"), partial(self.error.attempt, self._read))
        self.outcome = label(role="notice", wrap=True)
        self.outcome.hide()
        steps = _(
            "Paste the question into any chat assistant. Then copy its whole reply, and come back here."
        )
        pasting = column(
            label(steps, wrap=True),
            row(self.copy, self.read, None),
            form((_("Its name"), self.assistant)),
            self.outcome,
        )
        self.server = ServerForm(preferences, self.error)
        self.server.changed.connect(self._typing.start)
        self.routes = tabbed(_("Route"), {_("Copy and paste"): holder(pasting), _("Server"): self.server})
        self.routes.setCurrentIndex(preferences.ask_on_server)
        self.routes.currentChanged.connect(self._show_route)

        self.columns = {name: QCheckBox(no_mnemonic(name[:20])) for name in column_names(self._project)}
        self.notes, self.sentences = QCheckBox(_("Notes")), QCheckBox(_("Sentences from documents"))
        ticks = [*self.columns.values(), self.notes, *[self.sentences] * has_documents(self._project)]
        for tick in ticks:
            tick.toggled.connect(lambda: self._refresh())
        self.summary = label(role="muted", wrap=True)
        self.question = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.question.setAccessibleName(_("What is sent"))
        self.stored = label(role="muted", wrap=True)
        self.forget = button(_("Delete its replies"), partial(self.error.attempt, self._forget), "link")
        self.build(
            self.routes,
            label(_("What is sent"), "heading"),
            self.summary,
            (self.question, 1),
            holder(Flow(label(_("Also send:")), *ticks, spacing=14)),
            row((self.stored, 1), self.forget),
            ok=_("Start asking"),
            cancel=_("Close"),
            width=720,
            height=700,
        )
        # Enter presses the button that has the focus, and nothing else sends.
        for each in self.findChildren(QPushButton):
            each.setDefault(False)
        self._show_route()
        (self.server.test if self._on_server else self.copy).setFocus()

    @property
    def _on_server(self) -> bool:
        return self.routes.currentIndex() == 1

    @property
    def _wanted(self) -> _Wanted:
        session = self._context.session
        request = Request(
            self.server.model_name if self._on_server else self.assistant.text().strip(),
            session.order,
            session.coming[: _MOST_FIRST + 1],
            [name for name, tick in self.columns.items() if tick.isChecked()],
            self.notes.isChecked(),
            self.sentences.isChecked(),
        )
        return _Wanted(request, self.server.limit.value() if self._on_server else None)

    def _show_route(self) -> None:
        self.error.hide()
        self.ok.setVisible(self._on_server)
        self._refresh()

    def _compose(self, wanted: _Wanted, _report: Reporter) -> Question | None:
        if wanted.limit:
            return Run(self._project, wanted.request, wanted.limit).next_question()
        question = next_question(self._project, wanted.request)
        return question if question.terms else None

    def _refresh(self) -> None:
        wanted, self._shown = self._wanted, None
        self._worker.start(partial(self._compose, wanted), partial(self._present, wanted))

    def _present(self, wanted: _Wanted, question: Question | None) -> None:
        self._shown = wanted, question
        self.question.setPlainText(question.text if question else "")
        self.summary.setText(
            run_on(self._destination(), question.describe()).strip()
            if question
            else _("No waiting term is left to ask about.")
        )
        is_named = wanted.request.model or not self._on_server
        scores = [
            each for each in reply_scores(self._project) if is_named and each.model == wanted.request.model
        ]
        show_text(self.stored, scores[0].describe() if scores else "")
        self.forget.setVisible(bool(scores))

    def _destination(self) -> str:
        if not self._on_server:
            return _("It goes to the clipboard, and from there only where you paste it.")
        with suppress(UserError):
            where = describe_destination(checked_address(self.server.address.text()))
            return run_on(where, _("Later questions are made in the same way."))
        return ""

    def _question(self) -> Question:
        """Return the question that shows, after catching up with any typing."""
        if not self._shown or self._shown[0] != self._wanted:
            self._typing.stop()
            self._worker.abandon()
            wanted = self._wanted
            self._present(wanted, wait_for(self, self.windowTitle(), partial(self._compose, wanted)))
        if not (self._shown and self._shown[1]):
            raise UserError(_("No waiting term is left to ask about."))
        return self._shown[1]

    def _copy(self) -> None:
        question = self._question()
        record_question(self._project, question)
        QApplication.clipboard().setText(question.text)
        show_text(self.outcome, _("Copied. Paste it into the assistant with Ctrl+V."))
        self.read.setFocus()

    def _read(self) -> None:
        self.outcome.hide()
        text, model = QApplication.clipboard().text(), self._wanted.request.model
        report = wait_for(self, self.windowTitle(), lambda _report: take_reply(self._project, model, text))
        show_text(self.outcome, run_on(*report.describe().splitlines()))
        self._context.learning.show_replies_on_open_card()
        self._refresh()
        self.copy.setFocus()

    def _forget(self) -> None:
        model = self._wanted.request.model
        warning = _("The replies of {name} will be deleted. This cannot be undone.")
        if ask(self, self.windowTitle(), warning.format(name=model_title(model)), _("Delete"), is_risky=True):
            forget_replies(self._project, model)
            self._context.learning.show_replies_on_open_card()
            self._refresh()

    def apply(self) -> None:
        if self._context.asker.busy:
            raise UserError(_("A server is being asked already. Wait, or cancel that in the status bar."))
        server = self.server.server()
        if not self.server.model_name:
            raise UserError(_("Choose a model. The test lists those on the server."))
        question, wanted = self._question(), self._wanted
        if remark := self.server.keep_key(server):
            self._context.noticed.emit(remark, False)
        self._context.asker.start(Run(self._project, wanted.request, wanted.limit), server, question)

    def done(self, result: int) -> None:
        self._typing.stop()
        stop_workers(self)
        preferences = self._preferences
        preferences.ask_on_server, preferences.ask_assistant = self._on_server, self.assistant.text().strip()
        preferences.ask_model = self.server.model_name
        # An address that fails the check may hold a key.
        with suppress(UserError):
            preferences.ask_address = checked_address(self.server.address.text())
        preferences.save()
        super().done(result)
