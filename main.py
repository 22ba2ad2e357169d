"""The entry point of `jiancheng`, `python -m jiancheng` and `python main.py`."""

import multiprocessing
import sys
from pathlib import Path


def main() -> int:
    # An installed copy keeps core/, db/ and the rest inside one package folder.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    multiprocessing.freeze_support()

    from cli.app import run

    def open_window(project: str | None) -> int:
        from gui.app import run_window

        return run_window(project)

    return run(sys.argv[1:], open_window)


if __name__ == "__main__":
    sys.exit(main())
