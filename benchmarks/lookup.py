"""How often a short form is matched to its full form, and how long a large look-up takes.

python -m benchmarks.lookup [--dev] [--speed]
"""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from unittest import mock

from benchmarks import datasets
from benchmarks.common import ROOT
from benchmarks.lookup_training import Pair, pairs_of
from core.known.answers import Statement
from core.known.bundled import all_bundled_statements
from core.lookup.matching import SURE, FullForms, Match, look_up
from db.history.terms import status_counts
from db.lifecycle.opening import open_project

HEADER = ("Right", "One by one", "Sure", "Sure and right", "Absent, sure", "The same, one by one")
FOLDS, TERMS, SHORT_FORMS = 5, 100_000, 10_000


def _best(shorts: Sequence[str], full_forms: Sequence[str], alone: bool = False) -> list[Match | None]:
    own = FullForms((), [Statement(each, None, "term", "") for each in full_forms])
    groups = [[each] for each in shorts] if alone else [shorts]
    return [next(iter(found), None) for group in groups for found in look_up(group, own)]


def score(pairs: Sequence[Pair]) -> list[float]:
    """Score one list. For the absent forms, each fifth of its full forms is taken out in turn."""
    meant = defaultdict(set)
    for full, short in pairs:
        meant[short].add(full)
    shorts, full_forms = list(meant), list(dict(pairs))
    # Shuffled, so that the order of the two columns cannot give an answer away.
    random.Random(0).shuffle(full_forms)

    def is_right(short: str, match: Match | None) -> bool:
        return match is not None and match.full_form in meant[short]

    def is_sure(match: Match | None) -> bool:
        return match is not None and match.probability >= SURE

    together = dict(zip(shorts, _best(shorts, full_forms), strict=True))
    absent, absent_alone = [], []
    for fold in range(FOLDS):
        gone = set(full_forms[fold::FOLDS])
        left, orphans = (
            [each for each in full_forms if each not in gone],
            [s for s in shorts if meant[s] <= gone],
        )
        found = dict(zip(shorts, _best(shorts, left), strict=True))
        # The full form may be a built-in one too, and that is no false match.
        absent += [is_sure(found[each]) and not is_right(each, found[each]) for each in orphans]
        singly = zip(orphans, _best(orphans, left, alone=True), strict=True)
        absent_alone += [is_sure(match) and not is_right(short, match) for short, match in singly]
    marks = [
        [is_right(*each) for each in together.items()],
        list(map(is_right, shorts, _best(shorts, full_forms, alone=True))),
        [is_sure(each) for each in together.values()],
        [is_right(short, match) for short, match in together.items() if is_sure(match)],
        absent,
        absent_alone,
    ]
    return [100 * mean(each) for each in marks]


def dev_lists() -> dict[str, list[Pair]]:
    names = pairs_of(datasets.names("dev"))
    return {
        "PKU dev": pairs_of(datasets.pku("dev")),
        "companies": [each for each in names if each[0].endswith("公司")][:600],
        "schools": [each for each in names if each[0].endswith(("学", "学院", "学校"))][:600],
        "neighbours": sorted(names)[2000:2600],
    }


def accuracy(lists: dict[str, list[Pair]]) -> None:
    print("List", *HEADER, sep="\t")
    rows = []
    # The built-in lists state some of the answers, so only their full forms take part, as rivals.
    rivals = FullForms((), all_bundled_statements())
    for name, pairs in lists.items():
        with mock.patch("core.lookup.matching.built_in", lambda: rivals):
            rows.append(score(pairs))
        print(name, *(f"{each:.1f}" for each in rows[-1]), sep="\t", flush=True)
    print("Mean", *(f"{mean(column):.1f}" for column in zip(*rows, strict=True)), sep="\t")


def speed() -> None:
    """Time the whole command, from a sheet and a project to the sheet with its matches."""
    chance = random.Random(0)
    pairs = pairs_of(datasets.names("train") + datasets.names("dev") + datasets.pku("train"))
    full_forms = dict.fromkeys(full for full, _short in pairs)
    while len(full_forms) < TERMS:
        full_forms[chance.choice(pairs)[0] + chance.choice(("分部", "办事处", "服务中心"))] = None
    shorts = chance.sample(sorted({short for _full, short in pairs}), SHORT_FORMS)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "terms.csv").write_text("\n".join(["全称", *full_forms]), "utf-8")
        Path(folder, "short.csv").write_text("\n".join(["简称", *shorts]), "utf-8")
        program = [sys.executable, str(ROOT / "main.py")]
        subprocess.run([*program, "import", "p.jiancheng", "terms.csv"], cwd=folder, capture_output=True)
        with open_project(Path(folder, "p.jiancheng")) as project:
            count = sum(status_counts(project).values())
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
        command = ["lookup", "--input", "short.csv", "--project", "p.jiancheng", "--out", "matched.xlsx"]
        subprocess.run([*program, *command], cwd=folder, capture_output=True).check_returncode()
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{SHORT_FORMS:,} short forms against {count:,} terms: {seconds:.1f} s of CPU time,")
    print(f"{time.monotonic() - start:.1f} s by the clock, at most {after.ru_maxrss / 1024:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true", help="score the lists for tuning")
    parser.add_argument("--speed", action="store_true")
    arguments = parser.parse_args()
    if arguments.speed:
        speed()
    elif arguments.dev:
        accuracy(dev_lists())
    else:
        accuracy({name: pairs_of(datasets.real_list(name)) for name in datasets.SCORING_LISTS})


if __name__ == "__main__":
    main()
