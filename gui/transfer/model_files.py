"""Exporting the active model as one file, and importing such a file."""

from PySide6.QtWidgets import QWidget

from core.i18n import _
from gui.common.dialogs import ask, choose_files, choose_target
from gui.common.replacing import write_or_ask
from gui.common.workers import wait_for
from gui.project.child_work import in_project_child
from gui.project.context import ProjectContext


def export_model_file(parent: QWidget, context: ProjectContext) -> None:
    from core.models.model_file import EXTENSION
    from db.learning.model_files import contents_notice, export_model

    project, title = context.project, _("Export the model")
    if ask(parent, title, contents_notice(project), _("Export…")):
        path = choose_target(parent, title, project.title, {_("Jiancheng models"): EXTENSION}, confirm=False)
        write_or_ask(
            parent, lambda force, report: in_project_child(project, export_model, path, force)(report)
        )
        context.report_saved(path.name)


def import_model_file(parent: QWidget, context: ProjectContext) -> None:
    from core.models.model_file import EXTENSION
    from db.learning.model_files import import_model, imported_notice

    [path] = choose_files(parent, _("Import a model"), {_("Jiancheng models"): f"*{EXTENSION}"})
    outcome = wait_for(parent, _("Loading the model…"), in_project_child(context.project, import_model, path))
    context.noticed.emit(imported_notice(outcome), False)
