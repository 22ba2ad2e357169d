"""The dashboard's figures about the cards that were labelled. Each card is a test of its suggestion."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from core.analysis.charts import Chart, Figure, LineChart, TableChart, share_bar
from core.i18n import _, run_on
from core.percentages import interval, percent, show_percent
from core.standing import FINISHED, Status, status_title
from db.queries.activity import Activity

MIN_CARDS = 10
_MOST_POINTS = 200


def running_accuracy(outcomes: Sequence[bool]) -> tuple[str, str]:
    """Return a caption, and the share of cards whose first suggestion was right."""
    if len(outcomes) < MIN_CARDS:
        caption = _("Right first time: this shows after {needed} cards. So far: {count}.")
        return caption.format(needed=MIN_CARDS, count=len(outcomes)), show_percent(None)
    right, cards = sum(outcomes), len(outcomes)
    low, high = map(show_percent, interval(right, cards))
    caption = _("Right first time: {right:,} of your {cards:,} cards (95% interval {low}–{high})")
    return caption.format(right=right, cards=cards, low=low, high=high), show_percent(percent(right, cards))


def reconciliation(outcomes: Sequence[bool]) -> str:
    """Say how the models' scores relate to the share of these cards that were right first time."""
    scores = _(
        "The scores here are those of today's models, on labels that are kept aside as test terms. "
        "All-Acc is the share whose first suggestion is right."
    )
    if len(outcomes) < MIN_CARDS:
        return scores
    cards = _(
        "“Right first time” ({share}) counts all your cards instead, "
        "each with the suggestion that it had then, so the two can differ."
    )
    return run_on(scores, cards.format(share=show_percent(percent(sum(outcomes), len(outcomes)))))


def headline(counts: Mapping[Status, int], activity: Activity) -> list[tuple[str, str]]:
    shown = [
        *FINISHED,
        Status.DEFERRED,
        Status.UNLABELLED,
        *(each for each in (Status.UNCHECKED, Status.CONFLICT) if counts[each]),
    ]
    return [
        running_accuracy(activity.outcomes),
        *((status_title(each), f"{counts[each]:,}") for each in shown),
    ]


def learning_curve(outcomes: Sequence[bool]) -> LineChart:
    cards = len(outcomes)
    window = max(20, cards // 100 * 20)
    right = [0, *accumulate(outcomes)]
    ends = sorted(range(cards, MIN_CARDS - 1, -max(1, cards // _MOST_POINTS)))
    low, high = _("95% interval"), _("95% interval, upper end")
    series = {_("All cards so far"): [(float(end), 100 * right[end] / end) for end in ends]}
    if cards > window:
        series[_("Latest {count:,} cards").format(count=window)] = [
            (end, 100 * (right[end] - right[end - window]) / window) for end in ends if end >= window
        ]
    for side, name in enumerate((low, high)):
        series[name] = [(end, interval(right[end], end)[side]) for end in ends]
    note = _("How often the first suggestion was right, before it had learned from your answer.")
    return LineChart(
        _("Learning curve"),
        note,
        _("Cards labelled"),
        _("Right first time (%)"),
        series,
        (low, high),
        (0, 100),
    )


def working_habits(activity: Activity) -> list[Chart]:
    periods = activity.periods
    note = ""
    if periods:
        note = f"{periods[0].start:%Y-%m-%d %H:%M} – {periods[-1].start:%Y-%m-%d %H:%M}"
    rates = [
        (float(each.decisions_so_far), each.assisted.rate)
        for each in periods
        if each.assisted.rate is not None
    ]
    pace = [
        (float(each.decisions_so_far), round(each.median_seconds, 2))
        for each in periods
        if each.median_seconds
    ]
    trust = [
        [
            Figure(name),
            share_bar(tally.as_suggested, tally.decisions, (), interval(tally.as_suggested, tally.decisions)),
            Figure(tally.decisions),
        ]
        for name, tally in ((_("Suggestion shown"), activity.assisted), (_("Blind"), activity.blind))
        if tally.decisions and activity.blind.decisions
    ]
    advice = _(
        "If answers match the model far more often when it is shown, annotators may be trusting it too much. "
        "Set the share of blind cards in Settings."
    )
    so_far = _("Decisions so far")
    return [
        LineChart(
            _("Acceptance rate over time"),
            _(
                "Answers that equal the suggestion exactly. "
                "Unlike “right first time”, it leaves out blind cards, "
                "and does not count one answer of several."
            ),
            so_far,
            _("Accepted (%)"),
            {_("Accepted (%)"): rates},
            y_range=(0, 100),
        ),
        LineChart(_("Pace over time"), note, so_far, _("Median seconds a term"), {_("Pace"): pace}),
        TableChart(
            _("Blind and assisted answers"),
            advice,
            [_("Card"), _("Same as the model"), _("Decisions")],
            trust,
        ),
    ]
