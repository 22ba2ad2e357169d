"""Sharing work out and bringing it back, by file or through a server."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLayout, QWidget

from core.errors import Cancelled
from core.i18n import _
from core.terms import trim
from db.store.location import EXTENSION
from db.team.incoming import read_incoming
from db.team.merging import merge
from db.team.packages import Plan, hand_out, plan_packages
from gui.common.dialogs import Dialog, ask, choose_files, choose_folder, tell
from gui.common.layouts import Item, column, form, panel, row, scrolled
from gui.common.widgets import TextBox, button, label, number_box
from gui.common.workers import wait_for
from gui.project.context import ProjectContext
from gui.team.column_choice import ColumnChoice
from gui.team.contents_view import ContentsView
from gui.team.save_copy_dialog import SaveCopyDialog
from gui.welcome.server_dialog import ServerDialog


def merge_files(parent: QWidget, context: ProjectContext, paths: Sequence[Path] = ()) -> None:
    paths = paths or choose_files(
        parent, _("Merge"), {_("Jiancheng projects"): f"*{EXTENSION}"}, several=True
    )
    sources = wait_for(parent, _("Reading the file"), lambda _report: [read_incoming(path) for path in paths])
    preview = wait_for(parent, _("Merging"), partial(merge, context.project, sources, True))
    names = "\n".join(path.name for path in paths)
    text = f"{names}\n\n{preview.summary()}\n\n" + _("One Undo takes the whole merge back.")
    if ask(parent, _("Merge these files?"), text, _("Merge")):
        report = wait_for(parent, _("Merging"), partial(merge, context.project, sources, False))
        context.noticed.emit(report.summary().replace("\n", " · "), False)
        if report.conflicts:
            context.navigation.adjudicate.emit()


def _step(title: str, text: str, *controls: Item) -> QWidget:
    return panel(label(title, "heading"), label(text, "muted", wrap=True), *controls)


def _explained(field: QWidget, text: str) -> QLayout:
    return row(field, (label(text, "muted", wrap=True), 1))


class PackagesDialog(Dialog):
    """Shows what the packages will hold, before they are written."""

    def __init__(self, parent: QWidget, plan: Plan) -> None:
        super().__init__(parent, _("What the work packages hold"))
        self.plan = plan
        self.contents = ContentsView(plan.contents)
        shares = (
            _("{name}: {count:,} terms").format(name=each.annotator, count=len(each.rows))
            for each in plan.packages
        )
        self.build(
            label(" · ".join(shares), "muted", wrap=True),
            (self.contents, 1),
            ok=_("Choose a folder…"),
            width=640,
            height=self.contents.best_height + 170,
        )
        self.ok.setFocus()

    def apply(self) -> None:
        self.plan = replace(self.plan, contents=self.contents.chosen)


class Sharing(QWidget):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__()
        self.context = context
        self.names = TextBox(_("Annotators"), hint=_("Their names, with commas between"))
        self.overlap = number_box(_("Terms that everyone gets"), 0, 100, 10, "%")
        self.limit = number_box(_("Terms to share out"), 0, 1_000_000, 0)
        self.limit.setSpecialValueText(_("All"))
        self.checks = number_box(_("Checks for each person"), 0, 1000, 0)
        self.columns = ColumnChoice(context)
        self.make = button(_("Make work packages…"), self._make_packages, "primary")
        self.merge = button(_("Choose files to merge…"), partial(merge_files, self, context))
        on_server = context.project.is_server
        copy = (
            button(_("Copy to a file…"), lambda: SaveCopyDialog(self, context).run())
            if on_server
            else button(_("Copy to a server…"), self._copy_to_server)
        )
        sharing = _(
            "Each annotator gets a project file with their terms, the guidelines and the current model. "
            "Terms that everyone gets measure their agreement."
        )
        merging = _("You see what will change first. Merging a file twice does no harm.")
        serving = _(
            "On a PostgreSQL server everyone labels at once. "
            "Settings says how many people each term goes to. The project copies there and back."
        )
        self._fields = form(
            (_("Annotators"), self.names),
            (
                _("Terms to share out"),
                _explained(self.limit, _("Terms that someone has already are left out.")),
            ),
            (_("Terms that everyone gets"), row(self.overlap, None)),
            (
                _("Checks for each person"),
                _explained(self.checks, _("Labelled terms, mixed in without their answers.")),
            ),
            (_("Columns that the team sees"), self.columns),
        )
        for box in (self.limit, self.overlap, self.checks):
            box.setFixedWidth(110)
        steps = (
            _step(_("1. Share out the unlabelled terms"), sharing, self._fields, row(self.make, None)),
            _step(_("2. Merge the files that come back"), merging, row(self.merge, None)),
            _step(_("Or work together on a server"), serving, row(copy, None)),
        )
        self.setLayout(column(scrolled(column(*steps, None, spacing=12))))

    def refresh(self) -> None:
        self.columns.refresh()
        self._fields.setRowVisible(self.columns, bool(self.columns.boxes))

    def _make_packages(self) -> None:
        names = list(filter(None, map(trim, re.split("[,，、;；]", self.names.text()))))
        if not names:
            self.names.setFocus()
            tell(self, _("Annotators"), _("Give each annotator a different name."))
            return
        project = self.context.project
        work = partial(
            plan_packages,
            project,
            names,
            self.overlap.value(),
            checks=self.checks.value(),
            limit=self.limit.value() or None,
        )
        plan = wait_for(self, _("Making work packages"), work)
        dialog = PackagesDialog(self, plan)
        if not dialog.run():
            return
        folder = choose_folder(self, _("Where to put the work packages"))
        made = wait_for(self, _("Making work packages"), partial(hand_out, project, dialog.plan, folder))
        lines = (
            _("{name}: {count:,} terms").format(name=path.name, count=count) for path, count in made.items()
        )
        tell(self, _("Send each person their file"), "\n".join([str(folder), "", *lines]))

    def _copy_to_server(self) -> None:
        text = _("The database must exist and be empty.")
        ServerDialog(self, _("Copy to a server"), text, _("Copy"), self._copy).run()

    def _copy(self, target: str) -> None:
        if not SaveCopyDialog(self, self.context, target).run():
            raise Cancelled
