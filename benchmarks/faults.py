"""Kill a process at random points of its work, and look for anything acknowledged that is lost.

python -m benchmarks.faults [RUNS]
"""

import gzip
import multiprocessing
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.common import ROOT
from benchmarks.fault_victim import MODES, WORK, import_batch, label_next, work_until_killed
from db.history.terms import finished_terms
from db.lifecycle.checking import check_project
from db.lifecycle.format_version import stored_version
from db.lifecycle.migrations import migrate
from db.lifecycle.opening import create_project, open_project
from db.store.project import Project
from db.store.schema import VERSION

OLD_PROJECTS = [ROOT / f"tests/db/lifecycle/format-{number}.jiancheng.gz" for number in range(1, VERSION)]


def _kill_at_random(path: Path, mode: str, seed: int) -> tuple[list, list[str]]:
    """Start a process and kill it. Return what it acknowledged, and any problems."""
    # Forked from a process that has the imports done, so that the kill falls in the work itself.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["benchmarks.fault_victim", "benchmarks.warm_imports"])
    receiver, sender = context.Pipe(duplex=False)
    victim = context.Process(target=work_until_killed, args=(path, mode, sender))
    victim.start()
    sender.close()
    receiver.recv()
    chance = random.Random(seed)
    acknowledged: list = []
    # Half the runs let one batch through first, however slow the machine is.
    if mode in WORK and chance.random() < 0.5:
        while 1 not in acknowledged and receiver.poll(60):
            acknowledged.append(receiver.recv())
    time.sleep(chance.uniform(0.01, 0.3 if mode == "migrate" else 0.8))
    problems = [] if victim.is_alive() else ["the process ended by itself"]
    victim.kill()
    victim.join()
    try:
        while True:
            acknowledged.append(receiver.recv())
    except EOFError:
        return acknowledged, problems


def _labels(project: Project) -> set[tuple]:
    return {(term.text, *term.answers) for term in finished_terms(project)}


def _upgraded(path: Path) -> Project:
    """Open and upgrade a project without rebuilding its models, which would take most of the time."""
    project = Project(str(path))
    if stored_version(project) < VERSION:
        migrate(project)
    return project


def _kill_a_migration(folder: Path, seed: int) -> tuple[Counter[str], list[str]]:
    path, untouched = folder / "victim", folder / "untouched"
    old_project = OLD_PROJECTS[seed // len(MODES) % len(OLD_PROJECTS)]
    for each in (path, untouched):
        each.write_bytes(gzip.decompress(old_project.read_bytes()))
    _acknowledged, problems = _kill_at_random(path, "migrate", seed)
    with Project(str(path)) as project:
        was_cut_short = stored_version(project) < VERSION
    with _upgraded(path) as project, _upgraded(untouched) as expected:
        problems += [f"lost: {each}" for each in _labels(expected) - _labels(project)] + check_project(
            project
        )
    return Counter({"migrations cut short": was_cut_short}), problems


def run_once(seed: int) -> tuple[Counter[str], list[str]]:
    """Make one kill. Return counts of what was acknowledged, and what was wrong afterwards."""
    mode = MODES[seed % len(MODES)]
    with tempfile.TemporaryDirectory() as folder:
        if mode == "migrate":
            return _kill_a_migration(Path(folder), seed)
        path = Path(folder, "victim")
        with create_project(path, "none", "annotator") as project:
            import_batch(project, 0)
            before = [label_next(project) for _term in range(10)]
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
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1000))
