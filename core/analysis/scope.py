"""The terms that charts are about."""

from dataclasses import dataclass, replace
from typing import TypeVar

from core.analysis.charts import LineChart, TableChart
from core.i18n import _

AnyChart = TypeVar("AnyChart", bound=TableChart | LineChart)


@dataclass(frozen=True)
class Scope:
    """The terms that a filter found, and its description. With no ids, it is the whole project."""

    term_ids: frozenset[int] | None = None
    description: str = ""

    def __contains__(self, term_id: int) -> bool:
        return self.term_ids is None or term_id in self.term_ids

    def titled(self, chart: AnyChart) -> AnyChart:
        if not self.description:
            return chart
        return replace(
            chart, title=_("{title} ({filter})").format(title=chart.title, filter=self.description)
        )


WHOLE_PROJECT = Scope()
