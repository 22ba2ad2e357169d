"""Which labels the suggester learns from, so that learning takes a moment however many there are."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from core.terms import Example

# The sources learn from the latest labels and a sample of the earlier ones. The combiner takes fewer.
LATEST, EARLIER = 100, 300
_EARLIER_FOR_COMBINER = 60
_LONGEST_LAG = 32

Item = TypeVar("Item")


class Labels(NamedTuple):
    """Labels in order of time. The combiner learns from all, and the sources from the settled ones only."""

    settled: tuple[Example, ...] = ()
    recent: tuple[Example, ...] = ()

    def after(self, older: Sequence[Example]) -> "Labels":
        """Put a sample of older labels, such as a model file's, before these, as far as there is room."""
        return self._replace(
            settled=(*spread(older, max(LATEST + EARLIER - len(self.settled), 0)), *self.settled)
        )

    @property
    def for_combiner(self) -> list[Example]:
        return [*spread(self.settled[:-LATEST], _EARLIER_FOR_COMBINER), *self.settled[-LATEST:], *self.recent]


def unsettled(count: int) -> int:
    """Return how many of `count` labels are recent: at most one in nine, and none of the first 16."""
    return count % min(1 << max(count.bit_length() - 4, 0), _LONGEST_LAG)


def spread(items: Sequence[Item], most: int) -> Sequence[Item]:
    """Take a sample from all through the items, since a list may be sorted by kind."""
    return items if len(items) <= most else [items[index * len(items) // most] for index in range(most)]
