"""Beside the card: the sentences that use its answer or its term."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.i18n import _
from gui.annotate.keys import CONCORDANCE_KEY
from gui.common.keycaps import KeyButton
from gui.common.layouts import column, panel, row
from gui.common.theme import colours
from gui.common.widgets import Command, label, show_text, tooltip
from gui.project.card import Card
from gui.project.card_evidence import SENTENCES, Excerpt

# Characters shown beside the match, on both sides together. The tooltip has the whole sentence.
_CONTEXT, _CARRIED_CONTEXT = 26, 200


def _marked(excerpt: Excerpt, room: int) -> str:
    """Return an excerpt as rich text with its match highlighted, and `room` characters around it."""
    before, match, after, _source = excerpt
    left = max(room // 2, room - len(after))
    right = room - min(left, len(before))
    before = "…" + before[-left:] if len(before) > left else before
    after = after[:right] + "…" if len(after) > right else after
    style = f"color:{colours().accent}; background-color:{colours().accent_soft}"
    return f"{html.escape(before)}<b style='{style}'>{html.escape(match)}</b>{html.escape(after)}"


class EvidencePanel(QWidget):
    def __init__(self, open_concordance: Command) -> None:
        super().__init__()
        self._title, self.summary = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.sentences = [label(wrap=True) for _index in range(SENTENCES)]
        for each in self.sentences:
            each.setTextFormat(Qt.TextFormat.RichText)
        self.concordance = KeyButton(CONCORDANCE_KEY, _("Concordance"), open_concordance)
        content = panel(self._title, self.summary, *self.sentences, row(self.concordance, None), spacing=6)
        self.setLayout(column(content))
        self.hide()

    def present(self, card: Card | None) -> None:
        evidence, excerpts = (card.evidence, card.excerpts) if card else (None, [])
        self.setVisible(bool(evidence or excerpts))
        if self.isHidden():
            return
        self._title.setText(_("In your documents") if evidence else _("Example sentences"))
        summary = ""
        if evidence and evidence.mentions:
            summary = _("Mentions of the term: {count:,}").format(count=evidence.mentions)
        elif evidence:
            summary = _("This term is in no document.")
        show_text(self.summary, summary)
        self.concordance.setVisible(bool(evidence and excerpts))
        for index, shown in enumerate(self.sentences):
            shown.setVisible(index < len(excerpts))
            if index < len(excerpts):
                excerpt = excerpts[index]
                shown.setText(_marked(excerpt, _CONTEXT if evidence else _CARRIED_CONTEXT))
                shown.setToolTip(tooltip(f"{''.join(excerpt[:3])}\n{excerpt.source}".strip()))
