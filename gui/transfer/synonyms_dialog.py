"""Looking over shared abbreviations before a synonym export, and leaving answers out."""

from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QTableWidgetItem, QWidget

from core.chinese import folded
from core.formats.writing.records import SynonymChoices
from core.formats.writing.synonyms import Abbreviations, shared_abbreviations
from core.i18n import _
from gui.common.dialogs import Dialog
from gui.common.widgets import TextBox, TextTable, label

_MOST_ROWS = 1000


class SynonymsDialog(Dialog):
    def __init__(self, parent: QWidget, abbreviations: Abbreviations, before: SynonymChoices) -> None:
        super().__init__(parent, _("Synonyms for Solr and Elasticsearch"))
        self._omitted = set(before.omitted)
        pairs = [(term, answer) for term, answers in abbreviations.items() for answer in answers]
        self._pairs = {
            pair: folded("\n".join(pair)) for pair in sorted(pairs, key=lambda pair: folded(pair[1]))
        }
        self._shared = {folded(key): terms for key, terms in shared_abbreviations(abbreviations).items()}
        self._shown: list[tuple[str, str]] = []
        advice = (
            _(
                "Abbreviations that several terms share: {count:,}. A search for one finds all of its terms, "
                "but those terms never find each other. Untick an answer to leave it out of the file."
            ).format(count=len(self._shared))
            if self._shared
            else _("No two terms share an abbreviation. To leave an answer out, find it and untick it.")
        )
        self.search = TextBox(_("Search"), hint=_("Find any term or abbreviation"))
        self.search.textChanged.connect(self._fill)
        self.table = TextTable(_("Answers"))
        self.table.itemChanged.connect(self._note_tick)
        self._more = label(_("There are more. Search to narrow them down."), "muted")
        self.one_way = QCheckBox(_("One way only: 北大 finds 北京大学, but 北京大学 does not find 北大"))
        self.one_way.setChecked(before.one_way)
        body = label(advice, wrap=True), self.search, (self.table, 1), self._more, self.one_way
        self.build(*body, ok=_("Export…"), width=680, height=520)
        self._fill()

    @property
    def choices(self) -> SynonymChoices:
        return SynonymChoices(self.one_way.isChecked(), frozenset(self._omitted))

    def _fill(self) -> None:
        wanted = folded(self.search.text().strip())
        if wanted or not self._shared:
            fitting = (pair for pair, key in self._pairs.items() if wanted in key)
        else:
            fitting = (
                pair for pair in self._pairs if pair in self._omitted or folded(pair[1]) in self._shared
            )
        self._shown = list(islice(fitting, _MOST_ROWS))
        self._more.setVisible(next(fitting, None) is not None)
        rows = [
            [
                answer,
                term,
                "、".join(each for each in self._shared.get(folded(answer), [])[:20] if each != term),
            ]
            for term, answer in self._shown
        ]
        self.table.blockSignals(True)
        self.table.fill([_("Abbreviation"), _("Full form"), _("Also stands for")], rows)
        for index, pair in enumerate(self._shown):
            state = Qt.CheckState.Unchecked if pair in self._omitted else Qt.CheckState.Checked
            self.table.cell(index, 0).setCheckState(state)
        self.table.setColumnWidth(0, self.table.columnWidth(0) + 30)
        self.table.blockSignals(False)

    def _note_tick(self, item: QTableWidgetItem) -> None:
        is_kept = item.checkState() == Qt.CheckState.Checked
        (self._omitted.discard if is_kept else self._omitted.add)(self._shown[item.row()])
