"""The comparison of two models as tables, for the window, the report and the command line."""

from collections.abc import Iterator, Sequence

from core.analysis import error_analysis as analysis
from core.analysis.charts import Figure, TableChart, share_bar
from core.analysis.error_analysis import ModelAnswers
from core.analysis.paired import SIGNIFICANCE, Pair
from core.formats.answers import format_answers, show_answers
from core.i18n import _, run_on
from core.percentages import percent, show_percent

_SMALLEST_P = 0.0001


def _outcome_titles(pair: Pair) -> dict[tuple[bool, bool], str]:
    only = _("Right only with {name}")
    return {
        (True, False): only.format(name=pair.first.title),
        (False, True): only.format(name=pair.second.title),
        (True, True): _("Right with both"),
        (False, False): _("Wrong with both"),
    }


def verdict(pair: Pair) -> str:
    """Say how the two score on their shared terms, and what the paired test makes of the difference."""
    first, second = (sum(trial.right for trial in each.trials) for each in pair)
    scores = _("On the same {count:,} test terms, {first} gets {ours} right and {second} gets {theirs}.")
    p_value = pair.p_value
    if p_value < SIGNIFICANCE:
        finding = _("{name} is better by more than chance would explain (McNemar's exact test, {p}).")
    else:
        finding = _("Chance could explain a difference of this size (McNemar's exact test, {p}).")
    return run_on(
        scores.format(
            count=pair.terms,
            first=pair.first.title,
            ours=show_percent(percent(first, pair.terms)),
            second=pair.second.title,
            theirs=show_percent(percent(second, pair.terms)),
        ),
        finding.format(
            name=(pair.first if first > second else pair.second).title,
            p=f"p < {_SMALLEST_P}" if p_value < _SMALLEST_P else f"p = {p_value:.4f}",
        ),
    )


def outcomes(pair: Pair) -> TableChart:
    """Count the terms that both get right, that only one does, and that neither does."""
    rows = []
    for (first_right, second_right), title in _outcome_titles(pair).items() if pair.terms else ():
        # A right answer repeats the label, so the terms open with the answers of a model that is wrong.
        side = int(first_right or not second_right)
        trials = [both[side] for both in pair.where(first_right, second_right)]
        terms = ModelAnswers.of(pair[side].title, trials)
        rows.append(
            [
                Figure(title),
                share_bar(len(terms), pair.terms, terms),
                Figure(len(terms), terms),
                Figure(pair.terms),
            ]
        )
    header = [_("Outcome"), _("Share"), _("Count"), _("Out of")]
    return TableChart(_("Compare two models"), verdict(pair) if rows else "", header, rows)


def breakdown(pair: Pair) -> TableChart:
    """Count each model's errors by kind of error, and in each group of terms."""

    def row(title: str, term_ids: set[int], errors: Sequence[set[int]]) -> list[Figure]:
        figures = []
        for side, (tried, ids) in enumerate(zip(pair, errors, strict=True)):
            wrong = ModelAnswers.of(tried.title, [each for each in tried.trials if each.term_id in ids])
            bar = share_bar(len(wrong), len(term_ids), wrong)._replace(is_second_group=bool(side))
            figures += [bar, Figure(len(wrong), wrong)]
        return [Figure(title), *figures, Figure(len(term_ids), term_ids)]

    everything = {trial.term_id for trial in pair.first.trials}
    by_kind = [analysis.errors_by_kind(each.trials) for each in pair]
    rows = [
        row(title, everything, [found[kind] for found in by_kind])
        for kind, title in analysis.error_titles().items()
        if everything
    ]
    for grouping in analysis.groupings().values():
        # Both have the same terms, and so the same groups in the same order.
        for ours, theirs in zip(*(grouping.errors(each.trials) for each in pair), strict=True):
            rows.append(
                row(f"{grouping.title} · {ours.label}", ours.total_ids, [ours.term_ids, theirs.term_ids])
            )
    note = _("Each error is of one kind. The rows after those count the errors in each group of terms.")
    header = [_("Kind of error"), pair.first.title, _("Count"), pair.second.title, _("Count"), _("Out of")]
    return TableChart(_("Where each model goes wrong"), note, header, rows)


def differences(pair: Pair) -> TableChart:
    """List the terms that only one of the two gets right, with both answers."""
    rows = [
        [
            Figure(both[0].example.form.text),
            Figure(show_answers(both[0].example.answers)),
            *(Figure(show_answers((trial.candidates[0].abbreviation,))) for trial in both),
            Figure(pair[both[1].right].title),
        ]
        for both in (*pair.where(True, False), *pair.where(False, True))
    ]
    header = [_("Full form"), _("Label"), pair.first.title, pair.second.title, _("Which is right")]
    return TableChart(_("Terms that only one model gets right"), "", header, rows)


def error_sheet(pair: Pair) -> Iterator[list[str | float]]:
    """Yield a header, then a row for each term that either model gets wrong, with both models' answers."""
    parts = (_("Model prediction (not a label)"), _("Model confidence"), _("Kind of error"))
    yield [
        _("Full form"),
        _("Abbreviation"),
        _("Outcome"),
        *(f"{part} · {each.title}" for each in pair for part in parts),
    ]
    kinds = analysis.error_titles()
    for outcome, title in _outcome_titles(pair).items():
        for both in () if all(outcome) else pair.where(*outcome):
            text, answers = both[0].example.form.text, both[0].example.answers
            row: list[str | float] = [text, format_answers(answers, text), title]
            for trial in both:
                answer, _tags, probability = trial.candidates[0]
                kind = "" if trial.right else kinds[analysis.error_kind(trial)]
                row += [format_answers((answer,), text), round(float(probability), 4), kind]
            yield row
