"""The work that benchmarks.faults interrupts."""

import itertools
import random
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from core.formats.term_lists.reading import pasted_term_list
from db.documents.library import add_documents, list_documents
from db.history.terms import read_terms
from db.labelling.decisions import Decision, decide
from db.labelling.queues import Order, next_terms
from db.learning.training import retrain
from db.lifecycle.opening import create_project, open_project
from db.queries.browse import Filter, find_terms
from db.store.project import Project
from db.team.incoming import read_incoming
from db.team.merging import merge
from db.transfer.importing import import_table

_CHARACTERS = "北京大学环境影响评价中国科学院城市轨道交通研究生委员会技术发展"
_TERMS_A_BATCH, _DOCUMENTS_A_BATCH = 200, 5


def _terms(batch: int) -> list[str]:
    chance = random.Random(batch)
    return [f"{''.join(chance.choices(_CHARACTERS, k=4))}第{batch}批{row}" for row in range(_TERMS_A_BATCH)]


def import_batch(project: Project, batch: int) -> None:
    import_table(project, pasted_term_list("\n".join(_terms(batch))))


def _merge(project: Project, batch: int) -> None:
    path = Path(project.location).with_name(f"other{batch}")
    with create_project(path, "none", "other") as other:
        import_table(
            other, pasted_term_list("".join(f"{text}\t{text[0]}{text[2]}\n" for text in _terms(batch)))
        )
    merge(project, [read_incoming(path)])


def _add_documents(project: Project, batch: int) -> None:
    paths = [Path(project.location).with_name(f"{batch}-{each}.txt") for each in range(_DOCUMENTS_A_BATCH)]
    for path, text in zip(paths, _terms(batch), strict=False):
        path.write_text(f"{text}（以下简称{text[0]}{text[2]}）负责此事。\n" * 50, "utf-8")
    add_documents(project, paths)


def _share_of_terms(project: Project, batch: int) -> float:
    return len(find_terms(project, Filter(f"第{batch}批"))) / _TERMS_A_BATCH


def _share_of_documents(project: Project, batch: int) -> float:
    return (
        sum(Path(each.name).name.startswith(f"{batch}-") for each in list_documents(project))
        / _DOCUMENTS_A_BATCH
    )


class Work(NamedTuple):
    """What runs beside the labelling, batch after batch, and how much of a batch a project holds."""

    run: Callable[[Project, int], object]
    share_kept: Callable[[Project, int], float] | None = None


WORK = {
    "import": Work(import_batch, _share_of_terms),
    "merge": Work(_merge, _share_of_terms),
    "documents": Work(_add_documents, _share_of_documents),
    "train": Work(lambda project, _batch: retrain(project, "crf")),
}
MODES = ("label", *WORK, "migrate")


def label_next(project: Project) -> tuple[str, str]:
    [term] = read_terms(project, next_terms(project, Order.IMPORTED))
    answer = term.text[0] + term.text[2]
    decide(project, [Decision(term.id, (answer,))])
    return term.text, answer


def work_until_killed(path: Path, mode: str, pipe: Connection) -> None:
    """Sends each decision, and each batch's number, once it is acknowledged."""
    if mode == "migrate":
        pipe.send("ready")
        open_project(path, "annotator")
        time.sleep(60)
    project, sending = open_project(path, "annotator"), threading.Lock()

    def acknowledge(what: object) -> None:
        with sending:
            pipe.send(what)

    def in_background() -> None:
        for batch in itertools.count(1):
            WORK[mode].run(project, batch)
            acknowledge(batch)

    acknowledge("ready")
    if mode in WORK:
        threading.Thread(target=in_background, daemon=True).start()
    for _term in range(_TERMS_A_BATCH - 10):
        acknowledge(label_next(project))
        time.sleep(0.01)  # With no pause, the other writer would never get its turn.
    time.sleep(60)
