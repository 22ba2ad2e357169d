"""The rows of Browse. Only ids are held; the rows on screen are fetched a block at a time."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor

from core.analysis.error_analysis import ModelAnswers
from core.errors import UserError
from core.formats.answers import format_answers, show_answers
from core.formats.grids.grid import cell_text
from core.i18n import _
from core.standing import status_title
from core.terms import Form
from db.history.terms import Term
from db.learning.predictions import Suggestion, predicted
from db.queries.browse import BrowseRow, OwnColumn, browse_rows
from db.store.project import Project
from gui.common.theme import colours
from gui.common.widgets import tooltip
from gui.common.workers import Worker
from gui.filtering.filter_bar import split_titles

if TYPE_CHECKING:
    from core.models.base import Candidate
    from core.suggesting.suggester import Suggester

_BLOCK, _MOST_BLOCKS = 64, 50
_Index = QModelIndex | QPersistentModelIndex
_NO_INDEX = QModelIndex()
_Role = Qt.ItemDataRole
_PREDICTED = ("prediction", "confidence", "compared")


class Column(NamedTuple):
    # One of `Filter`'s sort keys.
    key: str | OwnColumn
    title: str
    width: int
    text: Callable[[BrowseRow], str]
    editable: Callable[[BrowseRow], str] | None = None


def _guess(suggestion: "Suggestion | Candidate | None") -> str:
    return f"≈ {show_answers((suggestion.abbreviation,))}" if suggestion else ""


def _suggestions(suggester: "Suggester", terms: Sequence[Term]) -> dict[int, Suggestion]:
    """Return the suggester's first candidate for each term, by the term's id."""
    return {
        term.id: found for term, found in predicted(suggester, suggester.state, terms, lambda _count: None)
    }


def _own_column(name: str) -> Column:
    def text(row: BrowseRow) -> str:
        return cell_text(row.cells.get(name, ""))

    return Column(OwnColumn(name), name, 70, text, text)


def _columns(own: Sequence[str], answers: ModelAnswers | None = None) -> list[Column]:
    def status(row: BrowseRow) -> str:
        return _("New dissent") if row.term.dissent else status_title(row.term.status)

    def confidence(row: BrowseRow) -> str:
        return f"{row.prediction.confidence:.0%}" if row.prediction else ""

    def compared(row: BrowseRow) -> str:
        return _guess(answers.by_term.get(row.term.id) if answers else row.compared)

    def typed_label(row: BrowseRow) -> str:
        return format_answers(row.term.answers or row.term.unchecked, row.term.text)

    def shown_label(row: BrowseRow) -> str:
        return (
            f"? {show_answers(row.term.unchecked)}" if row.term.unchecked else show_answers(row.term.answers)
        )

    return [
        Column("term", _("Full form"), 160, lambda row: row.term.text, lambda row: row.term.text),
        Column("label", _("Abbreviation"), 110, shown_label, typed_label),
        Column("prediction", _("Prediction"), 120, lambda row: _guess(row.prediction)),
        Column("confidence", _("Confidence"), 90, confidence),
        Column(
            "compared", answers.model if answers else _("Compared model"), 190 if answers else 140, compared
        ),
        Column("status", _("Status"), 90, status),
        *map(_own_column, own),
        Column("note", _("Note"), 70, lambda row: row.term.signed_note, lambda row: row.term.note),
        Column("decided_by", _("Decided by"), 110, lambda row: row.term.decided_by),
        Column("split", _("Split"), 60, lambda row: split_titles()[row.term.split]),
    ]


class TermTable(QAbstractTableModel):
    # The term, the column, and what was typed.
    edited = Signal(object, object, str)
    failed = Signal(object)

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self.project = project
        self.columns = _columns(())
        self.is_read_only = False
        self.term_ids: Sequence[int] = []
        self.suggester: Suggester | None = None
        self._blocks: dict[int, dict[int, BrowseRow]] = {}
        # What the suggester has answered here, for rows whose stored predictions were behind it.
        self._suggested: dict[Form, Suggestion] = {}
        self._unsuggested: dict[int, Term] = {}
        self._worker = Worker(self)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def use_suggester(self, suggester: "Suggester | None") -> None:
        self._worker.abandon()
        self.suggester, self._suggested, self._unsuggested = suggester, {}, {}
        self._repaint()

    def read(self, term_ids: Sequence[int]) -> list[BrowseRow]:
        """Return rows with the suggester's present predictions. It may take long, so call it on a thread."""
        rows, suggester = browse_rows(self.project, term_ids), self.suggester
        behind = [row.term for row in rows if self._is_behind(row)]
        fresh = _suggestions(suggester, behind) if suggester else {}
        return [row._replace(prediction=fresh.get(row.term.id, row.prediction)) for row in rows]

    def _is_behind(self, row: BrowseRow) -> bool:
        return (row.prediction and row.prediction.state) != (self.suggester and self.suggester.state)

    def _with_present_prediction(self, row: BrowseRow) -> BrowseRow:
        """Leave an outdated prediction blank until the suggester has answered, in the background."""
        if not self._is_behind(row):
            return row
        if self.suggester and row.term.form not in self._suggested:
            self._unsuggested[row.term.id] = row.term
        return row._replace(prediction=self._suggested.get(row.term.form))

    def _suggest(self) -> None:
        if (suggester := self.suggester) and self._unsuggested and not self._worker.busy:
            # The latest rows are the ones on screen.
            asked = list(self._unsuggested.values())[-2 * _BLOCK :]

            def show(found: dict[int, Suggestion]) -> None:
                self._suggested |= {term.form: found[term.id] for term in asked}
                self._unsuggested = {}
                self._repaint()

            self._worker.start(lambda _report: _suggestions(suggester, asked), show, self.failed.emit)

    def _repaint(self) -> None:
        self._blocks = {}
        first, last = self.position_of("prediction"), self.position_of("confidence")
        if self.term_ids:
            self.dataChanged.emit(self.index(0, first), self.index(len(self.term_ids) - 1, last))

    def show_columns(self, own: Sequence[str], answers: ModelAnswers | None) -> None:
        """Show the user's own columns, and these answers in place of the compared model's."""
        self.beginResetModel()
        self.columns = _columns(own, answers)
        self.endResetModel()

    def position_of(self, key: str | OwnColumn) -> int:
        return next((at for at, each in enumerate(self.columns) if each.key == key), -1)

    def show_terms(self, term_ids: Sequence[int]) -> None:
        self._blocks = {}
        if term_ids != self.term_ids:
            self.beginResetModel()
            self.term_ids = term_ids
            self.endResetModel()

    def row_at(self, index: int) -> BrowseRow | None:
        start = index - index % _BLOCK
        if start not in self._blocks:
            if len(self._blocks) > _MOST_BLOCKS:
                self._blocks = {}
            self._blocks[start] = {}
            try:
                rows = browse_rows(self.project, self.term_ids[start : start + _BLOCK])
                self._blocks[start] = {row.term.id: self._with_present_prediction(row) for row in rows}
                self._suggest()
            except UserError as error:
                self.failed.emit(error)
        return self._blocks[start].get(self.term_ids[index])

    def rowCount(self, parent: _Index = _NO_INDEX) -> int:
        return 0 if parent.isValid() else len(self.term_ids)

    def columnCount(self, parent: _Index = _NO_INDEX) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        wanted = orientation == Qt.Orientation.Horizontal and role == _Role.DisplayRole
        return self.columns[section].title if wanted else None

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        column = self.columns[index.column()]
        if role in (_Role.DisplayRole, _Role.ToolTipRole, _Role.EditRole) and (
            row := self.row_at(index.row())
        ):
            if role == _Role.EditRole:
                return column.editable and column.editable(row)
            text = column.text(row)
            return " / ".join(text.splitlines()) if role == _Role.DisplayRole else tooltip(text)
        if column.key in _PREDICTED and role in (_Role.BackgroundRole, _Role.ForegroundRole):
            return QColor(colours().sunken if role == _Role.BackgroundRole else colours().muted)
        if role == _Role.ForegroundRole and column.key in ("label", "status"):
            row = self.row_at(index.row())
            return QColor(colours().muted) if row and row.term.unchecked else None
        return None

    def flags(self, index: _Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        editable = self.columns[index.column()].editable and not self.is_read_only
        return flags | Qt.ItemFlag.ItemIsEditable if editable else flags

    def setData(self, index: _Index, value: Any, role: int = _Role.EditRole) -> bool:
        if (row := self.row_at(index.row())) and value != self.data(index, role):
            self.edited.emit(row.term, self.columns[index.column()], value)
        return False
