"""Progress reports from long tasks."""

from collections.abc import Callable
from typing import NamedTuple


class Progress(NamedTuple):
    stage: str
    fraction: float | None = None
    loss: float | None = None
    # Whether the stage is a message that must be shown, however quick the task.
    is_notice: bool = False


# A reporter may raise Cancelled to stop the task.
Reporter = Callable[[Progress], None]


def silent(progress: Progress) -> None:
    """Ignore a progress report."""
