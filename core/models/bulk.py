"""Predicting a long list on several cores.

Threads would not do, since a third of the work holds Python's lock. So the predictor is copied to other
processes, which take batches from the same queue as this one.
"""

import gc
import multiprocessing
import os
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, NamedTuple

from core.models.base import Candidate, Predictor
from core.models.tagging.batch import same_length_groups
from core.terms import Form

# How many forms are read ahead and sorted into batches together.
_WINDOW = 25_000
# A process takes a second or two to start, and as much memory as this one.
_WORTH_SHARING, _MOST_HELPERS = 10_000, 3


class _Task(NamedTuple):
    forms: Sequence[Form]
    # Each form's candidates, as plain tuples or not. None if a helper took the task and failed.
    done: Future[Sequence[Sequence[tuple[Any, ...]]] | None]


def predict_many(
    predictor: Predictor,
    forms: Iterable[Form],
    top: int = 5,
    on_progress: Callable[[int], None] | None = None,
) -> Generator[list[Candidate], None, None]:
    """Yield what `predictor.predict` gives for each form, in order. The forms are read a little ahead.

    `on_progress` is told after each batch how many forms are done, and may raise to stop the work.
    """
    done = 0
    remaining = iter(forms)
    windows = iter(lambda: list(islice(remaining, _WINDOW)), [])
    first = next(windows, [])
    waiting = SimpleQueue[_Task | None]()

    def queued(window: list[Form]) -> tuple[list[Form], list[_Task]]:
        distinct = list(dict.fromkeys(window))
        tasks = [_Task([distinct[at] for at in group], Future()) for group in same_length_groups(distinct)]
        for task in tasks:
            waiting.put(task)
        return window, tasks

    def finished(window: list[Form], tasks: list[_Task]) -> Iterator[list[Candidate]]:
        nonlocal done
        found = dict[Form, Sequence[tuple[Any, ...]]]()
        for task in tasks:
            with suppress(Empty):
                while not task.done.done() and (other := waiting.get_nowait()):
                    other.done.set_result(predictor.predict(other.forms, top))
            found.update(
                zip(task.forms, task.done.result() or predictor.predict(task.forms, top), strict=True)
            )
            if on_progress:
                on_progress(done + len(found))
        done += len(window)
        return (list(map(Candidate._make, found[form])) for form in window)

    with ExitStack() as helpers:
        if len(first) >= _WORTH_SHARING and (count := _spare_cores()):
            copied = pickle.dumps((predictor, top), pickle.HIGHEST_PROTOCOL)
            for _number in range(count):
                helpers.enter_context(_helper(copied, waiting))
            del copied
        # The helpers go on with the next window while the caller deals with this one.
        current = queued(first)
        for following in map(queued, windows):
            yield from finished(*current)
            current = following
        yield from finished(*current)


def _spare_cores() -> int:
    # The window's background process leaves the other cores to the window, and may have no children.
    if multiprocessing.current_process().daemon:
        return 0
    return min((os.cpu_count() or 1) - 1, _MOST_HELPERS)


@contextmanager
def _helper(copied: bytes, waiting: SimpleQueue[_Task | None]) -> Iterator[None]:
    """Run a process that predicts waiting tasks, and a thread that passes them to it."""
    context = multiprocessing.get_context("spawn")
    pipe, other_end = context.Pipe()
    process = context.Process(target=_serve, args=(other_end, gc.get_threshold()), daemon=True)
    process.start()
    other_end.close()
    Thread(target=_relay, args=(pipe, copied, waiting), daemon=True).start()
    try:
        yield
    finally:
        process.kill()
        process.join()
        waiting.put(None)


def _relay(pipe: Any, copied: bytes, waiting: SimpleQueue[_Task | None]) -> None:
    task = None
    with pipe, suppress(EOFError, OSError):
        pipe.send_bytes(copied)
        pipe.recv()
        while task := waiting.get():
            pipe.send(list(map(tuple, task.forms)))
            task.done.set_result(pipe.recv())
    # Whatever went wrong, the caller's own process does the task, and so raises any error itself.
    if task:
        task.done.set_result(None)


def _serve(pipe: Any, gc_threshold: tuple[int, int, int]) -> None:
    gc.set_threshold(*gc_threshold)
    with suppress(Exception, KeyboardInterrupt):
        predictor, top = pickle.loads(pipe.recv_bytes())
        # It takes no task until its word lists have loaded, so that nobody waits for that.
        predictor.predict([Form("简称")])
        pipe.send(None)
        while True:
            found = predictor.predict(list(map(Form._make, pipe.recv())), top)
            # Plain tuples are pickled several times as fast as named ones.
            pipe.send([list(map(tuple, candidates)) for candidates in found])
