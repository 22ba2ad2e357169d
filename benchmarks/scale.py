"""Import, export, opening, the next card and scrolling, at 100,000 and 1,000,000 terms.

python -m benchmarks.scale [TERMS ...]
"""

import json
import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.common import ROOT
from benchmarks.driving import card_times, open_window, scratch_home, settle, wait_until, write_sheet
from db.lifecycle.opening import open_project
from db.store.settings import change_settings
from gui.browse.page import BrowsePage

# Linux counts the parent's memory at the fork in a child's peak, so a small process starts each command.
_MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def measure(*arguments: object) -> tuple[float, float, list[str]]:
    """Run a whole process, and return its seconds, its peak megabytes and its output."""
    command = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, arguments)]
    started = time.perf_counter()
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    *output, peak = done.stdout.splitlines()
    return time.perf_counter() - started, int(peak) / 1024, output


def drive(path: Path) -> dict[str, float]:
    started = time.perf_counter()
    with open_window(path) as window:
        figures = {"open to first card, s": time.perf_counter() - started}
        # Predicting the whole project is timed in `benchmarks.window`.
        window.context.trainer.cancel()
        settle(window)
        figures["next card, 95th percentile, ms"] = np.percentile(card_times(200), 95)
        page = window.project_view.show_page(BrowsePage)
        wait_until(lambda: not page.busy)
        scrollbar, chance, jumps = page.view.verticalScrollBar(), random.Random(0), []
        for _jump in range(100):
            started = time.perf_counter()
            scrollbar.setValue(chance.randrange(scrollbar.maximum()))
            page.view.viewport().repaint()
            jumps.append(1000 * (time.perf_counter() - started))
        figures["jump in Browse, 95th percentile, ms"] = np.percentile(jumps, 95)
    return figures


def figures_at(folder: Path, size: int) -> dict[str, float]:
    sheet, path = folder / f"{size}.csv", folder / f"{size}.jiancheng"
    write_sheet(sheet, size, size // 10)
    figures = {}
    for name, *arguments in (
        ("import CSV", "import", path, sheet),
        ("export CSV", "export", path, folder / f"out-{size}.csv"),
        ("export xlsx", "export", path, folder / f"out-{size}.xlsx"),
    ):
        figures[f"{name}, s"], figures[f"{name}, MB"], _output = measure("main.py", *arguments)
    with open_project(path) as project:
        change_settings(project, retrain_after=0)
    _seconds, figures["window, MB"], output = measure("-m", "benchmarks.scale", path)
    return figures | json.loads(output[-1]) | {"project file, MB": path.stat().st_size / 2**20}


if __name__ == "__main__":
    with scratch_home() as home:
        if sys.argv[1:] and not sys.argv[1].isdecimal():
            print(json.dumps(drive(Path(sys.argv[1]))))
            sys.exit()
        sizes = [int(each) for each in sys.argv[1:]] or [100_000, 1_000_000]
        columns = [figures_at(home, size) for size in sizes]
    print(f"{'':40}", *(f"{size:>10,}" for size in sizes), f"{'ratio':>10}")
    for key in columns[0]:
        print(
            f"{key:40}",
            *(f"{each[key]:10.2f}" for each in columns),
            f"{columns[-1][key] / columns[0][key]:10.2f}",
        )
