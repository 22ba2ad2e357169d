"""Key to next card, with no documents and with all 19.4 million characters.

python -m benchmarks.card_with_documents
"""

import time
from pathlib import Path

import numpy as np

from benchmarks import datasets
from benchmarks.common import corpora
from benchmarks.document_data import unpacked
from benchmarks.driving import card_times, open_window, scratch_home, settle
from core.formats.term_lists.reading import read_term_list
from db.documents.library import add_documents
from db.learning.predictions import refresh_suggestions
from db.lifecycle.opening import create_project
from db.store.settings import change_settings
from db.transfer.importing import import_table

CARDS = 100


def measure(path: Path, terms: Path, documents: list[Path]) -> np.ndarray:
    with create_project(path, annotator="annotator") as project:
        import_table(project, read_term_list(terms))
        # Each label is learned from at once, but no retraining starts.
        change_settings(project, retrain_after=10 * CARDS)
        add_documents(project, documents)
        refresh_suggestions(project)
    del project  # Its index goes with it.
    started = time.perf_counter()
    with open_window(path) as window:
        opening = time.perf_counter() - started
        settle(window)
        started = time.process_time()
        times = card_times(CARDS)
        return np.array(
            [*np.percentile(times, [50, 95]), 1000 * (time.process_time() - started) / CARDS, opening]
        )


def main(folder: Path) -> None:
    defined = [row[0] for row in datasets.rows("lists/official_terms.tsv")]
    terms = folder / "terms.txt"
    terms.write_text(
        "\n".join([*defined, *(each.form.text for each in datasets.pku("dev")[: len(defined)])]), "utf-8"
    )
    without = measure(folder / "without.jiancheng", terms, [])
    with unpacked(corpora()) as documents:
        with_them = measure(folder / "with.jiancheng", terms, [documents])
    names = "Key to next card, median ms", "95th percentile, ms", "All CPU time for a card, ms", "Opening, s"
    print(f"{'':32}{'without':>8}{'with':>8}{'ratio':>8}")
    for name, before, after in zip(names, without, with_them, strict=True):
        print(f"{name:32}{before:8.1f}{after:8.1f}{after / before:8.2f}")


if __name__ == "__main__":
    with scratch_home() as home:
        main(home)
