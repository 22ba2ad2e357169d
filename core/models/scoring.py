"""One scorer for every screen, command and benchmark. Scores are counts, so they add up."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from core.i18n import _
from core.percentages import interval, percent, show_percent
from core.tags import TAGS, tags_of
from core.terms import Example

if TYPE_CHECKING:
    from core.models.base import Candidate, Predictor

BINS = 10
BATCH = 2000


@dataclass
class Scores:
    rows: int = 0
    discriminated: int = 0
    right: int = 0
    in_top5: int = 0
    # confusion[label's tag][predicted tag], over characters, in the order P, S, N.
    confusion: list[list[int]] = field(default_factory=lambda: [[0] * len(TAGS) for _tag in TAGS])
    # For each tenth of confidence: rows, rows right, summed confidence.
    bins: list[list[float]] = field(default_factory=lambda: [[0, 0, 0.0] for _bin in range(BINS)])

    def add(self, example: Example, candidates: Sequence["Candidate"]) -> None:
        best, answers = candidates[0], example.answers
        right = best.abbreviation in answers
        self.rows += 1
        self.right += right
        self.discriminated += any((answer is None) == (best.abbreviation is None) for answer in answers)
        self.in_top5 += any(candidate.abbreviation in answers for candidate in candidates[:5])
        counts = self.bins[min(int(best.probability * BINS), BINS - 1)]
        counts[:] = counts[0] + 1, counts[1] + right, counts[2] + best.probability
        for wanted, given in zip(label_tags(example, best) or "", best.tags, strict=False):
            self.confusion[TAGS.index(wanted)][TAGS.index(given)] += 1

    @property
    def characters(self) -> int:
        return sum(map(sum, self.confusion))

    @property
    def characters_right(self) -> int:
        return sum(self.confusion[index][index] for index in range(len(TAGS)))

    def summary(self) -> dict[str, float | None]:
        """Return the scores as percentages, or None where there was nothing to score."""
        skip_for_null = self.confusion[1][2] + self.confusion[2][1]
        gap = sum(abs(right - confidence) for _rows, right, confidence in self.bins)
        return {
            "rows": self.rows,
            "discriminate": percent(self.discriminated, self.rows),
            "all": percent(self.right, self.rows),
            "char": percent(self.characters_right, self.characters),
            "char_n_as_s": percent(self.characters_right + skip_for_null, self.characters),
            "top5": percent(self.in_top5, self.rows),
            "calibration_error": round(gap / self.rows, 4) if self.rows else None,
        }

    def described(self) -> dict[str, str]:
        """Return each headline score as text, with the counts behind it. There must be some rows."""

        def share(text: str, part: int, whole: int) -> str:
            return text.format(share=show_percent(percent(part, whole)), part=part, whole=whole, span=span)

        span = "–".join(map(show_percent, interval(self.right, self.rows)))
        of_terms = _("{share} ({part:,} of {whole:,})")
        return {
            "discriminate": share(of_terms, self.discriminated, self.rows),
            "all": share(_("{share} ({part:,} of {whole:,}; 95% interval {span})"), self.right, self.rows),
            "char": share(
                _("{share} ({part:,} of {whole:,} characters)"), self.characters_right, self.characters
            ),
            "top5": share(of_terms, self.in_top5, self.rows),
        }


def label_tags(example: Example, best: "Candidate") -> str | None:
    """Return the label's tags to compare a prediction with, or None if every answer is irregular."""
    # Answers compare as strings: 广电厅 is right whichever 电 was kept.
    if best.abbreviation in example.answers:
        return best.tags
    taggings = (tags_of(example.form.text, answer, example.tags) for answer in example.answers)
    return next((tags for tags in taggings if tags), None)


def evaluate(model: "Predictor", examples: Sequence[Example]) -> Scores:
    scores = Scores()
    for start in range(0, len(examples), BATCH):
        batch = examples[start : start + BATCH]
        for example, candidates in zip(batch, model.predict([each.form for each in batch]), strict=True):
            scores.add(example, candidates)
    return scores


def tag_confidences(tags: str, candidates: Sequence["Candidate"]) -> list[float]:
    """Return, for each character, the probability that the candidates give to its tag in `tags`."""
    total = sum(candidate.probability for candidate in candidates) or 1
    return [
        sum(candidate.probability for candidate in candidates if candidate.tags[index : index + 1] == tag)
        / total
        for index, tag in enumerate(tags)
    ]


def metric_titles() -> dict[str, str]:
    """Return the titles of the main scores, by their keys in `Scores.summary`."""
    return {"discriminate": _("Discriminate"), "all": _("All-Acc"), "char": _("Char-Acc"), "top5": _("Top 5")}
