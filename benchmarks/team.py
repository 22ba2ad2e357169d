"""Twenty annotators, each a process, make 1,000 decisions each on one PostgreSQL server on loopback.

python -m benchmarks.team
"""

import multiprocessing
import sys
import time

import numpy as np

from benchmarks.postgres import running_server
from core.formats.term_lists.reading import pasted_term_list
from core.pinyin import syllables
from db.labelling.decisions import Decision, decide
from db.labelling.queues import Order, next_terms
from db.lifecycle.checking import check_project
from db.lifecycle.opening import create_project, open_project
from db.store.schema import judgements
from db.store.settings import change_settings
from db.transfer.importing import import_table

ANNOTATORS, DECISIONS, VOTES = 20, 1000, 2


def annotate(url: str, name: str) -> list[tuple[int, str, float]]:
    made = []
    syllables("简称")  # Its dictionary loads before the first decision, as in the window.
    with open_project(url, name, patience=5) as project:
        for _decision in range(DECISIONS):
            started = time.perf_counter()
            [term_id] = next_terms(project, Order.IMPORTED)
            decide(project, [Decision(term_id, ("中",))])
            made.append((term_id, name, 1000 * (time.perf_counter() - started)))
    return made


def main() -> int:
    with running_server(durable=True) as server, create_project(server.new_database(), "none") as project:
        import_table(
            project, pasted_term_list("\n".join(f"第{n}中学" for n in range(ANNOTATORS * DECISIONS)))
        )
        change_settings(project, votes_needed=VOTES)
        started = time.perf_counter()
        with multiprocessing.get_context("spawn").Pool(ANNOTATORS) as pool:
            shares = pool.starmap(annotate, [(project.location, f"a{n}") for n in range(ANNOTATORS)], 1)
        seconds = time.perf_counter() - started
        made = [each for share in shares for each in share]
        with project.read() as connection:
            stored = [(row.term_id, row.annotator) for row in connection.execute(judgements.select())]
        lost = len({each[:2] for each in made} - set(stored))
        doubled = len(stored) - len(set(stored))
        too_many = int((np.bincount([term_id for term_id, _name in stored]) > VOTES).sum())
        problems = check_project(project)
    p95 = np.percentile([milliseconds for _term, _name, milliseconds in made], 95)
    print(f"{len(made):,} decisions in {seconds:.0f} s; {p95:.0f} ms at the 95th percentile")
    print(
        f"Lost {lost}, doubled {doubled}, terms with over {VOTES} votes {too_many}, problems {len(problems)}"
    )
    return int(any((lost, doubled, too_many, problems)))


if __name__ == "__main__":
    sys.exit(main())
