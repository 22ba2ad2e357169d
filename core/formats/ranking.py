"""The one rule for reading a table: list its readings, add up each one's clues, and take the best."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")
# A weight, and how far the clue holds: from 0 (or False) to 1 (or True).
Clue = tuple[float, float]
# A reading that scores this close to the best is as likely. So a clue needs more weight to settle a matter.
MARGIN = 2.0


def score(clues: Iterable[Clue]) -> float:
    return sum(weight * degree for weight, degree in clues)


def likeliest(readings: Iterable[T], clues: Callable[[T], Iterable[Clue]], margin: float = MARGIN) -> list[T]:
    """Return the best reading, and then those that come close. Of equals, the earlier one leads."""
    scored = sorted(((score(clues(each)), each) for each in readings), key=lambda pair: -pair[0])
    return [each for points, each in scored if points > scored[0][0] - margin]


def share(flags: Iterable[float]) -> float:
    """Return the mean, or 0 if there is nothing to count."""
    listed = list(flags)
    return sum(listed) / len(listed) if listed else 0
