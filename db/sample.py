"""The sample project."""

from pathlib import Path

import resources
from core.formats.table import open_table
from db.importing import import_table
from db.opening import create_project
from db.steps import forget_steps


def create_sample(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with create_project(path) as project:
        import_table(project, open_table(resources.FOLDER / "sample_terms.txt"), keep_cells=False)
        # One Undo too many should not empty the sample.
        forget_steps(project)
