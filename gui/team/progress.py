"""How far each person is, and taking unfinished terms back."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from core.analysis.charts import Figure, TableChart, share_bar
from core.i18n import _
from db.team.assignments import State, Workload, take_back
from gui.charts.panel import ChartPanel
from gui.common.dialogs import ask
from gui.common.layouts import column, holder, row, scrolled
from gui.common.widgets import DropDown, button
from gui.common.workers import wait_for
from gui.project.context import ProjectContext


def _count(term_ids: Sequence[int]) -> Figure:
    return Figure(len(term_ids), term_ids)


def progress_chart(workloads: Sequence[Workload]) -> TableChart:
    rows = []
    for each in workloads:
        answered, given = each.terms[State.ANSWERED], each.given
        done = share_bar(len(answered), len(given), answered)
        others = (each.terms[state] for state in (State.DEFERRED, State.WAITING, State.TAKEN_BACK))
        rows.append([Figure(each.annotator), done, _count(answered), _count(given), *map(_count, others)])
    note = (
        _("As of the files that you have merged. Click a number to see its terms.")
        if workloads
        else _("Make work packages under “Share and merge”. Each person's progress then shows here.")
    )
    header = [
        _("Annotator"),
        _("Share"),
        _("Answered"),
        _("Out of"),
        _("Deferred"),
        _("Waiting"),
        _("Taken back"),
    ]
    return TableChart(_("Progress of each person"), note, header, rows)


def checks_chart(workloads: Sequence[Workload]) -> TableChart:
    rows = [
        [
            Figure(each.annotator),
            share_bar(len(each.checks_right), len(each.checks_answered), each.checks_right),
            _count(each.checks_wrong),
            _count(each.checks_answered),
        ]
        for each in workloads
        if each.checks_answered
    ]
    note = _("Labelled terms that were mixed into the packages. These answers never change a label.")
    return TableChart(
        _("Checks"), note, [_("Annotator"), _("Same as the label"), _("Different"), _("Out of")], rows
    )


class TeamProgress(QWidget):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__()
        self.context = context
        self._unfinished: dict[str, int] = {}
        self.people, self.checks = ChartPanel(), ChartPanel()
        for chart in (self.people, self.checks):
            chart.opened.connect(context.navigation.browse)
        self.person = DropDown(_("Annotator"), {})
        self.take_back = button(_("Take back their unfinished terms…"), self._take_back)
        self._tools = holder(row(self.person, self.take_back, None))
        self.setLayout(column(scrolled(column(self.people, self._tools, self.checks, None, spacing=12))))
        self.present([])

    def present(self, workloads: Sequence[Workload]) -> None:
        self.people.present(progress_chart(workloads))
        self.checks.present(checks_chart(workloads))
        self.checks.setVisible(any(each.checks_answered for each in workloads))
        self._unfinished = {each.annotator: len(each.unfinished) for each in workloads if each.unfinished}
        self.person.offer({name: name for name in self._unfinished}, self.person.value)
        self._tools.setVisible(bool(self._unfinished))

    def _take_back(self) -> None:
        name = self.person.value
        text = _(
            "Terms that {name} has not answered: {count:,}. The next work packages may hand them to others. "
            "Merge this person's latest file first. Answers that come later still count."
        ).format(name=name, count=self._unfinished[name])
        if ask(self, _("Take these terms back?"), text, _("Take back")):
            count = wait_for(self, _("Saving"), lambda _report: take_back(self.context.project, name))
            self.context.noticed.emit(_("Terms taken back: {count:,}").format(count=count), False)
