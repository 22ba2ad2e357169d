"""Trying a sentence on each of the project's segmenters."""

from collections.abc import Callable, Mapping
from functools import cache, partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from core.i18n import _
from core.progress import Reporter
from db.learning.stored_models import load_project_segmenter
from db.store.project import Project
from gui.common.layouts import column
from gui.common.widgets import TextBox, label, show_text
from gui.common.workers import Worker

_LONGEST_SENTENCE, _AFTER_TYPING_MS = 200, 200


class SentenceBox(QWidget):
    def __init__(self, project: Project, fail: Callable[[BaseException], None]) -> None:
        super().__init__()
        self._names: Mapping[int | None, str] = {}
        self._load, self._fail = cache(partial(load_project_segmenter, project)), fail
        self._worker = Worker(self)
        self.box = TextBox(_("Try a sentence"), hint=_("Type a sentence to see how each segmenter cuts it"))
        self.box.setMaxLength(_LONGEST_SENTENCE)
        self.cuts = label(wrap=True)
        self.cuts.hide()
        self._pause = QTimer(self, singleShot=True, interval=_AFTER_TYPING_MS)
        self._pause.timeout.connect(self._start)
        self.box.textChanged.connect(lambda: self._pause.start())
        self.setLayout(column(label(_("Try a sentence"), "heading"), self.box, self.cuts))

    def offer(self, names: Mapping[int | None, str]) -> None:
        if names != self._names:
            self._names = names
            if self.box.text():
                self._start()

    def _start(self) -> None:
        work = partial(self._cut, self.box.text().strip(), self._names)
        self._worker.start(work, partial(show_text, self.cuts), self._fail)

    def _cut(self, sentence: str, names: Mapping[int | None, str], report: Reporter) -> str:
        lines = []
        for key, name in names.items() if sentence else ():
            words = (piece for word in self._load(key).cut(sentence) for piece in word.text.split())
            lines.append(f"{name}:\u2003" + " / ".join(words))
        return "\n".join(lines)
