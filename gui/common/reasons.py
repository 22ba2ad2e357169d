"""Known answers, a model's candidates, and its evidence for and against one."""

import html
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from core.formats.answers import show_answers
from core.i18n import _
from core.known.answers import KnownAnswer
from gui.common.decluttering import worth_listing
from gui.common.theme import colours

if TYPE_CHECKING:
    from core.models.base import Candidate, Reason


def show_candidates(candidates: Sequence["Candidate"]) -> str:
    """List the candidates that are worth it, one on a line. Figure spaces align the percentages."""
    return "\n".join(
        f"{each.probability:\u2007>4.0%}\u2002{show_answers((each.abbreviation,))}"
        for each in worth_listing(candidates)
    )


def show_known(known: Sequence[KnownAnswer], separator: str = "\n") -> str:
    return separator.join(f"{show_answers((each.abbreviation,))} · {each.source}" for each in known)


class Reasons(QLabel):
    def __init__(self) -> None:
        super().__init__(wordWrap=True)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setMinimumWidth(1)

    def present(self, evidence: Sequence["Reason"]) -> None:
        rows = ""
        for title, sign, speaks_for in ((_("For"), "+", True), (_("Against"), "−", False)):
            if texts := [each.text for each in evidence if (each.weight >= 0) == speaks_for]:
                rows += f'<tr><td colspan="2" style="color: {colours().muted}">{title}</td></tr>'
                rows += "".join(
                    f'<tr><td width="14">{sign}</td><td>{html.escape(text)}</td></tr>' for text in texts
                )
        self.setText(
            f'<table cellspacing="3" style="font-size: 13px">{rows}</table>'
            if rows
            else _("There are no reasons to show.")
        )
