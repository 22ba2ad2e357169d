"""Work on the open project in a child process."""

from collections.abc import Callable
from typing import Any, TypeVar

from core.progress import Reporter
from db.lifecycle.opening import call_in_project
from db.store.project import Project
from gui.common.workers import in_child

Result = TypeVar("Result")


def in_project_child(
    project: Project, function: Callable[..., Result], *arguments: Any
) -> Callable[[Reporter], Result]:
    """Return work that calls `function(project, *arguments, report=...)` in another process."""
    in_its_process = in_child(
        call_in_project, project.location, project.annotator, function, *arguments, on_event=project.on_change
    )

    def work(report: Reporter) -> Result:
        project.verify()
        return in_its_process(report)

    return work
