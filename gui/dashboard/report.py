"""The report: every figure of the Dashboard and of Patterns, agreement, definitions and the citation."""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

from core.analysis.agreement import agreement, describe, views
from core.analysis.charts import Chart, Figure, TableChart, html_report
from core.analysis.groups import all_grouped, describe_groups, group_names, grouped
from core.analysis.pair_charts import differences
from core.analysis.paired import Pair
from core.analysis.pattern_charts import fixed_charts, tag_pattern_chart
from core.analysis.scope import Scope
from core.i18n import _
from core.models.scoring import metric_titles
from core.progress import Reporter
from core.version import VERSION
from db.labelling.audits import read_audit
from db.learning.comparisons import Comparison, Key, choose_two, compare_models
from db.learning.stored_models import list_models
from db.queries.activity import read_activity, shared_votes, status_counts_of
from db.queries.groups import Group, scopes_of
from db.queries.patterns import label_entries
from db.store.project import Project
from db.store.settings import read_settings
from gui.charts.drawing import Drawing
from gui.dashboard import figures, progress_figures
from gui.dashboard.model_list import kept_models

# The table under each picture has the rest.
_ROWS_DRAWN = 20
_PAPER = (
    "Yi Zhang and Xu Sun. A Chinese Dataset with Negative Full Forms for General Abbreviation Prediction. "
    "arXiv 1712.06289."
)


class Contents(NamedTuple):
    summary: list[str]
    drawn: list[Chart]
    # Tables of text, which need no picture.
    written: list[Chart]


def gather(project: Project, groups: Sequence[Group], wanted: Sequence[Key], report: Reporter) -> Contents:
    """Measure everything that the report holds. `wanted` are the two models to compare."""
    scopes, models = scopes_of(project, groups, report), list_models(project)
    summary = [f"{datetime.datetime.now():%Y-%m-%d %H:%M} {describe_groups(scopes)}".strip()]
    comparisons = [compare_models(project, report, scope, wanted) for scope in scopes]
    keys = choose_two(comparisons, wanted)
    about_terms = []
    for name, scope, comparison in zip(group_names(scopes), scopes, comparisons, strict=False):
        activity, entries = read_activity(project, scope), label_entries(project, report, scope)
        headline = progress_figures.headline(status_counts_of(project, scope), activity)
        summary += [f"{name} · " * (len(scopes) > 1) + f"{title}: {value}" for title, value in headline]
        about_terms.append(
            [
                progress_figures.learning_curve(activity.outcomes),
                figures.side_by_side(comparison),
                *figures.about_two(comparison, keys),
                *progress_figures.working_habits(activity),
                tag_pattern_chart(entries, _("Labels")),
                *fixed_charts(entries, _("Labels")),
            ]
        )
    summary += filter(None, [read_audit(project).describe()])
    drawn = [
        *all_grouped(scopes, about_terms),
        figures.against_the_paper(comparisons[0]),
        *figures.training_history(models),
    ]
    written = [
        grouped(scopes, [_agreement(project, scope) for scope in scopes]),
        _differences(comparisons, keys),
        kept_models(models, read_settings(project)),
        _definitions(),
        _citations(),
    ]
    return Contents(
        summary,
        [chart for chart in drawn if chart.has_data],
        [chart for chart in written if chart.has_data],
    )


def as_html(title: str, contents: Contents) -> str:
    """Return the report as a web page. It draws the charts, so it must run on the window's thread."""
    pictures = [(chart, Drawing(chart, _ROWS_DRAWN).svg()) for chart in contents.drawn]
    return html_report(title, contents.summary, [*pictures, *((chart, b"") for chart in contents.written)])


def _text_table(title: str, header: list[str], rows: dict[str, str]) -> TableChart:
    return TableChart(title, "", header, [[Figure(name), Figure(text)] for name, text in rows.items()])


def _agreement(project: Project, scope: Scope) -> TableChart:
    votes = shared_votes(project, scope)
    found = {title: describe(agreement(votes, view)) for title, view in views().items() if votes}
    return _text_table(_("Agreement"), [_("Measure"), _("Value")], found)


def _differences(comparisons: Sequence[Comparison], keys: tuple[Key, Key] | None) -> TableChart:
    shown = [each.pair(keys) for each in comparisons if keys and not figures.what_is_missing(each)]
    return differences(Pair.joined(shown))


def _definitions() -> TableChart:
    titles = metric_titles()
    meanings = {
        titles["discriminate"]: _("The share of terms where NULL or not is right."),
        titles["all"]: _("The share of terms whose first candidate is one of the answers."),
        titles["char"]: _("The share of characters whose tag is right."),
        titles["top5"]: _("The share of terms with an answer among the first five candidates."),
        _("Learning curve"): _(
            "All-Acc of the first candidate that was suggested for each card when it was labelled."
        ),
        _("Accepted (%)"): _("The share of labels given beside a suggestion that equal it."),
        _("95% interval"): _("Wilson's score interval."),
        "p": _(
            "McNemar's exact test, two-sided: the chance of a split at least this uneven among the terms "
            "that only one model gets right, if the two were equally good."
        ),
        _("Observed agreement"): _("The share of pairs of annotators who gave a term the same answer."),
        "α": _("Krippendorff's α for nominal data: 1 is full agreement, and 0 is what chance would give."),
    }
    return _text_table(_("Definitions"), [_("Measure"), _("Meaning")], meanings)


def _citations() -> TableChart:
    cited = {
        _("This program"): f"Jiancheng 简称 {VERSION}",
        _("The task, its measures and the PKU corpus"): _PAPER,
    }
    return _text_table(_("Citation"), [_("To cite"), _("Reference")], cited)
