"""Kill a process at random points of its work, and look for anything acknowledged that is lost.

python -m benchmarks.faults [RUNS]
"""

import gzip
import itertools
import multiprocessing
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import ROOT
from core.formats.term_lists.reading import pasted_term_list
from db.documents.library import add_documents, list_documents
from db.history.terms import finished_terms, read_terms
from db.labelling.decisions import Decision, decide
from db.labelling.queues import Order, next_terms
from db.learning.training import retrain
from db.lifecycle.checking import check_project
from db.lifecycle.format_version import stored_version
from db.lifecycle.migrations import migrate
from db.lifecycle.opening import create_project, open_project
from db.queries.browse import Filter, find_terms
from db.store.project import Project
from db.store.schema import VERSION
from db.team.incoming import read_incoming
from db.team.merging import merge
from db.transfer.importing import import_table

FORMAT_1 = ROOT / "tests/db/lifecycle/format-1.jiancheng.gz"
_CHARACTERS = "北京大学环境影响评价中国科学院城市轨道交通研究生委员会技术发展"
_TERMS_A_BATCH, _DOCUMENTS_A_BATCH = 200, 5


def _terms(batch: int) -> list[str]:
    chance = random.Random(batch)
    return [f"{''.join(chance.choices(_CHARACTERS, k=4))}第{batch}批{row}" for row in range(_TERMS_A_BATCH)]


def _import(project: Project, batch: int) -> None:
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
    "import": Work(_import, _share_of_terms),
    "merge": Work(_merge, _share_of_terms),
    "documents": Work(_add_documents, _share_of_documents),
    "train": Work(lambda project, _batch: retrain(project, "crf")),
}
MODES = ("label", *WORK, "migrate")


def _label_next(project: Project) -> tuple[str, str]:
    [term] = read_terms(project, next_terms(project, Order.IMPORTED))
    answer = term.text[0] + term.text[2]
    decide(project, [Decision(term.id, (answer,))])
    return term.text, answer


def _work_until_killed(path: Path, mode: str, pipe: Connection) -> None:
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
        acknowledge(_label_next(project))
        time.sleep(0.01)  # With no pause, the other writer would never get its turn.
    time.sleep(60)


def _kill_at_random(path: Path, mode: str, seed: int) -> tuple[list, list[str]]:
    """What was acknowledged, and any problem."""
    # Forked from a process that has the imports done, so that the kill falls in the work itself.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["benchmarks.faults", "benchmarks.warm_imports"])
    receiver, sender = context.Pipe(duplex=False)
    victim = context.Process(target=_work_until_killed, args=(path, mode, sender))
    victim.start()
    sender.close()
    receiver.recv()
    time.sleep(random.Random(seed).uniform(0.01, 0.3 if mode == "migrate" else 0.8))
    problems = [] if victim.is_alive() else ["the process ended by itself"]
    victim.kill()
    victim.join()
    acknowledged = []
    try:
        while True:
            acknowledged.append(receiver.recv())
    except EOFError:
        return acknowledged, problems


def _labels(project: Project) -> set[tuple]:
    return {(term.text, *term.answers) for term in finished_terms(project)}


def _upgraded(path: Path) -> Project:
    """Without rebuilding its models, which would take most of the run's time."""
    project = Project(str(path))
    if stored_version(project) < VERSION:
        migrate(project)
    return project


def _kill_a_migration(folder: Path, seed: int) -> tuple[Counter[str], list[str]]:
    path, untouched = folder / "victim", folder / "untouched"
    for each in (path, untouched):
        each.write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    _acknowledged, problems = _kill_at_random(path, "migrate", seed)
    with Project(str(path)) as project:
        was_cut_short = stored_version(project) < VERSION
    with _upgraded(path) as project, _upgraded(untouched) as expected:
        problems += [f"lost: {each}" for each in _labels(expected) - _labels(project)] + check_project(
            project
        )
    return Counter({"migrations cut short": was_cut_short}), problems


def run_once(seed: int) -> tuple[Counter[str], list[str]]:
    """How much was acknowledged, and what was wrong afterwards."""
    mode = MODES[seed % len(MODES)]
    with tempfile.TemporaryDirectory() as folder:
        if mode == "migrate":
            return _kill_a_migration(Path(folder), seed)
        path = Path(folder, "victim")
        with create_project(path, "none", "annotator") as project:
            _import(project, 0)
            before = [_label_next(project) for _term in range(10)]
        acknowledged, problems = _kill_at_random(path, mode, seed)
        decisions = [each for each in acknowledged if isinstance(each, tuple)]
        batches = len(acknowledged) - len(decisions)
        with open_project(path) as project:
            problems += [
                f"lost: {each}" for each in {*before, *decisions} - _labels(project)
            ] + check_project(project)
            if share_kept := mode in WORK and WORK[mode].share_kept:
                shares = [share_kept(project, batch) for batch in range(1, batches + 2)]
                if shares[:-1] != [1] * batches or shares[-1] not in (0, 1):
                    problems.append(f"{mode}: these shares of its batches were kept: {shares}")
    return Counter({"decisions": len(decisions), f"batches ({mode})": batches}), problems


def main(runs: int) -> int:
    counts: Counter[str] = Counter()
    problems = 0
    for seed in range(runs):
        acknowledged, found = run_once(seed)
        counts += acknowledged
        problems += len(found)
        for problem in found:
            print(f"Run {seed}: {problem}", flush=True)
    print(
        f"{runs:,} kills, {problems} problems",
        *(f"{name}: {count:,}" for name, count in counts.items()),
        sep="\n",
    )
    return int(bool(problems))


if __name__ == "__main__":
    from benchmarks.faults import main as by_its_own_name

    sys.exit(by_its_own_name(int(sys.argv[1]) if sys.argv[1:] else 1000))
