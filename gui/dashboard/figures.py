"""The dashboard's charts about models, as data."""

from collections.abc import Sequence

from core.analysis import error_analysis as analysis
from core.analysis import pair_charts
from core.analysis.charts import Chart, Figure, LineChart, TableChart, share_bar
from core.analysis.error_analysis import ModelAnswers, Tried
from core.analysis.paired import Pair
from core.formats.pku import TEST_ROWS
from core.i18n import _, run_on
from core.models.kinds import kind_title
from core.models.scoring import Scores, metric_titles
from core.models.taggers.paper import PAPER_SCORES
from core.percentages import interval, percent
from core.tags import TAGS
from db.learning.comparisons import Comparison, Key
from db.learning.stored_models import ModelInfo

# Below this, a score says next to nothing: its interval is some 40 points wide.
MIN_TEST_TERMS = 20
_OTHER_METRICS = ("discriminate", "char", "top5")


def _score_row(tried: Tried) -> list[Figure]:
    scores, wrong = analysis.scores_of(tried.trials), analysis.wrong_terms(tried)
    summary, span = scores.summary(), interval(scores.right, scores.rows)
    return [
        Figure(tried.title),
        share_bar(scores.right, scores.rows, wrong, span),
        Figure(f"{span[0]:.1f}–{span[1]:.1f}"),
        *(Figure(summary[key], is_percent=True) for key in _OTHER_METRICS),
        Figure(scores.rows),
        Figure(scores.rows - scores.right, wrong),
    ]


def _score_header(count: str) -> list[str]:
    titles = metric_titles()
    others = (titles[key] for key in _OTHER_METRICS)
    return [_("Model"), titles["all"], _("95% interval"), *others, count, _("Errors")]


def what_is_missing(comparison: Comparison) -> str:
    """Say why the models are not scored on test terms, if they are not."""
    if comparison.test_terms < MIN_TEST_TERMS:
        return _(
            "Models are compared, and their errors broken down, once {needed} labels are test terms. "
            "About one label in ten is one, and there are {count} so far."
        ).format(count=comparison.test_terms, needed=MIN_TEST_TERMS)
    return "" if comparison.tried else _("This project has no model yet. Label some terms, then train.")


def side_by_side(comparison: Comparison) -> TableChart:
    rows = [] if what_is_missing(comparison) else list(map(_score_row, comparison.tried.values()))
    note = _(
        "The suggestions that you see, the stored models, which have numbers, and each source of the "
        "suggestions alone. All are scored now, on test terms that none was trained on. "
        "A source learns from a few hundred of your labels at most, "
        "and is scored only on the terms that it answers."
    )
    if rows and comparison.left_out:
        note = run_on(note, _("Test terms left out: {count:,}.").format(count=comparison.left_out))
    return TableChart(_("Models side by side"), note, _score_header(_("Test terms")), rows)


def against_the_paper(comparison: Comparison) -> TableChart:
    rows = list(map(_score_row, comparison.on_corpus))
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
    return TableChart(_("On the PKU corpus's test set"), note, _score_header(_("Test rows")), rows)


def blend_note(models: Sequence[ModelInfo]) -> str:
    """Name the models, if any, whose stored scores are not their own."""
    numbers = ", ".join(f"#{info.id}" for info in models if info.scored_as_blend)
    text = _("The stored scores of {models} are those of a blend with the starter, as version 0.2.0 made it.")
    return text.format(models=numbers) if numbers else ""


def _history_note(scored: Sequence[ModelInfo]) -> str:
    counts = sorted({info.scores["test"].rows for info in scored})
    span = "–".join(f"{count:,}" for count in dict.fromkeys(counts[:1] + counts[-1:]))
    note = _("Each model on the {count} test terms that there were when it was trained.").format(count=span)
    return run_on(*filter(None, (note, blend_note(scored))))


def training_history(models: Sequence[ModelInfo]) -> list[Chart]:
    """Plot the stored scores. The last chart is the newest loss."""
    scored = [
        (info, info.scores["test"].summary())
        for info in models
        if info.scores.get("test", Scores()).rows >= MIN_TEST_TERMS
    ]
    note = _history_note([info for info, _summary in scored])
    by_metric = {
        title: [(float(info.id), value) for info, summary in scored if (value := summary[key]) is not None]
        for key, title in metric_titles().items()
    }
    by_kind: dict[str, list[tuple[float, float]]] = {}
    for info, summary in sorted(scored, key=lambda pair: pair[0].trained_on):
        title = kind_title(info.kind)
        if info.scored_as_blend:
            title = _("{kind} blended with the starter").format(kind=title)
        by_kind.setdefault(title, []).append((info.trained_on, summary["all"] or 0))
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


def about_two(comparison: Comparison, keys: tuple[Key, Key] | None) -> list[Chart]:
    """Return the two tables that compare a pair of models, then the diagnostics of the first of them."""
    pair, first = Pair.joined([]), Tried("", [])
    if not what_is_missing(comparison):
        pair = comparison.pair(keys) if keys else pair
        first = comparison.tried.get(keys[0] if keys else next(iter(comparison.tried)), first)
    return [pair_charts.outcomes(pair), pair_charts.breakdown(pair), *diagnostics(first)]


def diagnostics(tried: Tried) -> list[Chart]:
    """Break one model's errors down, and plot how far its confidence can be trusted."""
    trials, answers = tried.trials, ModelAnswers.of(*tried)
    note = _("{name}, on {count:,} test terms.").format(name=tried.title, count=len(trials)) if trials else ""
    scores = analysis.scores_of(trials)
    confused = analysis.confused_terms(trials)
    matrix = [
        [
            Figure(wanted),
            *(
                Figure(count, answers.among(confused.get((wanted, given), ())))
                for given, count in zip(TAGS, counts, strict=True)
            ),
        ]
        for wanted, counts in zip(TAGS, scores.confusion, strict=True)
        if trials
    ]
    predicted = [_("Predicted {tag}").format(tag=tag) for tag in TAGS]

    def accuracy(title: str, grouping: analysis.Grouping) -> TableChart:
        rows = [
            [
                Figure(bar.label),
                share_bar(bar.total - bar.count, bar.total, answers.among(bar.term_ids)),
                Figure(bar.count, answers.among(bar.term_ids)),
                Figure(bar.total, answers.among(bar.total_ids)),
            ]
            for bar in grouping.errors(trials)
        ]
        return TableChart(title, note, [grouping.title, _("All-Acc"), _("Errors"), _("Out of")], rows)

    groupings = analysis.groupings()
    reliability = [
        (100 * stated / rows, percent(right, rows) or 0) for rows, right, stated in scores.bins if rows
    ]
    ideal = _("Perfect calibration")
    return [
        TableChart(_("Confusion of tags, in characters"), note, [_("Labelled"), *predicted], matrix),
        accuracy(_("Accuracy by kind of term"), groupings["term"]),
        accuracy(_("Accuracy by length"), groupings["length"]),
        accuracy(_("Accuracy by kind of answer"), groupings["answer"]),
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
