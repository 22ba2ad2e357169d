"""Showing what a copy or work packages will hold, with the choice of what goes from the documents."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from core.i18n import _
from db.lifecycle.contents import Contents
from gui.common.layouts import column, scrolled
from gui.common.widgets import label, show_text

_LINE_HEIGHT, _SENTENCES_HEIGHT = 24, 150


class ContentsView(QWidget):
    def __init__(self, contents: Contents, offers_documents: bool = False) -> None:
        super().__init__()
        self._contents = contents
        self.held, self.withheld = label(wrap=True), label(wrap=True)
        self._withheld_title = label("", "heading")
        self.with_sentences = QCheckBox(_("Include these example sentences"))
        self.with_sentences.setChecked(True)
        self.with_documents = QCheckBox(_("Include the documents' whole text instead"))
        self.sentences = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.sentences.setAccessibleName(_("Example sentences"))
        self.sentences.setPlainText(
            "\n".join(dict.fromkeys(f"• {each.sentence}" for each in contents.sentences))
        )
        self.sentences.setFixedHeight(_SENTENCES_HEIGHT)
        lists = column(
            label(_("Included"), "heading"), self.held, self._withheld_title, self.withheld, None, spacing=6
        )
        self.setLayout(column((scrolled(lists), 1), self.with_sentences, self.sentences, self.with_documents))
        self.with_sentences.setVisible(bool(contents.sentences))
        self.sentences.setVisible(bool(contents.sentences))
        self.with_documents.setVisible(offers_documents and contents.documents > 0)
        for box in (self.with_sentences, self.with_documents):
            box.toggled.connect(self._refresh)
        self._refresh()

    @property
    def chosen(self) -> Contents:
        return self._contents.carrying(self.with_sentences.isChecked(), self.with_documents.isChecked())

    @property
    def best_height(self) -> int:
        """Return a height with room for the lists, a few wrapped lines, and the sentences."""
        lines = self._contents.summary().count("\n") + 3
        return lines * _LINE_HEIGHT + (_SENTENCES_HEIGHT + 2 * _LINE_HEIGHT) * bool(self._contents.sentences)

    def _refresh(self) -> None:
        chosen = self.chosen
        for target, lines in ((self.held, chosen.held()), (self.withheld, chosen.withheld())):
            # In a table, a line that wraps stays clear of its bullet.
            rows = "".join(f"<tr><td>•&nbsp;</td><td>{html.escape(line)}</td></tr>" for line in lines)
            target.setTextFormat(Qt.TextFormat.RichText)
            show_text(target, rows and f"<table>{rows}</table>")
        show_text(self._withheld_title, _("Left out") if chosen.withheld() else "")
        self.with_sentences.setEnabled(not chosen.with_documents)
        self.sentences.setEnabled(bool(chosen.sentences))
