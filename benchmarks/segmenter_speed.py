"""Generation's speed and memory on one and on ten times the corpus. `--profile` shows where time goes.

Each run is a fresh process, and its time includes loading the dictionaries.
"""

import argparse
import cProfile
import multiprocessing
import pstats
import resource
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.segmenter_data import training_corpora
from core.segmentation import workflow
from core.segmentation.recipe import ParallelCorpus, Recipe


def measure(recipe: Recipe, out: Path) -> str:
    wall, cpu = time.perf_counter(), time.process_time()
    pairs = workflow.generate(recipe, out).pairs
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return (
        f"{pairs:8,} pairs {wall:6.1f} s wall {cpu:6.1f} s CPU {pairs / cpu:7,.0f} pairs/CPU s {peak:5.0f} MB"
    )


def repeated(folder: Path, times: int) -> Recipe:
    path = folder / f"{times}.tsv"
    with path.open("wb") as stream:
        for corpus in training_corpora() * times:
            stream.write(corpus.path.read_bytes())
    return Recipe([ParallelCorpus(path)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        once, out = repeated(folder, 1), folder / "out.txt"
        if arguments.profile:
            with cProfile.Profile() as profile:
                workflow.generate(once, out)
            pstats.Stats(profile).strip_dirs().sort_stats("cumulative").print_stats(35)
            return
        runs = {
            "B": replace(once, data="b"),
            "A": once,
            "A, ten times": repeated(folder, 10),
            "A, tie-break": replace(once, tie_break=True),
            "A, tie-break, discovery": replace(once, tie_break=True, discover=True),
        }
        for title, recipe in runs.items():
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                print(f"{title:25}{pool.apply(measure, (recipe, out))}", flush=True)


if __name__ == "__main__":
    main()
