import os

from core.child import run_in_child
from core.progress import silent


def echo(value, report):
    return value


class ThreadsWhenUnpickled:
    """An argument such as a segmenter imports NumPy at this moment, and NumPy then reads the limit."""

    def __reduce__(self):
        return os.getenv, ("OPENBLAS_NUM_THREADS",)


def test_threads_are_limited_before_the_arguments_load(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "64")
    seen = run_in_child(echo, ThreadsWhenUnpickled(), report=silent, cancelled=lambda: False)
    assert 1 <= int(seen) <= 4
