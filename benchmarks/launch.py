"""Launch to the first card with its suggestion, whole process, beside release 0.2.0.

python -m benchmarks.launch [--runs N] [--keep FOLDER] [PROJECT ...]

It takes the release from git. Each version makes its own projects, with its own commands.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks import datasets
from benchmarks.common import ROOT, corpora, release_copy
from benchmarks.document_data import unpacked
from benchmarks.driving import scratch_home, write_sheet

PROJECTS = ("small", "large", "documents")
# The real entry point. It ends when the window is painted with a card that has candidates.
_LAUNCH = """
import os, sys, main
def painted(window, event):
    from PySide6.QtCore import QTimer
    card = window.context and window.context.session.card
    if card and card.candidates and window.project_view.current.view.tiles.isVisible():
        print(ascii(card.candidates[0]), flush=True)
        if not os.environ["CLOSE"]:
            os._exit(0)
        QTimer.singleShot(5000, window.close)
class PaintWatcher:
    def find_spec(name, *others):
        if name == "gui.shell.window":
            from PySide6.QtWidgets import QMainWindow
            QMainWindow.paintEvent = painted
sys.meta_path.insert(0, PaintWatcher)
main.main()
"""


def environment(code: Path, home: Path) -> dict[str, str]:
    """Return the environment for one version. An installed program has its bytecode cached."""
    return os.environ | {"PYTHONPATH": str(code), "JIANCHENG_HOME": str(home), "PYTHONDONTWRITEBYTECODE": ""}


def make_project(name: str, code: Path, home: Path) -> Path:
    """Make a project as a user leaves it: with a trained model if it has labels, and stored predictions."""
    path, sheet = home / f"{name}.jiancheng", home / f"{name}.csv"

    def run(*words: object) -> None:
        command = [sys.executable, "main.py", *map(str, words)]
        subprocess.run(command, cwd=code, env=environment(code, home), check=True, capture_output=True)

    if path.exists():
        return path
    home.mkdir(exist_ok=True)
    if name == "large":
        write_sheet(sheet, 100_000, 5000)
    else:
        terms = [row[0] for row in datasets.rows("lists/official_terms.tsv")]
        sheet.write_text("\n".join(["全称", *terms]), "utf-8")
    run("import", path, sheet)
    if name == "large":
        run("train", path)
    if name == "documents":
        with unpacked(corpora()) as documents:
            run("documents", "add", path, documents)
    return path


def launch_seconds(code: Path, path: Path, closing: bool = False) -> float:
    """Time one launch. Unless it is `closing` as a user would, the process then ends at once."""
    started = time.perf_counter()
    command, env = [sys.executable, "-c", _LAUNCH, path], environment(code, path.parent)
    env["CLOSE"] = "yes" * closing
    with subprocess.Popen(
        command, cwd=code, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        assert process.stdout.readline(), "The window showed no card."
        return time.perf_counter() - started


def main(folder: Path, names: list[str], runs: int) -> None:
    versions = {"0.2.0": release_copy("0.2.0", folder / "release"), "now": ROOT}
    print(f"{'':10}{'0.2.0':>8}{'now':>8}{'ratio':>8}")
    for name in names:
        paths = {code: make_project(name, code, folder / version) for version, code in versions.items()}
        for each in paths.items():
            launch_seconds(*each, closing=True)  # An earlier session.
        times = [[launch_seconds(*each) for each in paths.items()] for _run in range(runs)]
        before, now = map(median, zip(*times, strict=True))
        print(f"{name:10}{before:7.2f}s{now:7.2f}s{now / before:8.2f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("projects", nargs="*", default=PROJECTS)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the projects for the next run")
    arguments = parser.parse_args()
    with scratch_home() as scratch:
        main(arguments.keep or scratch, arguments.projects, arguments.runs)
