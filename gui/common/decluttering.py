"""Leaving out of the display what would only distract. No Qt here."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.models.base import Candidate


def worth_listing(candidates: Sequence["Candidate"]) -> list["Candidate"]:
    """Return the first candidate, and the others whose probability does not round to 0%."""
    return [*candidates[:1], *(each for each in candidates[1:] if round(100 * each.probability))]


def without_ending(text: str, ending: str) -> str:
    """Cut off as much of the ending as the text has, if that is two characters or more."""
    tails = (ending[start:] for start in range(len(ending) - 1))
    return text.removesuffix(next(filter(text.endswith, tails), ""))
