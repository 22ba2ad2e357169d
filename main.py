"""The entry point of `jiancheng`, `python -m jiancheng` and `python main.py`."""

import multiprocessing
import os
import sys
from pathlib import Path


def _supply_missing_streams() -> None:
    """A windowed Windows program has none, and libraries write to them without looking."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8", errors="replace"))  # noqa: SIM115


def main() -> int:
    # An installed copy keeps core/, db/ and the rest inside one package folder.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    # This comes first, since a frozen child process never returns from freeze_support().
    _supply_missing_streams()
    multiprocessing.freeze_support()
    # The models' matrices are small, so further threads would only spin while the annotator waits.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from cli.app import run

    def open_window(project: str | None) -> int:
        from gui.app import run_window

        return run_window(project)

    return run(sys.argv[1:], open_window)


if __name__ == "__main__":
    sys.exit(main())
