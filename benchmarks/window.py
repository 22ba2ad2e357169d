"""Key to next card, and Browse, with 100,000 terms.

python -m benchmarks.window
"""

import time
from pathlib import Path

import numpy as np

from benchmarks.driving import card_times, open_window, scratch_home, settle, wait_until, write_sheet
from core.formats.term_lists.reading import read_term_list
from core.standing import FINISHED
from db.labelling.queues import Order
from db.learning.predictions import refresh_suggestions
from db.lifecycle.opening import create_project
from db.queries.browse import Filter, browse_rows, find_terms
from db.store.project import Project
from db.store.settings import change_settings
from db.transfer.importing import import_table
from gui.browse.page import BrowsePage

TERMS, LABELLED, CARDS = 100_000, 5000, 150
FILTERS = {
    "reverse look-up": Filter("高法", reverse=True),
    "finished, by pinyin": Filter(statuses=FINISHED, sort="term"),
    "annotator": Filter(annotator="annotator"),
    "confidence": Filter(confidence=(0.5, 1.0)),
    "model wrong": Filter(model_right=False),
    "everything, by pinyin": Filter(sort="term"),
    "everything, by confidence": Filter(sort="confidence"),
}


def filter_milliseconds(project: Project, wanted: Filter) -> float:
    started = time.perf_counter()
    browse_rows(project, find_terms(project, wanted)[:64])
    return 1000 * (time.perf_counter() - started)


def show(name: str, times: list[float]) -> float:
    median, p95 = np.percentile(times, [50, 95])
    print(
        f"Key to next card, {name}: median {median:.0f} ms, 95th percentile {p95:.0f} ms ({len(times)} cards)"
    )
    return p95


def main(folder: Path) -> None:
    write_sheet(folder / "terms.csv", TERMS, LABELLED)
    path = folder / "large.jiancheng"
    with create_project(path, annotator="annotator") as project:
        import_table(project, read_term_list(folder / "terms.csv"))
        change_settings(project, retrain_after=0)
        refresh_suggestions(project)
        for name, wanted in FILTERS.items():
            times = [filter_milliseconds(project, wanted) for _run in range(5)]
            print(f"Filter, {name}: {np.median(times):.0f} ms")
    with open_window(path) as window:
        settle(window)
        context = window.context
        default = context.session.order
        for order in sorted(Order, key=lambda each: each == default):
            context.session.use_queue(order)
            idle = show(f"idle, {order.label.lower()}", card_times(CARDS))
        context.trainer.retrain()
        training = show("while training", card_times(10 * CARDS, lambda: context.trainer.training))
        wait_until(lambda: context.trainer.progress)
        predicting = show("while predicting the project", card_times(CARDS, lambda: context.trainer.busy))
        print(f"Against idle: training {training / idle:.2f}, predicting {predicting / idle:.2f}")
        settle(window)
        page = window.project_view.show_page(BrowsePage)
        wait_until(lambda: not page.busy)
        started = time.perf_counter()
        page.filters.search.setText("大学")
        wait_until(lambda: page.terms.rowCount() < TERMS)
        print(
            f"Typing 大学 in Browse, to the rows on screen: {1000 * (time.perf_counter() - started):.0f} ms"
        )


if __name__ == "__main__":
    with scratch_home() as home:
        main(home)
