"""Kill the process at random points in labelling, import and training, and look for lost decisions.

python -m benchmarks.faults [RUNS]
"""

import itertools
import json
import random
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from benchmarks.common import ROOT
from core.formats.term_lists.reading import pasted_term_list
from db.history.terms import finished_terms, read_terms, status_counts
from db.labelling.decisions import Decision, decide
from db.labelling.queues import Order, next_terms
from db.learning.training import retrain
from db.lifecycle.checking import check_project
from db.lifecycle.opening import create_project, open_project
from db.store.project import Project
from db.transfer.importing import import_table

IMPORTED_AT_ONCE = 1000
_CHARACTERS = "北京大学环境影响评价中国科学院城市轨道交通研究生委员会技术发展"
MODES = ("label", "import", "train")


def add_terms(project: Project, batch: int) -> None:
    chance = random.Random(batch)
    texts = (f"{''.join(chance.choices(_CHARACTERS, k=4))}{batch}号{row}" for row in range(IMPORTED_AT_ONCE))
    import_table(project, pasted_term_list("\n".join(texts)))


def label_next(project: Project) -> tuple[str, str]:
    [term] = read_terms(project, next_terms(project, Order.IMPORTED))
    answer = term.text[0] + term.text[2]
    decide(project, [Decision(term.id, (answer,))])
    return term.text, answer


def work_until_killed(path: str, mode: str) -> None:
    """Label without pause, and print each decision once it is acknowledged."""
    project = open_project(path, "annotator")

    def in_background() -> None:
        for batch in itertools.count(1):
            add_terms(project, batch) if mode == "import" else retrain(project, "crf")

    if mode == "train":
        retrain(project, "crf")  # Imports done, so that the kill falls in the work itself.
    print("ready", flush=True)
    if mode != "label":
        threading.Thread(target=in_background, daemon=True).start()
    while True:
        print(json.dumps(label_next(project)), flush=True)


def run_once(seed: int) -> tuple[int, list[str]]:
    """The number of acknowledged decisions, and what was wrong afterwards."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "victim.jiancheng"
        with create_project(path, "none", "annotator") as project:
            add_terms(project, 0)
            acknowledged = [label_next(project) for _term in range(10)]
        command = [sys.executable, "-m", "benchmarks.faults", str(path), MODES[seed % len(MODES)]]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as victim:
            assert victim.stdout is not None
            victim.stdout.readline()
            time.sleep(random.Random(seed).uniform(0.02, 0.8))
            problems = [] if victim.poll() is None else ["the process ended by itself"]
            victim.kill()
            acknowledged += [tuple(json.loads(line)) for line in victim.stdout if line.endswith("\n")]
        with open_project(path) as project:
            saved = {(term.text, *term.answers) for term in finished_terms(project)}
            problems += [f"lost: {each}" for each in acknowledged if each not in saved] + check_project(
                project
            )
            if sum(status_counts(project).values()) % IMPORTED_AT_ONCE:
                problems.append("half an import was kept")
    return len(acknowledged), problems


def main(runs: int) -> int:
    outcomes = [run_once(seed) for seed in range(runs)]
    problems = [
        f"run {seed}: {problem}" for seed, (_count, found) in enumerate(outcomes) for problem in found
    ]
    print(*problems, sep="\n")
    decisions = sum(count for count, _found in outcomes)
    print(f"{runs} kills, {decisions:,} acknowledged decisions, {len(problems)} problems")
    return int(bool(problems))


if __name__ == "__main__":
    if len(sys.argv) == 3:
        work_until_killed(*sys.argv[1:])
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 200))
