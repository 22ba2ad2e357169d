"""Charts as plain data, for the window to draw and for CSV files and reports."""

import base64
import html
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from core.analysis.patterns import Bar
from core.i18n import _
from core.percentages import percent, show_percent


class Figure(NamedTuple):
    """A cell of a table."""

    value: str | float | None
    # Clicking it opens these terms.
    term_ids: Collection[int] = ()
    is_percent: bool = False
    as_bar: bool = False
    interval: tuple[float, float] | None = None
    # Its bar takes the other colour.
    is_second_group: bool = False

    @property
    def text(self) -> str:
        if isinstance(self.value, str):
            return self.value
        return show_percent(self.value) if self.is_percent or self.value is None else f"{self.value:,}"


@dataclass
class TableChart:
    title: str
    note: str
    header: list[str]
    rows: list[list[Figure]]

    @property
    def has_data(self) -> bool:
        return bool(self.rows)

    def data(self) -> list[list[str | float]]:
        return [
            [*self.header],
            *(["" if each.value is None else each.value for each in row] for row in self.rows),
        ]


@dataclass
class LineChart:
    title: str
    note: str
    x_title: str
    y_title: str
    series: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    # Series to draw as a dashed line to compare against.
    guides: tuple[str, ...] = ()
    y_range: tuple[float, float] | None = None

    @property
    def has_data(self) -> bool:
        """Whether there is a line to draw."""
        return any(len(points) > 1 for name, points in self.series.items() if name not in self.guides)

    def data(self) -> list[list[str | float]]:
        rows = ([name, x, y] for name, points in self.series.items() for x, y in points)
        return [[_("Series"), self.x_title, self.y_title], *rows]  # type: ignore[list-item]


Chart = TableChart | LineChart


def share_bar(
    count: int, total: int, term_ids: Collection[int] = (), interval: tuple[float, float] | None = None
) -> Figure:
    return Figure(percent(count, total), term_ids, is_percent=True, as_bar=True, interval=interval)


def bar_chart(title: str, note: str, what: str, bars: Iterable[Bar]) -> TableChart:
    rows = [
        [
            Figure(bar.label),
            share_bar(bar.count, bar.total, bar.term_ids),
            Figure(bar.count, bar.term_ids),
            Figure(bar.total, bar.total_ids),
        ]
        for bar in bars
    ]
    return TableChart(title, note, [what, _("Share"), _("Count"), _("Out of")], rows)


_REPORT_STYLE = """
body { font: 15px/1.5 "Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC", sans-serif;
       max-width: 900px; margin: 2em auto; padding: 0 1em }
section { margin: 2em 0 } img { max-width: 100% } summary, p { opacity: .75 }
table { border-collapse: collapse } td, th { padding: .2em 1em .2em 0; text-align: left }
"""


def html_report(title: str, summary: Sequence[str], charts: Sequence[tuple[Chart, bytes]]) -> str:
    """Return a report as one HTML file with no scripts or links. Each chart's picture is inline SVG."""
    parts = [f"<h1>{html.escape(title)}</h1>", *(f"<p>{html.escape(line)}</p>" for line in summary)]
    for chart, picture in charts:
        shown = [[each if isinstance(each, str) else f"{each:.6g}" for each in row] for row in chart.data()]
        if isinstance(chart, TableChart):
            shown = [chart.header, *([figure.text for figure in row] for row in chart.rows)]
        rows = "".join(
            "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row) + "</tr>"
            for index, row in enumerate(shown)
            for tag in ["td" if index else "th"]
        )
        heading, table = html.escape(chart.title), f"<table>{rows}</table>"
        if picture:
            image = (
                f'<img alt="{heading}" src="data:image/svg+xml;base64,{base64.b64encode(picture).decode()}">'
            )
            data = _("Data")
            parts.append(f"<section>{image}<details><summary>{data}</summary>{table}</details></section>")
        else:
            parts.append(f"<section><h3>{heading}</h3><p>{html.escape(chart.note)}</p>{table}</section>")
    scheme = '<meta name="color-scheme" content="light">'
    head = f'<meta charset="utf-8">{scheme}<title>{html.escape(title)}</title><style>{_REPORT_STYLE}</style>'
    return f"<!doctype html>\n<html><head>{head}</head><body>\n" + "\n".join(parts) + "\n</body></html>\n"
