"""Where a model goes wrong. Every count keeps the terms behind it."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from core.analysis.patterns import Bar, rates
from core.chinese import simplified
from core.i18n import _
from core.models.scoring import Scores, label_tags
from core.tags import tags_of
from core.terms import Example

if TYPE_CHECKING:
    from core.models.base import Candidate

_ORGANISATION = re.compile(
    "(大学|学校|中学|小学|公司|集团|银行|中心|组织|联盟|机构|[会院部局厅署所厂社馆处委团队党])$"
)
_PLACE = re.compile("(铁路|公路|机场|公园|[省市县区州镇乡村国山河江湖海岛港站])$")


class Trial(NamedTuple):
    """A labelled term, with a model's candidates for it."""

    term_id: int
    example: Example
    candidates: Sequence["Candidate"]

    @property
    def right(self) -> bool:
        return self.candidates[0].abbreviation in self.example.answers


class Tried(NamedTuple):
    """A model's title, and its trials of the terms that it answered."""

    title: str
    trials: Sequence[Trial]


@dataclass(frozen=True, eq=False)
class ModelAnswers(Collection[int]):
    """Term ids with one model's answer to each, so that a chart's terms are shown and exported with them."""

    model: str
    by_term: Mapping[int, "Candidate"]

    @classmethod
    def of(cls, model: str, trials: Sequence[Trial]) -> "ModelAnswers":
        return cls(model, {trial.term_id: trial.candidates[0] for trial in trials})

    def among(self, term_ids: Collection[int]) -> "ModelAnswers":
        return ModelAnswers(self.model, {each: self.by_term[each] for each in term_ids})

    def __contains__(self, term_id: object) -> bool:
        return term_id in self.by_term

    def __iter__(self) -> Iterator[int]:
        return iter(self.by_term)

    def __len__(self) -> int:
        return len(self.by_term)


def scores_of(trials: Sequence[Trial]) -> Scores:
    scores = Scores()
    for trial in trials:
        scores.add(trial.example, trial.candidates)
    return scores


def wrong_terms(tried: Tried) -> ModelAnswers:
    return ModelAnswers.of(tried.title, [trial for trial in tried.trials if not trial.right])


def error_titles() -> dict[str, str]:
    return {
        "needless": _("Shortened a term that has no abbreviation"),
        "missed": _("Gave NULL for a term that has one"),
        "too_long": _("Kept too many characters"),
        "too_short": _("Kept too few characters"),
        "other_characters": _("Right length, wrong characters"),
    }


def error_kind(trial: Trial) -> str:
    """Return the key in `error_titles` for a wrong answer, against the label that is nearest in length."""
    given = trial.candidates[0].abbreviation
    if given is None:
        return "missed"
    excesses = [len(given) - len(answer) for answer in trial.example.answers if answer]
    if not excesses:
        return "needless"
    excess = min(sorted(excesses), key=abs)
    return "too_long" if excess > 0 else "too_short" if excess < 0 else "other_characters"


def errors_by_kind(trials: Sequence[Trial]) -> dict[str, set[int]]:
    found: dict[str, set[int]] = {kind: set() for kind in error_titles()}
    for trial in trials:
        if not trial.right:
            found[error_kind(trial)].add(trial.term_id)
    return found


def confused_terms(trials: Sequence[Trial]) -> dict[tuple[str, str], set[int]]:
    """Return the terms behind each cell of the confusion matrix, by the label's tag and the predicted one."""
    found = defaultdict(set)
    for term_id, example, (best, *_others) in trials:
        for pair in zip(label_tags(example, best) or "", best.tags, strict=False):
            found[pair].add(term_id)
    return found


class Grouping(NamedTuple):
    """A way to divide terms into groups."""

    title: str
    group_of: Callable[[Example], str]
    # The sort key of a group's name. Without one, the largest group comes first.
    rank: Callable[[str], int] | None = None

    def errors(self, trials: Sequence[Trial]) -> list[Bar]:
        """Count the errors and the terms in each group."""
        bars = rates((self.group_of(trial.example), not trial.right, trial.term_id) for trial in trials)
        return sorted(bars, key=lambda bar: self.rank(bar.label) if self.rank else -bar.total)


def groupings() -> dict[str, Grouping]:
    return {
        "term": Grouping(_("Kind of term"), subject_group),
        "length": Grouping(_("Length"), length_group, lambda label: int(label.strip("≤≥"))),
        "answer": Grouping(_("Kind of answer"), answer_group),
    }


def length_group(example: Example) -> str:
    length = len(example.form.text)
    return "≤3" if length <= 3 else "≥10" if length >= 10 else str(length)


def subject_group(example: Example) -> str:
    text = simplified(example.form.text)
    if re.search("[A-Za-z0-9]", text):
        return _("With letters or digits")
    return (
        _("Organisations")
        if _ORGANISATION.search(text)
        else _("Places")
        if _PLACE.search(text)
        else _("Other terms")
    )


def answer_group(example: Example) -> str:
    text, answer = example.form.text, example.answers[0]
    if answer is None:
        return _("No abbreviation")
    if tags_of(text, answer) is None:
        return _("Irregular (沪)")
    return _("One piece (清华)") if answer in text else _("Several pieces (北大)")


def precision_by_coverage(trials: Sequence[Trial], points: int = 20) -> list[tuple[float, float]]:
    """Return points of (coverage, accuracy) in per cent, taking the most confident terms first."""
    right = [trial.right for trial in sorted(trials, key=lambda trial: -trial.candidates[0].probability)]
    sizes = sorted({round(len(right) * step / points) for step in range(1, points + 1)} - {0})
    return [(100 * size / len(right), 100 * sum(right[:size]) / size) for size in sizes]
