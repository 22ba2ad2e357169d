"""What a random sample says about the answers that nobody has checked.

The sample bounds the number of wrong answers among all that it was drawn from. The wrong ones that people
have found since, in the sample or outside it, are subtracted. That holds however they chose what to check.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from math import comb
from typing import NamedTuple

from core.i18n import _, run_on
from core.percentages import percent, show_percent

SAMPLE_SIZE = 50
# Fewer checks than this give no figure.
FEWEST_CHECKS = 10
# One sampled answer in this many may go without a verdict. It then counts as right and as wrong in turn.
_SKIPPED_ONE_IN = 10
# Each tail of a 95% interval.
_TAIL_ONE_IN = 40


class Fate(Enum):
    """What has become of an answer since the sample was drawn."""

    UNCHECKED = auto()
    RIGHT = auto()
    WRONG = auto()
    # Accepted in bulk, which is no verdict. It can still be given one.
    ACCEPTED = auto()
    # Undone, cleared, filled otherwise, removed or in conflict.
    GONE = auto()


VERDICTS = (Fate.RIGHT, Fate.WRONG)


class Measured(NamedTuple):
    checked: int
    right: int
    # The answers that the sample was drawn from and that are still unchecked.
    unchecked: int
    # The 95% interval for the number of wrong ones among them.
    fewest_wrong: int
    most_wrong: int
    # Unchecked answers that came after the sample, and of which it says nothing.
    unmeasured: int = 0

    @property
    def interval(self) -> tuple[float, float]:
        """The share of the unchecked answers that is right, in per cent."""
        return 100 - 100 * self.most_wrong / self.unchecked, 100 - 100 * self.fewest_wrong / self.unchecked

    def describe(self) -> str:
        sample = _("Random sample: {right:,} of {checked:,} filled answers were right ({share}).").format(
            right=self.right, checked=self.checked, share=show_percent(percent(self.right, self.checked))
        )
        low, high = map(show_percent, self.interval)
        rest = _(
            "Of the {count:,} unchecked answers that it measures, {low}–{high} are right and "
            "{fewest:,}–{most:,} are wrong (95% interval)."
        ).format(count=self.unchecked, low=low, high=high, fewest=self.fewest_wrong, most=self.most_wrong)
        later = _("Further answers that were filled since, and are not measured: {count:,}.").format(
            count=self.unmeasured
        )
        return run_on(sample, rest, *[later] * bool(self.unmeasured))


def measure(fates: Sequence[Fate], size: int) -> Measured | None:
    """Bound the wrong answers among the unchecked. `fates` are in random order, and the sample comes first.

    There is no figure from too few checks, or once more wrong answers have turned up than the sample allows.
    """
    sample, everything = Counter(_usable_part(fates[:size])), Counter(fates)
    checked, unchecked = sample[Fate.RIGHT] + sample[Fate.WRONG], everything[Fate.UNCHECKED]
    if checked < FEWEST_CHECKS or not unchecked:
        return None
    drawn = sample.total()
    fewest = _fewest(sample[Fate.WRONG], drawn, len(fates))
    most = len(fates) - _fewest(sample[Fate.RIGHT], drawn, len(fates))
    # Those that left with no verdict may all have been wrong, or none of them.
    fewest = max(fewest - everything[Fate.WRONG] - everything[Fate.ACCEPTED] - everything[Fate.GONE], 0)
    most = min(most - everything[Fate.WRONG], unchecked)
    return Measured(checked, sample[Fate.RIGHT], unchecked, fewest, most) if fewest <= most else None


def _usable_part(sample: Sequence[Fate]) -> Sequence[Fate]:
    """Return the longest start of the sample that is nearly all checked. Any start of it is random too."""
    length = skipped = 0
    for count, fate in enumerate(sample, 1):
        skipped += fate not in VERDICTS
        if fate in VERDICTS and skipped * _SKIPPED_ONE_IN <= count:
            length = count
    return sample[:length]


@lru_cache(maxsize=256)
def _fewest(found: int, drawn: int, population: int) -> int:
    """Return the lower end of the exact (hypergeometric) 95% interval for how many are of some kind."""
    draws = comb(population, drawn)

    def is_plausible(count: int) -> bool:
        ways = sum(
            comb(count, each) * comb(population - count, drawn - each) for each in range(found, drawn + 1)
        )
        return ways * _TAIL_ONE_IN > draws

    return bisect_left(range(population + 1), True, key=is_plausible)
