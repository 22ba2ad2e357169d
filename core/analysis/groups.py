"""One chart for one group of terms, or for two groups side by side."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from core.analysis.charts import Chart, Figure, LineChart, TableChart
from core.analysis.scope import Scope
from core.i18n import _, run_on

_LONGEST_NAME = 18


def group_names(scopes: Sequence[Scope]) -> list[str]:
    """Return a name for each group that fits a table's cell: its description if short, or else A and B."""
    names = [scope.description or _("All terms") for scope in scopes]
    return names if len(set(names)) == len(names) and max(map(len, names)) <= _LONGEST_NAME else ["A", "B"]


def describe_groups(scopes: Sequence[Scope]) -> str:
    if len(scopes) == 1:
        return scopes[0].description
    described = [scope.description or _("All terms") for scope in scopes]
    first, second = (
        text if text == name else f"{name}: {text}"
        for name, text in zip(group_names(scopes), described, strict=True)
    )
    return _("{first} against {second}").format(first=first, second=second)


def grouped(scopes: Sequence[Scope], charts: Sequence[Chart]) -> Chart:
    """Combine the scopes' versions of one chart into a single chart."""
    chart = charts[0]
    if len(scopes) > 1:
        names = group_names(scopes)
        tables = [each for each in charts if isinstance(each, TableChart)]
        lines = [each for each in charts if isinstance(each, LineChart)]
        chart = _paired_rows(names, tables) if tables else _paired_lines(names, lines)
        if any(notes := [each.note for each in charts]):
            chart.note = _joined_notes(names, notes)
    return Scope(description=describe_groups(scopes)).titled(chart)


def all_grouped(scopes: Sequence[Scope], charts: Sequence[Sequence[Chart]]) -> list[Chart]:
    """Apply `grouped` to every chart. `charts` holds a list of them for each scope."""
    return [grouped(scopes, same) for same in zip(*charts, strict=True)]


def _joined_notes(names: Sequence[str], notes: Sequence[str]) -> str:
    """Join the groups' notes. The sentences that both begin with come once."""
    sentences = (re.findall(r".+?(?:\. |。|$)", note + " ") for note in notes)
    same = takewhile(lambda each: len(set(each)) == 1, zip(*sentences, strict=False))
    shared = "".join(each[0] for each in same).strip()
    rests = (note.removeprefix(shared).strip() for note in notes)
    return run_on(
        *filter(
            None, [shared, *(rest and f"{name}: {rest}" for name, rest in zip(names, rests, strict=True))]
        )
    )


def _paired_rows(names: Sequence[str], tables: Sequence[TableChart]) -> TableChart:
    """Interleave two groups' tables, with dashes where a group lacks a row."""
    by_label = [{row[0].text: row for row in table.rows} for table in tables]
    ranked = sorted((rank, label) for rows in by_label for rank, label in enumerate(rows))
    labels = list(dict.fromkeys(label for _rank, label in ranked))
    if all(label.isdecimal() for label in labels):
        labels.sort(key=int)
    rows = []
    for label in labels:
        model = next(each[label] for each in by_label if label in each)
        blank = [Figure("–" if isinstance(each.value, str) else None) for each in model]
        for side, (name, found) in enumerate(zip(names, by_label, strict=True)):
            figures = (each._replace(is_second_group=bool(side)) for each in found.get(label, blank)[1:])
            rows.append([model[0], Figure(name), *figures])
    header = max((table.header for table in tables), key=len)
    return replace(tables[0], header=[*header[:1], _("Group"), *header[1:]], rows=rows)


def _paired_lines(names: Sequence[str], charts: Sequence[LineChart]) -> LineChart:
    """Put two groups' lines in one plot. Guide lines are left out, since they could not be told apart."""
    series = {
        f"{name}: {title}": points
        for name, chart in zip(names, charts, strict=True)
        for title, points in chart.series.items()
        if title not in chart.guides
    }
    return replace(charts[0], series=series, guides=())
