"""The sample project."""

from pathlib import Path

import resources
from core.formats.term_lists.reading import read_term_list
from db.documents.library import add_documents
from db.history.undo import forget_steps
from db.lifecycle.opening import create_project
from db.transfer.importing import import_table


def create_sample(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with create_project(path) as project:
        import_table(project, read_term_list(resources.FOLDER / "sample_terms.txt"), keep_cells=False)
        add_documents(project, [resources.FOLDER / "documents" / "sample"])
        # One Undo too many should not empty the sample.
        forget_steps(project)
