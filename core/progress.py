"""How long tasks report on themselves."""

from collections.abc import Callable
from typing import NamedTuple


class Progress(NamedTuple):
    stage: str
    fraction: float | None = None
    loss: float | None = None
    # The stage is news that the user must not miss, however quick the task.
    is_notice: bool = False


# A reporter may raise Cancelled to stop the task.
Reporter = Callable[[Progress], None]


def silent(progress: Progress) -> None:
    """The reporter for callers that show nothing."""
