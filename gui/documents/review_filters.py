"""Narrowing the proposals by a search and by their document."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QWidget

from core.chinese import folded
from core.documents.document import title_of
from core.i18n import _
from core.terms import MAX_TERM_LENGTH
from db.documents.review import Proposal, narrowed
from gui.common.layouts import row
from gui.common.widgets import ENTER_KEYS, DropDown, TextBox


class _NameBox(TextBox):
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Select the name, so that typing replaces it."""
        super().mouseReleaseEvent(event)
        self.selectAll()


class ReviewFilters(QWidget):
    changed = Signal()
    # The user has finished with the filters, and the list should take the keys.
    left = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.search = TextBox(_("Search"), hint=_("Search full forms and abbreviations"))
        self.search.setMaxLength(MAX_TERM_LENGTH)
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(lambda _text: self.changed.emit())
        self._titles = {"": _("All documents")}
        self.document = DropDown(_("Document"), self._titles, command=self._choose)
        self.document.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.document.view().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        # Among hundreds of documents, typing a part of the name is the quick way to one.
        self._name = _NameBox(_("Document"))
        self.document.setLineEdit(self._name)
        self.document.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if completer := self.document.completer():
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self._name.editingFinished.connect(self._take_typed_name)
        self._name.returnPressed.connect(self.left)
        self.setLayout(row((self.search, 1), (self.document, 1)))

    @property
    def are_set(self) -> bool:
        return bool(self.search.text().strip() or self.document.value)

    def offer_documents(self, proposals: Sequence[Proposal]) -> None:
        """List the documents that these come from. The chosen one stays, even once it is finished."""
        chosen = self.document.value
        names = {each.digest: each.document for each in proposals if each.digest}
        namesakes = Counter(map(title_of, names.values()))
        titles = {"": _("All documents")} | {
            digest: name if namesakes[title_of(name)] > 1 else title_of(name)
            for digest, name in sorted(names.items(), key=lambda item: item[1])
        }
        titles.setdefault(chosen, self._titles[chosen])
        if titles != self._titles:
            self._titles = titles
            self.document.offer(titles, chosen)
        self.document.setEnabled(len(titles) > 1)

    def apply(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        return narrowed(proposals, self.search.text(), self.document.value)

    def start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def clear(self) -> None:
        self.document.select("")
        self.search.clear()
        self._choose()

    def _choose(self) -> None:
        self.changed.emit()
        self.left.emit()

    def _take_typed_name(self) -> None:
        """Choose the first document whose name holds the text. If none does, the choice stays."""
        typed = self._name.text().strip()
        if typed != self._titles[self.document.value]:
            matching = [key for key, title in self._titles.items() if folded(typed) in folded(title)]
            exact = [key for key in matching if self._titles[key] == typed]
            self.document.select([*exact, *matching, self.document.value][0])
            self._name.setText(self._titles[self.document.value])
            self.changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
        elif event.key() in (*ENTER_KEYS, Qt.Key.Key_Down):
            self.left.emit()
        else:
            event.ignore()
