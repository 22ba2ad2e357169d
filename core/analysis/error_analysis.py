"""Where a model goes wrong. Every count keeps the terms behind it."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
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
    """A labelled term and what a model made of it."""

    term_id: int
    example: Example
    candidates: Sequence["Candidate"]

    @property
    def right(self) -> bool:
        return self.candidates[0].abbreviation in self.example.answers


def scores_of(trials: Sequence[Trial]) -> Scores:
    scores = Scores()
    for trial in trials:
        scores.add(trial.example, trial.candidates)
    return scores


def wrong_terms(trials: Sequence[Trial]) -> set[int]:
    return {trial.term_id for trial in trials if not trial.right}


def confused_terms(trials: Sequence[Trial]) -> dict[tuple[str, str], set[int]]:
    """By the label's tag and the predicted one."""
    found = defaultdict(set)
    for term_id, example, (best, *_others) in trials:
        for pair in zip(label_tags(example, best) or "", best.tags, strict=False):
            found[pair].add(term_id)
    return found


def errors_by(trials: Sequence[Trial], group_of: Callable[[Example], str]) -> list[Bar]:
    return rates((group_of(trial.example), not trial.right, trial.term_id) for trial in trials)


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
    """How often the most confident share of the terms is right, in per cent."""
    right = [trial.right for trial in sorted(trials, key=lambda trial: -trial.candidates[0].probability)]
    sizes = sorted({round(len(right) * step / points) for step in range(1, points + 1)} - {0})
    return [(100 * size / len(right), 100 * sum(right[:size]) / size) for size in sizes]
