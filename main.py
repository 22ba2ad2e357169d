"""The entry point of `jiancheng`, `python -m jiancheng` and `python main.py`."""

import atexit
import gc
import multiprocessing
import os
import sys
from pathlib import Path


def _supply_missing_streams() -> None:
    """Give a windowed Windows program the output streams that it lacks, since libraries write to them."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8", errors="replace"))  # noqa: SIM115


def main() -> int:
    # An installed copy keeps core/, db/ and the rest inside one package folder.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    # Imports and long lists make many objects and little garbage, and each collection looks them over.
    gc.set_threshold(100_000)
    # This comes first, since a frozen child process never returns from freeze_support().
    _supply_missing_streams()
    multiprocessing.freeze_support()
    # The models' matrices are small, so further threads would only spin while the annotator waits.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from cli.app import run

    def open_window(project: str | None) -> int:
        from gui.app import run_window

        return run_window(project)

    # Python would otherwise look over every object once more as it exits.
    atexit.register(gc.freeze)
    return run(sys.argv[1:], open_window)


if __name__ == "__main__":
    sys.exit(main())
