"""Setting the list's rules, with the answers that would break them in sight."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from core.errors import Cancelled
from core.i18n import _
from core.logs import message_for
from core.rule_offers import Offer
from core.rules import Rules, split_words
from core.terms import MAX_TERM_LENGTH
from db.queries.breaches import FlaggedTerm, count_line, flagged_terms, summary_of
from db.queries.rule_offers import offered_rules
from db.store.settings import change_rules, read_settings
from gui.common.dialogs import Dialog, Message
from gui.common.layouts import column, form, holder, row
from gui.common.widgets import EmptyState, TextBox, TextTable, button, label, number_box, set_role
from gui.common.workers import Worker, wait_for
from gui.project.context import ProjectContext
from gui.project.session import Selection

_MOST_SHOWN = 500
# A dialog's result, after Qt's own two.
_CORRECT = 2
_LONGEST_LIST = 1_000_000


def edit_rules(parent: QWidget, context: ProjectContext) -> None:
    RulesDialog(parent, context).run()


def correct_answers(context: ProjectContext, flagged: Sequence[FlaggedTerm]) -> None:
    """Send the terms to Annotate."""
    context.navigation.annotate.emit(Selection(_("Answers that break a rule"), [each.id for each in flagged]))


def agrees_to_export(parent: QWidget, context: ProjectContext, flagged: Sequence[FlaggedTerm]) -> bool:
    """Show the answers that break a rule before an export, and offer to correct them in Annotate."""
    message = Message(
        parent, _("Some answers break the list's rules"), summary_of(flagged), _("Export anyway"), None
    )
    correct = button(_("Correct these first"), partial(message.done, _CORRECT))
    message.buttons.insertWidget(1, correct)
    message.ok.setDefault(False)
    correct.setDefault(True)
    correct.setFocus()
    set_role(message.ok, "")
    set_role(correct, "primary")
    agreed = message.run()
    if message.result() == _CORRECT:
        parent.close()
        correct_answers(context, flagged)
    return agreed


class RulesDialog(Dialog):
    def __init__(self, parent: QWidget, context: ProjectContext) -> None:
        super().__init__(parent, _("The list's rules"))
        self.context, self.flagged = context, list[FlaggedTerm]()
        self.longest = number_box(_("Most characters"), 0, MAX_TERM_LENGTH, 0)
        self.longest.setSpecialValueText(_("No limit"))
        self.longest.setKeyboardTracking(True)
        self.unique = QCheckBox(_("Each abbreviation for one term only"))
        hint = _("Such as {examples}")
        self.lists = {
            "dropped_endings": TextBox(_("Drop the endings"), hint=hint.format(examples="有限公司、市")),
            "dropped_words": TextBox(_("Drop anywhere"), hint=hint.format(examples="股份")),
            "kept_endings": TextBox(_("Keep the endings"), hint=hint.format(examples="医院、法")),
            "kept_words": TextBox(_("Keep anywhere"), hint=hint.format(examples="银行")),
            "forbidden": TextBox(_("Never use"), hint=_("Abbreviations, with spaces or commas between them")),
        }
        self._worker = Worker(self)
        self._typing = QTimer(self, singleShot=True, interval=200)
        self._typing.timeout.connect(self._check)
        for box in self.lists.values():
            box.setMaxLength(_LONGEST_LIST)
            box.textChanged.connect(lambda: self._typing.start())
        self.longest.valueChanged.connect(lambda: self._typing.start())
        self.unique.toggled.connect(lambda: self._typing.start())
        self.table, self._nothing = TextTable(_("Answers that break a rule")), EmptyState()
        self._faces = QStackedWidget()
        self._faces.addWidget(self._nothing)
        self._faces.addWidget(self.table)
        self.count = label(role="muted")
        self.correct = button(_("Save, and correct these"), self._save_and_correct)
        self.correct.setAutoDefault(False)
        offers = wait_for(parent, self.windowTitle(), lambda _report: offered_rules(context.project, True))
        self.offers = {each: self._offer_line(each) for each in offers[:3]}
        self.build(
            label(
                _("Suggestions obey these rules. Your own answers are kept, and flagged if they break one."),
                wrap=True,
            ),
            form(
                (_("Most characters"), row(self.longest, self.unique, None, spacing=20)),
                *((box.accessibleName(), box) for box in self.lists.values()),
            ),
            column(*self.offers.values(), spacing=0),
            (self._faces, 1),
            row(self.count, None, self.correct),
            ok=_("Save"),
            width=760,
            height=700,
        )
        self._fill(read_settings(context.project).rules)
        self._check()
        self.longest.setFocus()
        self.longest.selectAll()

    @property
    def rules(self) -> Rules:
        lists: dict[str, Any] = {name: split_words(box.text()) for name, box in self.lists.items()}
        return Rules(self.longest.value(), self.unique.isChecked(), **lists)

    @property
    def busy(self) -> bool:
        return self._typing.isActive() or self._worker.busy

    def _fill(self, rules: Rules) -> None:
        self.longest.setValue(rules.longest)
        self.unique.setChecked(rules.unique)
        for name, box in self.lists.items():
            box.setText("、".join(getattr(rules, name)))

    def _offer_line(self, offer: Offer) -> QWidget:
        add = button(_("Add this rule"), role="link")
        add.setAutoDefault(False)
        add.clicked.connect(lambda: self._add(offer))
        return holder(row(label(offer.title), label(offer.reason, "muted"), None, add, spacing=12))

    def _add(self, offer: Offer) -> None:
        self._fill(offer.added_to(self.rules))
        self._check()

    def _check(self) -> None:
        rules, project = self.rules, self.context.project
        for offer, line in self.offers.items():
            line.setVisible(offer.is_open_under(rules))
        self._worker.start(
            lambda _report: flagged_terms(project, rules.checked()),
            partial(self._present, rules),
            self._refuse,
        )

    def _refuse(self, error: BaseException) -> None:
        if not isinstance(error, Cancelled):
            self._present(Rules(), [])
            self._nothing.say(_("These rules cannot be saved"), message_for(error))

    def _present(self, rules: Rules, flagged: list[FlaggedTerm]) -> None:
        self.flagged = flagged
        rows = [[term.text, " ".join(each.text for each in term.breaches)] for term in flagged[:_MOST_SHOWN]]
        self.table.fill([_("Full form"), _("What is wrong")], rows)
        self._nothing.say(_("No answer breaks these rules") if rules else _("This list has no rules."))
        self._faces.setCurrentIndex(bool(flagged))
        self.count.setText(count_line(flagged) if flagged else "")
        self.correct.setEnabled(bool(flagged))

    def _save_and_correct(self) -> None:
        self.accept()
        if self.result() and (
            flagged := wait_for(self, _("Saving"), lambda _r: flagged_terms(self.context.project))
        ):
            correct_answers(self.context, flagged)

    def apply(self) -> None:
        change_rules(self.context.project, self.rules)

    def done(self, result: int) -> None:
        self._typing.stop()
        self._worker.stop()
        super().done(result)
