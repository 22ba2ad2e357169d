"""Sharing the interpreter with a thread that spends most of its time outside Python."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

_SWITCH_SECONDS = 0.0002


@contextmanager
def quick_switching() -> Iterator[None]:
    """Hand the interpreter's lock over quickly within the block.

    A thread that gives it up for each call into NumPy or SQLite would otherwise wait 5 ms to get it back.
    """
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
