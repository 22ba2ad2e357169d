"""Results go to standard output; progress and messages go to standard error."""

import json
import os
import stat
import sys
import time
from collections.abc import Callable
from functools import cache

from core.progress import Progress, Reporter

_UTF8_CODE_PAGE = 65001


def print_json(value: object) -> None:
    sys.stdout.write(_json_encoder()(value) + "\n")


@cache
def _json_encoder() -> Callable[[object], str]:
    return json.JSONEncoder(ensure_ascii=_may_be_misread(), default=str).encode


def _may_be_misread() -> bool:
    """Say whether standard output is a Windows pipe, on a console whose code page is not UTF-8.

    PowerShell decodes a pipe by that code page. Under 936, the last byte of a Chinese word then swallows
    the quotation mark after it. JSON with escapes is ASCII, and reads the same under every code page.
    """
    if sys.platform != "win32":
        return False
    import ctypes

    try:
        is_pipe = stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    except OSError:  # The stream has no file behind it.
        return False
    return is_pipe and ctypes.windll.kernel32.GetConsoleOutputCP() != _UTF8_CODE_PAGE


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
