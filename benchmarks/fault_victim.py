"""The work that benchmarks.faults interrupts."""

import itertools
import os
import random
import threading
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from core.asking.server import Server
from core.chinese import folded
from core.formats.term_lists.reading import pasted_term_list
from core.standing import Status
from core.tags import tags_of
from db.asking.pasting import next_question, record_question, take_reply
from db.asking.questions import Request
from db.asking.running import Run
from db.documents.library import add_documents, list_documents
from db.history.terms import read_terms
from db.labelling.audits import draw_sample
from db.labelling.decisions import Decision, decide
from db.labelling.queues import Order, next_terms
from db.labelling.unchecked import fill
from db.learning.predictions import Suggestion
from db.learning.replies import read_replies
from db.learning.training import retrain
from db.lifecycle.opening import create_project, open_project
from db.queries.browse import Filter, find_terms
from db.store.project import Project
from db.team.incoming import read_incoming
from db.team.merging import merge
from db.transfer.importing import import_table
from tests.chat_server import chat_server, reply_to, streams

_CHARACTERS = "北京大学环境影响评价中国科学院城市轨道交通研究生委员会技术发展"
_TERMS_A_BATCH, _DOCUMENTS_A_BATCH, _TERMS_A_QUESTION = 200, 5, 20


def _terms(batch: int) -> list[str]:
    chance = random.Random(batch)
    return [f"{''.join(chance.choices(_CHARACTERS, k=4))}第{batch}批{row}" for row in range(_TERMS_A_BATCH)]


def _short(text: str) -> str:
    return text[0] + text[2]


def _ids(project: Project, batch: int) -> list[int]:
    return list(find_terms(project, Filter(f"第{batch}批")))


def import_batch(project: Project, batch: int) -> None:
    import_table(project, pasted_term_list("\n".join(_terms(batch))))


def _merge(project: Project, batch: int) -> None:
    path = Path(project.location).with_name(f"other{batch}")
    with create_project(path, "none", "other") as other:
        import_table(other, pasted_term_list("".join(f"{text}\t{_short(text)}\n" for text in _terms(batch))))
    merge(project, [read_incoming(path)])


def _add_documents(project: Project, batch: int) -> None:
    paths = [Path(project.location).with_name(f"{batch}-{each}.txt") for each in range(_DOCUMENTS_A_BATCH)]
    for path, text in zip(paths, _terms(batch), strict=False):
        path.write_text(f"{text}（以下简称{_short(text)}）负责此事。\n" * 50, "utf-8")
    add_documents(project, paths)


def _fill(project: Project, batch: int) -> None:
    import_batch(project, batch)
    suggested = {
        term.id: Suggestion(_short(term.text), tags_of(term.text, _short(term.text)) or "", 0.9, "rule")
        for term in read_terms(project, _ids(project, batch))
    }
    fill(project, suggested)
    draw_sample(project)


def _new_request(project: Project, batch: int) -> Request:
    """Import a batch, and ask for its first terms to go to a model that is named after it."""
    import_batch(project, batch)
    return Request(str(batch), first=_ids(project, batch)[:_TERMS_A_QUESTION])


def _ask_a_server(project: Project, batch: int) -> None:
    with chat_server() as server:
        server.otherwise = streams(lambda question: reply_to(question, _short))
        Run(project, _new_request(project, batch), _TERMS_A_QUESTION).ask(Server(server.address))


def _ask_by_paste(project: Project, batch: int) -> None:
    request = _new_request(project, batch)
    question = next_question(project, request, _TERMS_A_QUESTION)
    record_question(project, question)
    take_reply(project, request.model, reply_to(question.text, _short))


def _share_of_terms(project: Project, batch: int) -> float:
    return len(_ids(project, batch)) / _TERMS_A_BATCH


def _share_filled(project: Project, batch: int) -> float:
    found = read_terms(project, _ids(project, batch))
    return sum(term.status == Status.UNCHECKED for term in found) / _TERMS_A_BATCH


def _share_of_replies(project: Project, batch: int) -> float:
    stored = read_replies(project).get(str(batch), {})
    asked = _terms(batch)[:_TERMS_A_QUESTION]
    return sum(stored.get(folded(text)) == _short(text) for text in asked) / _TERMS_A_QUESTION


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
    "fill": Work(_fill, _share_filled),
    "ask": Work(_ask_a_server, _share_of_replies),
    "paste": Work(_ask_by_paste, _share_of_replies),
    "train": Work(lambda project, _batch: retrain(project, "crf")),
}
MODES = ("label", *WORK, "migrate")


def label_next(project: Project) -> tuple[str, str]:
    [term] = read_terms(project, next_terms(project, Order.IMPORTED))
    answer = _short(term.text)
    decide(project, [Decision(term.id, (answer,))])
    return term.text, answer


def work_until_killed(path: Path, mode: str, pipe: Connection) -> None:
    """Label beside the mode's work. Send each decision, and each batch's number, once it is saved."""
    if mode == "migrate":
        pipe.send("ready")
        open_project(path, "annotator")
        time.sleep(60)
    project, sending = open_project(path, "annotator"), threading.Lock()

    def acknowledge(what: object) -> None:
        with sending:
            pipe.send(what)

    def in_background() -> None:
        try:
            for batch in itertools.count(1):
                WORK[mode].run(project, batch)
                acknowledge(batch)
        except Exception:
            # The benchmark reports a process that ends by itself.
            traceback.print_exc()
            os._exit(1)

    acknowledge("ready")
    if mode in WORK:
        threading.Thread(target=in_background, daemon=True).start()
    for _term in range(_TERMS_A_BATCH - 10):
        acknowledge(label_next(project))
        time.sleep(0.01)  # With no pause, the other writer would never get its turn.
    time.sleep(60)
