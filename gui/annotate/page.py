"""Labelling the queue, one card at a time or in a grid."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from core.formats.answers import show_answers
from core.i18n import _
from core.standing import Status, describe_progress
from core.terms import Answers
from db.history.terms import status_counts
from db.history.undo import Kind, ToggledStep
from db.labelling.audits import read_audit
from db.labelling.queues import deferred_terms
from db.labelling.similar_terms import similar_terms
from db.queries.endings import shared_ending
from db.queries.own_columns import describe_cells
from db.store.settings import read_settings
from db.team.assignments import count_awaited
from gui.annotate.answering import answering_commands
from gui.annotate.card_view import CardView
from gui.annotate.grid_face import GridFace
from gui.annotate.keys import CONCORDANCE_KEY, MISTAKES_KEY, RECENT_KEYS, VIEW_KEY
from gui.annotate.queue_bar import QueueBar
from gui.annotate.recent_bar import RecentBar
from gui.annotate.sidebar import SIMILAR, Sidebar
from gui.annotate.warnings import answer_warnings
from gui.common.deferred import deferred
from gui.common.layouts import PAGE_MARGIN, column, holder, row
from gui.common.widgets import Command, EmptyState, ErrorLine, button, label
from gui.filling.sampling import check_sample, sample_action, sample_title
from gui.project.card import Card
from gui.project.context import ProjectContext
from gui.project.grid import Grid
from gui.project.page import Page
from gui.rules.offer import RuleOffer

_ROOMY_WIDTH, _ROOMY_HEIGHT = 900, 560
# Counted from the card's paint: the sidebar follows within a frame, and then the next card is prepared.
_FOLLOW_AFTER_MS, _PREPARE_AFTER_MS = 10, 40


def _suggested_by(card: Card) -> str:
    opinions = card.opinions_for(card.candidates[0].abbreviation)
    if not opinions:
        return _("Suggested by the model; not saved yet")
    if opinions[0].agrees:
        text = _("{name} and the offline model agree; not saved yet")
    else:
        text = _("Suggested by {name}; not saved yet")
    return text.format(name="、".join(each.source for each in opinions))


class AnnotatePage(Page):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__(context)
        self.session = context.session
        self.queue_bar = QueueBar(context, self.present)
        self.error = ErrorLine()
        shared = self._shared_commands()
        commands = {key: partial(self._attempt, each) for key, each in (shared | self._commands()).items()}
        self.grid = Grid(self.session, self._note_row_saved)
        self.grid_face = GridFace(context, self.grid, self._attempt, shared | {"W": self._toggle_details})
        self.recent = RecentBar(commands)
        self._recent_shown: list[int] | None = None
        # Whether the sidebar shows beside the grid, which otherwise fills the page.
        self._wants_details = False
        self.view = CardView(commands, lambda change: self._attempt(lambda: change(self._card)))
        self.empty = EmptyState()
        within = Qt.ShortcutContext.WidgetWithChildrenShortcut
        for key in shared:
            QShortcut(QKeySequence(key), self.empty, commands[key], context=within)
        self._faces = QStackedWidget()
        for face in (self.view, self.grid_face, self.empty):
            self._faces.addWidget(face)
        self.sidebar = Sidebar(commands[CONCORDANCE_KEY], RuleOffer(context))
        self._presented: Card | None = None
        self._shared_ending = ""
        # The sidebar has yet to catch up with the card, and with its term too if that is another.
        self._answer_changed = self._term_changed = False
        self._following = QTimer(self, singleShot=True, interval=_FOLLOW_AFTER_MS)
        self._following.timeout.connect(lambda: context.housekeeping.when_idle(self._present_sidebar))
        self.view.tiles.painted.connect(self._following.start)
        context.undone.connect(self._show_undone)
        self._reading = QTimer(self, singleShot=True, interval=_PREPARE_AFTER_MS)
        self._reading.timeout.connect(lambda: context.housekeeping.when_idle(self._present_recent))
        self._reading.timeout.connect(lambda: context.housekeeping.when_idle(self.session.prepare_next))
        # Looking ahead starts from a paint, so that it never holds one up.
        self.view.tiles.painted.connect(self._reading.start)
        context.learning.learned.connect(self.view.tiles.update)
        self.switch = button("", commands[VIEW_KEY])
        add = button(_("Add terms…"), deferred("gui.transfer.importing:add_terms", self, context))
        rules = button(_("Rules…"), deferred("gui.rules.dialog:edit_rules", self, context))
        ask = button(_("Ask AI…"), context.navigation.ask.emit)
        fill = button(_("Fill the rest…"), context.navigation.fill.emit)
        # The menus have these too, so a narrow window does without them.
        self._spare_tools = ask, add
        for each in (rules, ask, fill, self.switch, add, self.queue_bar.choice):
            # A click must leave the keys with the card.
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._progress = label(role="muted")
        self._tools = holder(row(self.switch, self.queue_bar, None, self._progress, rules, ask, fill, add))
        self._tools.setMinimumWidth(1)  # Or the window could never get narrow enough to drop the spare ones.
        body = column(self.error, (self._faces, 1), self.recent, spacing=6)
        top = row((body, 1), self.sidebar, spacing=12)
        self.setLayout(
            column(self._tools, (top, 1), self.view.key_hints, self.grid_face.key_hints, spacing=6)
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        compact = self.height() < _ROOMY_HEIGHT
        self.sidebar.setFixedWidth(232 if self.width() < _ROOMY_WIDTH else 272)
        for each in self._spare_tools:
            each.setHidden(self.width() < _ROOMY_WIDTH)
        if layout := self.layout():
            margin = PAGE_MARGIN // 2 if compact else PAGE_MARGIN
            layout.setContentsMargins(PAGE_MARGIN, margin, PAGE_MARGIN, margin // 2)

    def _shared_commands(self) -> dict[str, Command]:
        """Return the commands that work in both views, and when no term is left."""
        return {
            VIEW_KEY: self._switch_view,
            MISTAKES_KEY: self.queue_bar.look_for_mistakes,
            "I": deferred("gui.transfer.importing:add_terms", self, self.context),
            **{key: partial(self._revisit, index) for index, key in enumerate(RECENT_KEYS)},
        }

    def _commands(self) -> dict[str, Command]:
        return {
            **answering_commands(lambda: self._card, self._decide, self._edit),
            "Enter": lambda: self._decide(self._card.checked_answers()),
            "L": lambda: self._save_and_advance(self.session.defer),
            "Backspace": self.session.go_back,
            "Up": lambda: self._card.preview(-1),
            "Down": lambda: self._card.preview(1),
            "M": lambda: self._edit(_("A note on this term"), self._card.term.note, self.session.set_note),
            "F": lambda: self._edit(_("Correct the term's spelling"), self._card.term.text, self._respell),
            "/": self._edit_boundaries,
            "W": self._toggle_reasons,
            CONCORDANCE_KEY: self._open_concordance,
        }

    @property
    def busy(self) -> bool:
        """Whether the sidebar has yet to follow the card."""
        return self._answer_changed

    @property
    def _card(self) -> Card:
        assert self.session.card is not None
        return self.session.card

    def _attempt(self, command: Command) -> None:
        """Run a command and show the result. If it fails, the card stays, under the message."""
        self.error.attempt(command, self.present)

    def _decide(self, answers: Answers) -> None:
        self._save_and_advance(lambda: self.session.save(answers))

    def _save_and_advance(self, save: Command) -> None:
        save()
        self._recent_shown = None
        self.context.changes.mark_shown(self)
        self.session.advance()

    def _edit(self, prompt: str, text: str, apply: Callable[[str], object]) -> None:
        def submit(typed: str) -> None:
            apply(typed)
            self.view.editor.dismiss()

        self.view.editor.open(prompt, text, lambda typed: self._attempt(partial(submit, typed)))

    def _respell(self, text: str, words: list[str] | None = None) -> None:
        if words is not None or text != self._card.term.text:
            before = sum(status_counts(self.project).values())
            self.session.correct(text, words or ())
            if sum(status_counts(self.project).values()) < before:
                joined = _("{term} was in the project already, so the two are now one. Ctrl+Z parts them.")
                self.context.warn_about_last_step(joined.format(term=self._card.term.text))

    def _edit_boundaries(self) -> None:
        text = self._card.term.text
        mark = next(each for each in " /|\t" if each not in text)
        prompt = (
            _("Put a space between words") if mark == " " else _("Put {mark} between words").format(mark=mark)
        )

        def apply(typed: str) -> None:
            self._respell(text, typed.split() if mark == " " else list(filter(None, typed.split(mark))))

        self._edit(prompt, mark.join(word.text for word in self._card.words), apply)

    def _open_concordance(self) -> None:
        """Open the concordance on the string that is highlighted beside the card."""
        card = self._current
        if card and card.evidence:
            self.context.navigation.concordance.emit(
                card.excerpts[0].match if card.excerpts else card.term.text
            )

    def _switch_view(self) -> None:
        """Go from the card to the grid, or from a row to its card."""
        row = self.grid.row if self.session.in_grid and self.grid.rows else None
        if self.session.started:
            self.session.use_view(grid=not self.session.in_grid)
        if row:
            self.session.visit(row.card.term.id)

    def _note_row_saved(self) -> None:
        self._recent_shown = self._presented = None
        self.context.changes.mark_shown(self)

    def _toggle_details(self) -> None:
        self._wants_details = not self._wants_details
        self.sidebar.why.setVisible(self._wants_details)
        self._presented = None

    def _toggle_reasons(self) -> None:
        self.sidebar.why.setVisible(self.sidebar.why.isHidden())

    def _revisit(self, index: int) -> None:
        if index < len(decided := self.session.recent(len(RECENT_KEYS))):
            self._visit(decided[index].term.id)
            self.take_focus()

    def _visit(self, term_id: int) -> None:
        (self.grid.visit if self.session.in_grid else self.session.visit)(term_id)

    def _show_undone(self, toggled: ToggledStep) -> None:
        selection = self.session.selection
        # On an ordinary card, the next answer would be one more vote instead of a ruling.
        fits = toggled.step.kind != Kind.RULE or (selection and selection.overrule)
        if self.isVisible() and self.session.started and toggled.term_id and fits:
            self._visit(toggled.term_id)

    def refresh(self) -> None:
        self.queue_bar.refresh()
        self._recent_shown = None
        self._shared_ending = shared_ending(self.project)
        settings = read_settings(self.project)
        self.sidebar.guidelines.present(settings.guidelines)
        self.sidebar.rules.present("\n".join(settings.rules.described()))
        if self.session.started:
            self.session.catch_up()
            self.grid_face.catch_up(self._shared_ending)
        self.present()
        self._term_changed = True
        self._present_sidebar()

    def _show_progress(self, counts: dict[Status, int]) -> None:
        self.sidebar.show_progress(counts)
        self._progress.setText(describe_progress(counts))

    def take_focus(self) -> None:
        editor = self.grid_face.editor if self.session.in_grid else self.view.editor
        if target := self._faces.currentWidget() if editor.isHidden() else editor.box:
            target.setFocus()

    @property
    def _current(self) -> Card | None:
        """The open card, or that of the grid's current row."""
        return self.grid.row.card if self.session.in_grid and self.grid.rows else self.session.card

    def present(self) -> None:
        in_grid = self.session.in_grid
        if in_grid and self._faces.currentWidget() is self.view:
            self._show_face(self.grid_face)  # It must have its size before it is filled.
        self.grid_face.present()
        self.grid_face.point_to_offer(self.sidebar.offer.offer is not None and not self._wants_details)
        card = self._current
        self.queue_bar.present()
        self.switch.setText((_("Cards") if in_grid else _("Grid")) + f"  [{VIEW_KEY}]")
        was_on_card = self._faces.currentWidget() is self.view
        if card is not self._presented or card is None:
            self._present_another(card)
        if card and not in_grid:
            warnings = answer_warnings(self.project, [(card.term, card.answers)])
            self.view.tiles.is_detailed = not self.sidebar.why.isHidden()
            self.view.present(card, self._remark(card), warnings[card.term.id], self._shared_ending)
        self._answer_changed = True
        # From one card to the next, the card is painted first and the rest follows it.
        if in_grid or card is None:
            self._present_recent()
        if in_grid or card is None or not was_on_card:
            self._present_sidebar()

    def _present_sidebar(self) -> None:
        """Bring the sidebar up to date with the current card, if it is behind."""
        card, sidebar = self._current, self.sidebar
        if self._term_changed:
            self._show_progress(status_counts(self.project))
            if card and not sidebar.isHidden():
                sidebar.show_similar(similar_terms(self.project, card.term, SIMILAR), self._shared_ending)
                sidebar.sheet.present(describe_cells(self.project, card.term.id, self.queue_bar.columns))
        if self._answer_changed:
            sidebar.evidence.present(card)
            if card and sidebar.why.isVisibleTo(self):
                sidebar.show_reasons(card)
        self._answer_changed = self._term_changed = False

    def _present_recent(self) -> None:
        if self._recent_shown != (latest := self.session.behind[-len(RECENT_KEYS) :]):
            self._recent_shown, decided = latest, self.session.recent(len(RECENT_KEYS))
            self.recent.present(decided, answer_warnings(self.project, decided))

    def _present_another(self, card: Card | None) -> None:
        in_grid = self.session.in_grid
        has_terms = card is not None or any(status_counts(self.project).values())
        self.view.editor.dismiss()
        self.grid_face.editor.dismiss()
        has_sidebar = self._wants_details or not (in_grid and card)
        self._progress.setHidden(has_sidebar)
        self._tools.setVisible(has_terms)
        self.sidebar.setVisible(has_sidebar and has_terms)
        self.sidebar.about_term.setVisible(card is not None)
        if card is None:
            self._show_empty(status_counts(self.project))
        self._show_face(self.empty if card is None else self.grid_face if in_grid else self.view)
        self._presented, self._term_changed = card, True
        self._reading.stop()
        self.take_focus()

    def _show_face(self, face: QWidget) -> None:
        self._faces.setCurrentWidget(face)
        self.view.key_hints.setVisible(face is self.view)
        self.grid_face.key_hints.setVisible(face is self.grid_face)

    def _remark(self, card: Card) -> str:
        selection = self.session.selection
        remarks = [selection.remarks.get(card.term.id, "")] if selection else []
        if card.label:
            remarks.insert(0, _("Saved label: {answers}").format(answers=show_answers(card.label)))
        elif card.touched:
            remarks.append(_("Your answer; Enter saves it"))
        elif card.stored:
            remarks.append(
                _("Unchecked answer: {answers}. Enter confirms it").format(answers=show_answers(card.stored))
            )
        elif card.proposed:
            remarks.append(_("Known answer ({source}); not saved yet").format(source=card.proposed.source))
        elif card.term.status == Status.DEFERRED:
            remarks.append(_("Deferred; not answered yet"))
        elif card.blind:
            remarks.append(_("A blind check: this term is shown with no suggestion."))
        elif card.candidates:
            remarks.append(_suggested_by(card))
        else:
            remarks.append(_("No model yet. Choose the characters to keep."))
        return "\n".join(filter(None, remarks))

    def _show_empty(self, counts: dict[Status, int]) -> None:
        context, session = self.context, self.session
        steps: dict[str, Command] = {}
        if not session.started:
            self.empty.say(_("Loading the model…"))
            return
        if not any(counts.values()):
            from gui.transfer.importing import first_steps

            text = _("Drop a spreadsheet or a list here, or paste terms with Ctrl+V.")
            self.empty.say(_("Add the terms to label"), text, first_steps(self, context))
            return
        text = _("Every decision is saved.")
        if session.selection:
            title = _("That was the last of these terms")
            if session.selection.title == sample_title():
                text = read_audit(self.project).describe() or text
            steps[_("Return to the queue")] = self.queue_bar.return_to_queue
        else:
            title = _("Nothing is waiting for you")
            if awaited := count_awaited(self.project):
                text = _(
                    "Terms out in work packages: {count:,}. Merge or take them back on the Team page."
                ).format(count=awaited)
                steps[_("Merge files…")] = deferred("gui.team.sharing:merge_files", self, context)
            if counts[Status.CONFLICT]:
                settle = _("Settle conflicts ({count:,})").format(count=counts[Status.CONFLICT])
                steps[settle] = context.navigation.adjudicate.emit
            if counts[Status.UNCHECKED]:
                title = title if steps else _("Only unchecked answers are left")
                audit = read_audit(self.project)
                text = text if steps else audit.describe()
                steps[sample_action(audit)] = partial(check_sample, self, context)
                check = _("Check them ({count:,})").format(count=counts[Status.UNCHECKED])
                steps[check] = self.queue_bar.open_unchecked
            if deferred_terms(self.project):
                steps[_("Go through deferred terms")] = self.queue_bar.open_deferred
            if read_settings(self.project).assigned_to and not self.project.is_server:
                path = Path(self.project.location)
                title = title if steps else _("Your work package is finished")
                text = _("Every decision is saved. Close Jiancheng, then send this file back:\n{path}")
                text = text.format(path=path)
                folder = QUrl.fromLocalFile(path.parent)
                steps[_("Open its folder")] = partial(QDesktopServices.openUrl, folder)
            else:
                steps[_("Export…")] = context.navigation.export.emit
                steps[_("Import a file…")] = deferred("gui.transfer.importing:import_file", self, context)
        if session.behind:
            steps[_("Back")] = partial(
                self._attempt, self.grid.go_back if session.in_grid else session.go_back
            )
        self.empty.say(title, text, steps)
