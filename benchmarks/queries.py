"""Searching, filtering, sorting and queueing 100,000 terms that have three columns of the user's own.

python -m benchmarks.queries
"""

import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.driving import scratch_home, write_sheet
from core.formats.term_lists.reading import read_term_list
from core.segmentation.catalogue import default_segmenter
from core.standing import Status
from db.labelling.decisions import mark_null
from db.labelling.queues import ColumnOrder, next_terms
from db.labelling.tidying import look_alikes
from db.lifecycle.opening import create_project
from db.queries.browse import Filter, OwnColumn, browse_rows, find_terms
from db.queries.conditions import SEVERAL_ANSWERS, Condition, Field, Operator, parse_condition
from db.store.project import Project
from db.transfer.importing import import_table

TERMS, LABELLED = 100_000, 5000
CATEGORY, VOLUME = COLUMNS = "类别", "月搜索量"


def where(*conditions: str) -> Filter:
    return Filter(conditions=tuple(parse_condition(each, COLUMNS) for each in conditions))


FILTERS = {
    "everything": Filter(),
    "one character": Filter("大", in_notes=True),
    "two words": Filter("北京 公司", in_notes=True),
    "pinyin": Filter("daxue", in_notes=True),
    "one letter": Filter("g", in_notes=True),
    "two words of pinyin": Filter("beijing gongsi", in_notes=True),
    "regular expression": Filter("委员会$", regex=True, in_notes=True),
    "regular expression with a back-reference": Filter(r"(.)\1", regex=True, in_notes=True),
    "word structure": Filter("2+2+2", in_notes=True),
    "word structure by parts of speech": Filter("n+v", in_notes=True),
    "what 北大 stands for": Filter("北大", reverse=True),
    "a status": Filter(statuses=(Status.UNLABELLED,)),
    "a length": Filter(length=(8, 12)),
    "a term that lacks 公司": Filter(conditions=(Condition(Field.TERM, Operator.LACKS, "公司"),)),
    "any column that matches": Filter(conditions=(Condition(Field.ANY_COLUMN, Operator.MATCHES, "^高"),)),
    "any column that contains": Filter(conditions=(Condition(Field.ANY_COLUMN, Operator.CONTAINS, "高"),)),
    "a column that matches": where(f"{CATEGORY}~~^高"),
    "everything, by pinyin": Filter(sort="term"),
    "everything, by answer": Filter(sort="label", descending=True),
    "everything, by status": Filter(sort="status", descending=True),
    "everything, by prediction": Filter(sort="prediction"),
    "several answers": Filter(conditions=(SEVERAL_ANSWERS,)),
    "a category": where(f"{CATEGORY}=高校"),
    "all but a category": where(f"{CATEGORY}!=高校"),
    "a number above": where(f"{VOLUME}>1000"),
    "a category and a number": where(f"{CATEGORY}=高校", f"{VOLUME}>1000"),
    "everything, by a number": Filter(sort=OwnColumn(VOLUME), descending=True),
    "everything, by a category": Filter(sort=OwnColumn(CATEGORY)),
}


def add_columns(path: Path) -> None:
    chance = random.Random(0)
    header, *lines = path.read_text("utf-8").splitlines()
    rows = (
        f"{line},{chance.choice(['高校', '企业', '机关', '术语'])},{chance.randrange(50_000)}"
        for line in lines
    )
    path.write_text("\n".join([",".join([header, *COLUMNS]), *rows]), "utf-8")


def first_rows(project: Project, wanted: Filter) -> None:
    browse_rows(project, find_terms(project, wanted)[:64])


def show(name: str, work: Callable[[], object], runs: int = 5) -> None:
    times = []
    for _run in range(runs):
        started = time.process_time()
        work()
        times.append(1000 * (time.process_time() - started))
    print(
        f"{name:45} median {np.median(times):6.0f} ms of CPU time, first run {times[0]:6.0f} ms", flush=True
    )


def main(folder: Path) -> None:
    write_sheet(sheet := folder / "terms.csv", TERMS, LABELLED)
    add_columns(sheet)
    with create_project(folder / "large.jiancheng", "none", "annotator") as project:
        show("import", lambda: import_table(project, read_term_list(sheet)), 1)
        print(f"The project file: {Path(project.location).stat().st_size / 2**20:.0f} MB")
        # The window has done this by the time of its first card.
        show("loading the segmenter", lambda: default_segmenter().cut("简称"), 1)
        for name, wanted in FILTERS.items():
            show(name, partial(first_rows, project, wanted))
        show("look-alikes", partial(look_alikes, project), 1)
        mark_null(project, next_terms(project, ColumnOrder(VOLUME), LABELLED))
        for order in (ColumnOrder(VOLUME), ColumnOrder(VOLUME, False), ColumnOrder(CATEGORY)):
            show(f"next term, {order.label}", partial(next_terms, project, order))


if __name__ == "__main__":
    with scratch_home() as home:
        main(home)
