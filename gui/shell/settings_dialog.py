"""Settings of the person and of the project."""

from dataclasses import asdict

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from core.i18n import LANGUAGES, _
from core.models.kinds import KINDS, kind_title
from core.people import annotator_key, name_of, shown_names
from core.preferences import Preferences, installation_mark
from core.terms import checked_name
from db.history.terms import annotators
from db.learning.stored_models import change_starter
from db.store.settings import change_settings, read_settings
from gui.common.dialogs import Dialog
from gui.common.layouts import Field, add_fields, column, form, row, scrolled
from gui.common.widgets import DropDown, TextBox, label, number_box
from gui.common.workers import wait_for
from gui.project.context import ProjectContext


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, preferences: Preferences, context: ProjectContext | None) -> None:
        super().__init__(parent, _("Settings"))
        self._preferences, self._context = preferences, context
        self._name = name_of(context.project.annotator) if context else preferences.annotator
        self.annotator = TextBox(_("Your name"), self._name)
        self.changed_annotator = False
        self.identity: DropDown | None = None
        system = {"": _("As the system")}
        self.language = DropDown(_("Language"), system | LANGUAGES, preferences.language)
        self.theme = DropDown(
            _("Theme"), system | {"light": _("Light"), "dark": _("Dark")}, preferences.theme
        )
        fields = form(
            (_("Your name"), self.annotator), (_("Language"), self.language), (_("Theme"), self.theme)
        )
        if context:
            heading = label(_("This project"), "heading")
            heading.setContentsMargins(0, 10, 0, 0)
            fields.addRow(heading)
            add_fields(fields, *self._identity_fields(context), *self._project_fields(context))
        body = scrolled(column(fields, None))
        self.build((body, 1), ok=_("Save"), width=720, height=620 if context else 280)

    def _identity_fields(self, context: ProjectContext) -> list[Field]:
        """Return the fields for saying that a namesake is the user on another computer, if any."""
        here = annotator_key(self._name, installation_mark())
        keys = {*annotators(context.project), here}
        self._namesakes = {
            key: name
            for key, name in shown_names(keys).items()
            if name_of(key) == self._name and key not in (here, self._name)
        }
        if not self._namesakes or context.project.annotator == self._name:
            return []
        titles = {
            key: _("The same person as {name}").format(name=name) for key, name in self._namesakes.items()
        }
        titles = {here: _("A different person from my namesakes")} | titles
        self.identity = DropDown(_("I am"), titles, context.project.annotator)
        return [(_("I am"), self.identity)]

    def _project_fields(self, context: ProjectContext) -> tuple[Field, ...]:
        self._settings = settings = read_settings(context.project)
        starters = {
            "general": _("General starter: terms and names of all kinds"),
            "names": _("Names starter: organisations and places"),
            "none": _("No starter: learn from my labels alone"),
        }
        self.starter = DropDown(_("Start from"), starters, settings.starter)
        self.kind = DropDown(_("Kind of model"), {kind: kind_title(kind) for kind in KINDS}, settings.kind)
        self.retrain_after = number_box(
            _("Retrain after"), 0, 1_000_000, settings.retrain_after, " " + _("new labels")
        )
        self.retrain_after.setSpecialValueText(_("never"))
        self.votes_needed = number_box(_("Annotators for each term"), 1, 20, settings.votes_needed)
        self.blind_share = number_box(_("Cards with no suggestion"), 0, 100, settings.blind_share, "%")
        self.guidelines = QPlainTextEdit(settings.guidelines, tabChangesFocus=True)
        self.guidelines.setPlaceholderText(_("Shown beside the card, and sent with work packages"))
        self.guidelines.setFixedHeight(90)
        numbers = (self.retrain_after, self.votes_needed, self.blind_share)
        for each in numbers:
            each.setFixedWidth(170)
        return (
            (_("Start from"), self.starter),
            (_("Kind of model"), self.kind),
            *((each.accessibleName(), row(each, None)) for each in numbers),
            (_("Guidelines"), self.guidelines),
        )

    def apply(self) -> None:
        name = checked_name(self.annotator.text())
        if self._context:
            self._apply_to_project(self._context, name)
        if name != self._name:
            self._preferences.annotator, self.changed_annotator = name, True
        elif self._context and self.identity and self.identity.value != self._context.project.annotator:
            others = [key for key in self._preferences.also_me if key not in self._namesakes]
            self._preferences.also_me = others + [self.identity.value] * (
                self.identity.value in self._namesakes
            )
            self.changed_annotator = True
        self._preferences.language, self._preferences.theme = self.language.value, self.theme.value
        self._preferences.save()

    def _apply_to_project(self, context: ProjectContext, name: str) -> None:
        project = context.project
        chosen = {
            "kind": self.kind.value,
            "retrain_after": self.retrain_after.value(),
            "votes_needed": self.votes_needed.value(),
            "blind_share": self.blind_share.value(),
            "guidelines": self.guidelines.toPlainText().strip(),
            "assigned_to": self._settings.assigned_to and name,
        }
        # Only what was changed here, so that a teammate's change meanwhile stands.
        changes = {key: value for key, value in chosen.items() if value != asdict(self._settings)[key]}
        wait_for(self, _("Saving"), lambda _report: change_settings(project, **changes))
        if (starter := self.starter.value) != self._settings.starter:
            wait_for(self, _("Saving"), lambda _report: change_starter(project, starter))
        context.session.blind_share = self.blind_share.value()
