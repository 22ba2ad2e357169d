"""Overlapping Python's work with a database's."""

import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")
_AHEAD = 2
# The caller needs the interpreter's lock after each statement. By default it would wait 5 ms for it.
_SWITCH_SECONDS = 0.0002


@contextmanager
def made_ahead(items: Iterator[Item]) -> Iterator[Iterator[Item]]:
    """Give the same items, while a thread makes the next few. Its errors are raised where the item is due."""
    pool, interval = ThreadPoolExecutor(1), sys.getswitchinterval()

    def in_order() -> Iterator[Item]:
        coming = deque(pool.submit(next, items, None) for _each in range(_AHEAD))
        while (item := coming.popleft().result()) is not None:
            coming.append(pool.submit(next, items, None))
            yield item

    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        yield in_order()
    finally:
        pool.shutdown(cancel_futures=True)
        sys.setswitchinterval(interval)
