"""Choosing any two models, and seeing where they differ."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from core.analysis.pair_charts import error_sheet
from core.analysis.paired import Pair
from core.formats.writing.spreadsheet import write_sheet
from core.i18n import _
from db.learning.comparisons import Key
from gui.charts.panel import ChartPanel
from gui.common.dialogs import choose_target
from gui.common.widgets import DropDown, button

_LEAST_CHARACTERS = 22


class PairPanel(ChartPanel):
    # The user picked another model.
    picked = Signal()
    exported = Signal(str)

    def __init__(self) -> None:
        first, second = (
            DropDown(name, {}, command=partial(self._pick, side))
            for side, name in enumerate((_("First model"), _("Second model")))
        )
        export = button(_("Export their errors…"), self._choose_and_export)
        super().__init__(first, second, export)
        self.hide()
        self.choices, self._export = (first, second), export
        for each in self.choices:
            # A model's title can be very long.
            each.setSizeAdjustPolicy(each.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            each.setMinimumContentsLength(_LEAST_CHARACTERS)
        # The user's choice. Until there is one, the panel follows the newest models.
        self.wanted: tuple[Key, ...] = ()
        self._shown: tuple[Key, ...] = ()
        self._pair = Pair.joined([])

    def offer(self, titles: Mapping[Key, str], keys: tuple[Key, Key], pairs: Sequence[Pair]) -> None:
        """List the models to choose from, with the two that are shown selected. Each group has a pair."""
        self._shown, self._pair = keys, Pair.joined(pairs)
        for choice, key in zip(self.choices, keys, strict=True):
            choice.offer(titles, key)
        self._export.setEnabled(bool(self._pair.terms))

    def _pick(self, side: int) -> None:
        keys = [each.value for each in self.choices]
        if keys[0] == keys[1]:
            keys[1 - side] = self._shown[side]
        self.wanted = tuple(keys)
        self.picked.emit()

    def _choose_and_export(self) -> None:
        kinds = {_("Excel workbook"): ".xlsx", "CSV": ".csv"}
        self.export(choose_target(self, _("Export"), _("Errors"), kinds))

    def export(self, path: Path) -> None:
        write_sheet(path, path.suffix.lower()[1:], error_sheet(self._pair))
        self.exported.emit(path.name)
