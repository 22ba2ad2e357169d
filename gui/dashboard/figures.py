"""The dashboard's charts about models, as data."""

from collections.abc import Callable, Sequence

from core.analysis import error_analysis as analysis
from core.analysis.charts import Chart, Figure, LineChart, TableChart, share_bar
from core.formats.pku import TEST_ROWS
from core.i18n import _, run_on
from core.models.kinds import kind_title
from core.models.scoring import Scores, metric_titles
from core.models.taggers.paper import PAPER_SCORES
from core.percentages import interval, percent
from core.tags import TAGS
from core.terms import Example
from db.learning.comparisons import Comparison
from db.learning.stored_models import ModelInfo

# Below this, a score says next to nothing: its interval is some 40 points wide.
MIN_TEST_TERMS = 20
_OTHER_METRICS = ("discriminate", "char", "top5")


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


def what_is_missing(comparison: Comparison) -> str:
    """Why the models are not scored on test terms, if they are not."""
    if comparison.test_terms < MIN_TEST_TERMS:
        return _(
            "Models are compared, and their errors broken down, once {needed} labels are test terms. "
            "About one label in ten is one, and there are {count} so far."
        ).format(count=comparison.test_terms, needed=MIN_TEST_TERMS)
    return "" if comparison.trials else _("This project has no model yet. Label some terms, then train.")


def _score_rows(scored: Sequence[tuple[ModelInfo, list[analysis.Trial]]]) -> list[list[Figure]]:
    return [
        _score_row(info.full_title, analysis.scores_of(trials), analysis.wrong_terms(trials))
        for info, trials in scored
    ]


def side_by_side(comparison: Comparison) -> TableChart:
    rows = [] if what_is_missing(comparison) else _score_rows(comparison.trials)
    note = _(
        "The active model comes first. All are scored now, on test terms that none of them was trained on."
    )
    if rows and comparison.left_out:
        others = _(
            "Test terms left out: {count:,}. With those, Browse finds {errors:,} errors of the active one."
        )
        errors = len(analysis.wrong_terms([*comparison.trials[0][1], *comparison.left_out]))
        note = run_on(note, others.format(count=len(comparison.left_out), errors=errors))
    return TableChart(_("Models side by side"), note, _score_header(), rows)


def against_the_paper(comparison: Comparison) -> TableChart:
    rows = _score_rows(comparison.corpus_trials)
    for kind, scores in PAPER_SCORES.items() if rows else ():
        rows.append(
            [
                Figure(_("Paper: {model}").format(model=kind_title(kind))),
                Figure(scores["all"], is_percent=True, as_bar=True),
                Figure(""),
                *(Figure(scores.get(key), is_percent=True) for key in _OTHER_METRICS),
                Figure(TEST_ROWS),
                Figure(None),
            ]
        )
    note = _(
        "Counted as the paper counts: every row of the corpus's test file, with one answer a row. "
        "A term with two answers has two rows, so errors can outnumber the terms that they open."
    )
    return TableChart(_("On the PKU corpus's test set"), note, _score_header(), rows)


def training_history(models: Sequence[ModelInfo]) -> list[Chart]:
    """The last chart is the newest loss."""
    scored = [
        (info, info.scores["test"].summary())
        for info in models
        if info.scores.get("test", Scores()).rows >= MIN_TEST_TERMS
    ]
    note = _("Each model on the test terms there were when it was trained. Early points rest on few terms.")
    by_metric = {
        title: [(float(info.id), value) for info, summary in scored if (value := summary[key]) is not None]
        for key, title in metric_titles().items()
    }
    by_kind: dict[str, list[tuple[float, float]]] = {}
    for info, summary in sorted(scored, key=lambda pair: pair[0].trained_on):
        by_kind.setdefault(kind_title(info.kind), []).append((info.trained_on, summary["all"] or 0))
    latest = next((info for info in reversed(models) if info.losses), None)
    return [
        LineChart(_("Scores over retrains"), note, _("Model number"), "%", by_metric, y_range=(0, 100)),
        LineChart(
            _("Test score by labels trained on"),
            note,
            _("Labels trained on"),
            _("All-Acc (%)"),
            by_kind,
            y_range=(0, 100),
        ),
        training_loss(latest.title, latest.losses) if latest else training_loss("", []),
    ]


def training_loss(name: str, losses: Sequence[float]) -> LineChart:
    points = [(float(step), loss) for step, loss in enumerate(losses, 1)]
    return LineChart(_("Training loss"), name, _("Step"), _("Loss"), {_("Loss"): points})


def diagnostics(comparison: Comparison) -> list[Chart]:
    """On the active model."""
    enough = not what_is_missing(comparison)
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
        (100 * stated / rows, percent(right, rows) or 0) for rows, right, stated in scores.bins if rows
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
