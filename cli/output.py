"""Results go to standard output; progress and messages go to standard error."""

import json
import sys
import time

from core.progress import Progress, Reporter

_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


def print_json(value: object) -> None:
    sys.stdout.write(_encode(value) + "\n")


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def progress_printer() -> Reporter:
    """Print a line every two seconds at most, so that quick commands stay quiet."""
    last_printed = time.monotonic()

    def report(progress: Progress) -> None:
        nonlocal last_printed
        if progress.is_notice or time.monotonic() - last_printed > 2:
            last_printed = time.monotonic()
            tell(progress.stage if progress.fraction is None else f"{progress.stage} {progress.fraction:.0%}")

    return report
