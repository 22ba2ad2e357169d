"""The dashboard's charts, as data."""

from collections.abc import Callable, Mapping, Sequence

from core.analysis import error_analysis as analysis
from core.analysis.charts import Chart, Figure, LineChart, TableChart, share_bar
from core.i18n import _, run_on
from core.models.kinds import kind_title
from core.models.scoring import Scores, metric_titles
from core.models.taggers.paper import PAPER_SCORES
from core.percentages import interval, percent, show_percent
from core.standing import FINISHED, Status, status_title
from core.tags import TAGS
from core.terms import Example
from db.learning.comparisons import Comparison
from db.learning.stored_models import NO_STARTER, ModelInfo, starter_title
from db.queries.activity import Activity

# Below this, a score says next to nothing: its interval is some 40 points wide.
MIN_TEST_TERMS = 20
_OTHER_METRICS = ("discriminate", "char", "top5")


def headline(counts: Mapping[Status, int], activity: Activity) -> list[tuple[str, str]]:
    shown = [
        *FINISHED,
        Status.DEFERRED,
        Status.UNLABELLED,
        *[Status.CONFLICT] * bool(counts[Status.CONFLICT]),
    ]
    figures = [(status_title(status), f"{counts[status]:,}") for status in shown]
    accepted = _("Suggestions accepted (n = {count:,})").format(count=activity.assisted.decisions)
    return [*figures, (accepted, show_percent(activity.assisted.rate))]


def _score_row(name: str, scores: Scores, wrong: set[int]) -> list[Figure]:
    summary, span = scores.summary(), interval(scores.right, scores.rows)
    return [
        Figure(name),
        share_bar(scores.right, scores.rows, wrong, span),
        Figure(f"{span[0]:.1f}–{span[1]:.1f}"),
        *(Figure(summary[key], is_percent=True) for key in _OTHER_METRICS),
        Figure(scores.rows),
        Figure(scores.rows - scores.right, wrong),
    ]


def _score_header() -> list[str]:
    titles = metric_titles()
    others = (titles[key] for key in _OTHER_METRICS)
    return [_("Model"), titles["all"], _("95% interval"), *others, _("Test rows"), _("Errors")]


def side_by_side(comparison: Comparison, starter: str) -> TableChart:
    if comparison.test_terms < MIN_TEST_TERMS or not comparison.trials:
        return _recorded(comparison, starter)
    rows = [
        _score_row(info.full_title, analysis.scores_of(trials), analysis.wrong_terms(trials))
        for info, trials in comparison.trials
    ]
    note = _(
        "The active model comes first. All are scored now, on test terms that none of them was trained on."
    )
    if comparison.is_papers_test_set:
        stricter = _(
            "The paper's count is stricter: it has all 2,157 rows of this test set, with one answer a row."
        )
        note = run_on(note, stricter)
        for kind, scores in PAPER_SCORES.items():
            rows.append(
                [
                    Figure(_("Paper: {model}").format(model=kind_title(kind))),
                    Figure(scores["all"], is_percent=True, as_bar=True),
                    Figure(""),
                    *(Figure(scores.get(key), is_percent=True) for key in _OTHER_METRICS),
                    Figure(None),
                    Figure(None),
                ]
            )
    return TableChart(_("Models side by side"), note, _score_header(), rows)


def _recorded(comparison: Comparison, starter: str) -> TableChart:
    from core.models.starters import recorded_scores

    note = _(
        "Too few labels to score models on your own terms: {count} test terms, and {needed} are needed. "
        "About one label in ten is kept for testing."
    ).format(count=comparison.test_terms, needed=MIN_TEST_TERMS)
    if comparison.test_terms >= MIN_TEST_TERMS:
        note = _("This project has no model yet. Label some terms, then train.")
    if starter == NO_STARTER:
        return TableChart(_("Models side by side"), note, _score_header(), [])
    recorded = recorded_scores(starter)
    source = _("Below are the starter's recorded scores on {tested_on}, not on your terms.")
    note = run_on(note, source.format(tested_on=recorded.tested_on))
    row = _score_row(starter_title(starter), recorded.scores, set())
    return TableChart(_("The starter's recorded scores"), note, _score_header(), [row])


def _scored(models: Sequence[ModelInfo]) -> list[tuple[ModelInfo, dict[str, float | None]]]:
    return [
        (info, info.scores["test"].summary()) for info in models if info.scores.get("test", Scores()).rows
    ]


def over_retrains(models: Sequence[ModelInfo]) -> LineChart:
    note = _("Each model on the test terms there were when it was trained. Early points rest on few terms.")
    scored = _scored(models)
    series = {
        title: [(float(info.id), value) for info, summary in scored if (value := summary[key]) is not None]
        for key, title in metric_titles().items()
    }
    return LineChart(_("Scores over retrains"), note, _("Model number"), "%", series, y_range=(0, 100))


def learning_curve(models: Sequence[ModelInfo]) -> LineChart:
    series: dict[str, list[tuple[float, float]]] = {}
    for info, summary in sorted(_scored(models), key=lambda pair: pair[0].trained_on):
        series.setdefault(kind_title(info.kind), []).append((info.trained_on, summary["all"] or 0))
    note = _("All-Acc on test terms against the number of labels trained on.")
    return LineChart(
        _("Learning curve"), note, _("Labels trained on"), _("All-Acc (%)"), series, y_range=(0, 100)
    )


def training_loss(name: str, losses: Sequence[float]) -> LineChart:
    points = [(float(step), loss) for step, loss in enumerate(losses, 1)]
    return LineChart(_("Training loss"), name, _("Step"), _("Loss"), {_("Loss"): points})


def diagnostics(comparison: Comparison) -> list[Chart]:
    """On the active model."""
    enough = comparison.trials and comparison.test_terms >= MIN_TEST_TERMS
    trials = comparison.trials[0][1] if enough else []
    note = (
        _("{name}, on {count:,} test terms.").format(name=comparison.trials[0][0].title, count=len(trials))
        if enough
        else ""
    )
    scores = analysis.scores_of(trials)
    confused = analysis.confused_terms(trials)
    matrix = [
        [
            Figure(wanted),
            *(
                Figure(count, confused.get((wanted, given), ()))
                for given, count in zip(TAGS, counts, strict=True)
            ),
        ]
        for wanted, counts in zip(TAGS, scores.confusion, strict=True)
        if trials
    ]
    predicted = [_("Predicted {tag}").format(tag=tag) for tag in TAGS]

    def accuracy(title: str, what: str, group_of: Callable[[Example], str]) -> TableChart:
        bars = analysis.errors_by(trials, group_of)
        bars.sort(
            key=lambda bar: int(bar.label.strip("≤≥")) if group_of is analysis.length_group else -bar.total
        )
        rows = [
            [
                Figure(bar.label),
                share_bar(bar.total - bar.count, bar.total, bar.term_ids),
                Figure(bar.count, bar.term_ids),
                Figure(bar.total, bar.total_ids),
            ]
            for bar in bars
        ]
        return TableChart(title, note, [what, _("All-Acc"), _("Errors"), _("Out of")], rows)

    reliability = [
        (round(100 * stated / rows, 1), percent(right, rows) or 0)
        for rows, right, stated in scores.bins
        if rows
    ]
    ideal = _("Perfect calibration")
    return [
        TableChart(_("Confusion of tags, in characters"), note, [_("Labelled"), *predicted], matrix),
        accuracy(_("Accuracy by kind of term"), _("Kind"), analysis.subject_group),
        accuracy(_("Accuracy by length"), _("Characters"), analysis.length_group),
        accuracy(_("Accuracy by kind of answer"), _("Kind"), analysis.answer_group),
        LineChart(
            _("Reliability"),
            note,
            _("Stated confidence (%)"),
            _("Right (%)"),
            {_("Model"): reliability, ideal: [(0, 0), (100, 100)]} if trials else {},
            (ideal,),
            (0, 100),
        ),
        LineChart(
            _("Precision against coverage"),
            note,
            _("Most confident share of terms (%)"),
            _("Right (%)"),
            {_("Precision"): analysis.precision_by_coverage(trials)},
            y_range=(0, 100),
        ),
    ]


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
        if tally.decisions
    ]
    advice = _(
        "If answers match the model far more often when it is shown, annotators may be trusting it too much. "
        "Set the share of blind cards in Settings."
    )
    so_far = _("Decisions so far")
    return [
        LineChart(
            _("Acceptance rate over time"),
            note,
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
