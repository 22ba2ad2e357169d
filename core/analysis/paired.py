"""Two models on the same terms: where they differ, and whether chance would explain it."""

from collections.abc import Sequence
from typing import NamedTuple

from core.analysis.error_analysis import Trial, Tried

SIGNIFICANCE = 0.05


def chance_of_so_few(wins: int, losses: int) -> float:
    """Return the one-sided sign test's p: the chance of so few wins if the two were equally good."""
    from scipy.special import bdtr

    return float(bdtr(wins, wins + losses, 0.5))


class Pair(NamedTuple):
    """Two models, with their trials of the terms that both answered, in the same order."""

    first: Tried
    second: Tried

    @classmethod
    def of(cls, first: Tried, second: Tried) -> "Pair":
        theirs = {trial.term_id: trial for trial in second.trials}
        shared = [trial for trial in first.trials if trial.term_id in theirs]
        return cls(Tried(first.title, shared), Tried(second.title, [theirs[each.term_id] for each in shared]))

    @classmethod
    def joined(cls, pairs: Sequence["Pair"]) -> "Pair":
        """Join the same two models' trials on groups of terms, which may overlap."""
        first, second = (
            Tried(
                max((each[side].title for each in pairs), default=""),
                list({trial.term_id: trial for each in pairs for trial in each[side].trials}.values()),
            )
            for side in range(2)
        )
        return cls(first, second)

    @property
    def terms(self) -> int:
        return len(self.first.trials)

    def where(self, first_right: bool, second_right: bool) -> Sequence[tuple[Trial, Trial]]:
        """Return both trials of each term that has this outcome."""
        return [
            (ours, theirs)
            for ours, theirs in zip(self.first.trials, self.second.trials, strict=True)
            if (ours.right, theirs.right) == (first_right, second_right)
        ]

    @property
    def p_value(self) -> float:
        """Return the p of McNemar's exact test, two-sided."""
        fewer, more = sorted((len(self.where(True, False)), len(self.where(False, True))))
        return min(1.0, 2 * chance_of_so_few(fewer, more))
