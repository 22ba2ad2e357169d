"""Making segmenters for a project, and scoring them. Each call can run in a child process."""

from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import select

from core.artefact import Artefact
from core.i18n import _
from core.progress import Reporter, silent
from core.segmentation import workflow
from core.segmentation.catalogue import load_segmenter
from core.segmentation.word_scores import WordScores
from db.learning.stored_models import add_segmenter, list_segmenters, read_project_segmenter
from db.store.project import Project
from db.store.schema import segmenters


def _keep(project: Project, artefact: Artefact, name: str) -> int:
    taken = list_segmenters(project)
    name = f"{name} ({len(taken) + 1})" if name in taken.values() else name
    return add_segmenter(project, load_segmenter(artefact), name)


def keep_once(project: Project, artefact: Artefact, name: str) -> str:
    """Store a segmenter unless the project already has it, and return its name in the project."""
    with project.read() as connection:
        known = connection.scalar(select(segmenters.c.id).where(segmenters.c.checksum == artefact.checksum))
    segmenter_id = known or _keep(project, artefact, name)
    return list_segmenters(project)[segmenter_id]


def train_and_keep(
    project: Project,
    segmented: Path,
    kind: str,
    word_lists: Sequence[Path],
    name: str,
    report: Reporter = silent,
) -> int:
    return _keep(project, workflow.train_segmenter(segmented, kind, word_lists, report), name)


def keep_dictionary(project: Project, word_lists: Sequence[Path], report: Reporter = silent) -> int:
    name = _("jieba with {name}").format(name=word_lists[0].stem)
    return _keep(project, workflow.dictionary_segmenter(word_lists, report), name)


def keep_file(project: Project, path: Path, report: Reporter = silent) -> int:
    return _keep(project, workflow.read_segmenter(path), path.stem)


def score_all(project: Project, gold: Path, report: Reporter = silent) -> dict[int | None, WordScores]:
    """Score the project's segmenters on a gold file, by id, with None for jieba."""
    return {
        each: workflow.score(read_project_segmenter(project, each), gold, report)
        for each in (None, *list_segmenters(project))
    }
