"""Whether a newly trained model takes the active one's place."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from core.analysis.paired import SIGNIFICANCE, chance_of_so_few
from core.terms import Example

if TYPE_CHECKING:
    from core.models.base import Model

FEWEST_TO_COMPARE = 20


class Contest(NamedTuple):
    """How a new model and the active one did on the dev terms that neither was trained on."""

    rows: int = 0
    both_right: int = 0
    # Terms that only the new model got right, and only the active one.
    wins: int = 0
    losses: int = 0

    @classmethod
    def of(cls, new: "Model", active: "Model", examples: Sequence[Example]) -> "Contest":
        forms = [example.form for example in examples]
        ours, theirs = (
            {
                at
                for at, [best] in enumerate(model.predict(forms, 1))
                if best.abbreviation in examples[at].answers
            }
            for model in (new, active)
        )
        return cls(len(examples), len(ours & theirs), len(ours - theirs), len(theirs - ours))

    @property
    def clearly_lost(self) -> bool:
        """Say whether a one-sided sign test, on the terms where the two differ, finds the new one worse."""
        return self.losses > self.wins and chance_of_so_few(self.wins, self.losses) < SIGNIFICANCE

    def favours_new(self, usual_kind: bool) -> bool:
        """Say whether the new model should become active.

        One of the project's usual kind has learned from more labels, so it wins unless it is clearly worse.
        Any other kind has to show, on enough terms, that it is no worse.
        """
        if usual_kind:
            return not self.clearly_lost
        return self.rows >= FEWEST_TO_COMPARE and self.wins >= self.losses
