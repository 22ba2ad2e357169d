"""Stepping through a manuscript's findings, and its list of abbreviations."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QWidget

from core.documents.proofreading.checks import proofread
from core.documents.proofreading.dismissals import Dismissals
from core.documents.proofreading.findings import Finding, Proofs
from core.documents.proofreading.manuscript import Pair
from core.documents.proofreading.reports import save_abbreviations, save_findings
from core.documents.readers.catalogue import ENDINGS, read_document
from core.i18n import _
from core.progress import Reporter
from gui.common.dialogs import choose_files
from gui.common.keyboard import KeyCatcher
from gui.common.keycaps import KeyButton
from gui.common.layouts import Flow, column, holder, panel, row
from gui.common.widgets import Command, DropDown, EmptyState, button, label, show_text
from gui.common.workers import wait_for
from gui.documents.marked_text import MOST_MARKED, MarkedText
from gui.documents.row_table import RowTable
from gui.documents.saving import save_as, table_kinds


def proofreading_keys() -> dict[str, str]:
    return {
        "↓": _("Next"),
        "↑": _("Previous"),
        "→": _("Related place"),
        "X": _("Dismiss it"),
        "Shift X": _("Dismiss all like it"),
        "Z": _("Bring back"),
        "L": _("The other list"),
    }


class ProofreadView(QWidget):
    """A manuscript beside its findings. Each check calls `glossary` on a worker thread."""

    def __init__(self, glossary: Callable[[], list[Pair]] = list) -> None:
        super().__init__()
        self._glossary = glossary
        self._path = Path()
        self._proofs: Proofs | None = None
        self._dismissals = Dismissals(self._path, [])
        self.findings: list[Finding] = []
        # What each press of X dismissed, for Z.
        self._history: list[list[Finding]] = []
        # Which of the current row's places is in view.
        self._visit = 0
        self.text, self.table = MarkedText(_("Manuscript")), RowTable(_("Findings"))
        self.table.moved.connect(self._show_current)
        for widget in (self.text, self.table):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.listing = DropDown(_("What to list"), {False: "", True: ""}, command=self._switch)
        self.name, self.notice = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self.gaps = label(role="warning", wrap=True)
        self.heading, self.message = label(role="heading", wrap=True), label(wrap=True)
        self.message.setMinimumHeight(44)
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.restore = button("", self._restore_all, "link")
        self.save_comments = button(_("Save with comments…"), self._save_comments, "primary")
        self.save_table = button(_("Save as a table…"), self._save_table)
        self.check_again = button(_("Check again"), lambda: self.open_file(self._path))
        self.keys = self._key_catcher()
        opening = button(_("Open a manuscript…"), self.choose_file)
        bar = row(opening, self.check_again, (self.name, 1), self.save_table, self.save_comments)
        self._body = holder(column(bar, self.gaps, (self.keys, 1)))
        self._body.hide()
        self.empty = EmptyState()
        self.empty.say(
            _("Proofread a manuscript"),
            _(
                "Find abbreviations that are undefined, defined twice, never used or inconsistent. "
                "Open or drop a Word, PDF or text file. It is not changed."
            ),
            {_("Open a manuscript…"): self.choose_file},
        )
        self.setLayout(column(self._body, self.empty))
        self.setFocusProxy(self.empty)

    def _key_catcher(self) -> KeyCatcher:
        commands: dict[str, Command] = {
            "Down": partial(self._step, 1),
            "Enter": partial(self._step, 1),
            "Up": partial(self._step, -1),
            "PgDown": partial(self._step, 10),
            "PgUp": partial(self._step, -10),
            "Home": lambda: self.table.go_to(0),
            "End": lambda: self.table.go_to(self.table.rows.count),
            "Right": partial(self._visit_next, 1),
            "Left": partial(self._visit_next, -1),
            "X": self._dismiss,
            "Del": self._dismiss,
            "Shift+X": partial(self._dismiss, all_alike=True),
            "Z": self._bring_back,
            "L": self._show_other_list,
        }
        names = {"↓": "Down", "↑": "Up", "→": "Right", "Shift X": "Shift+X"}
        keycaps = Flow(
            *(
                KeyButton(key, caption, commands[names.get(key, key)])
                for key, caption in proofreading_keys().items()
            )
        )
        lists = column(row(self.listing, None, self.restore), (self.table, 1))
        details = panel(row((self.heading, 1), (self.notice, 1)), self.message, holder(keycaps), spacing=4)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignRight)
        keys = KeyCatcher(_("Proofread"), commands)
        keys.setLayout(column((row((self.text, 11), (lists, 9)), 1), details))
        return keys

    def event(self, event: QEvent) -> bool:
        """Make Ctrl+Z bring back a dismissed finding, instead of undoing a label out of sight."""
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo) and self._proofs:
            if event.type() == QEvent.Type.KeyPress:
                self._bring_back()
            event.accept()
            return True
        return super().event(event)

    def choose_file(self) -> None:
        kinds = {_("Documents"): " ".join(f"*{ending}" for ending in ENDINGS)}
        self.open_file(choose_files(self, _("Open a manuscript"), kinds)[0])

    def open_file(self, path: Path) -> None:
        def check(report: Reporter) -> Proofs:
            return proofread(read_document(path), self._glossary(), report)

        proofs = wait_for(self, _("Checking the manuscript"), check)
        place = self.table.row if path == self._path else 0
        self._dismissals = Dismissals(path, proofs.findings)
        self._path, self._proofs, self._history, self.findings = path, proofs, [], []
        self.table.fill({}, 0, lambda _row: ())
        self.name.setText(path.name)
        show_text(self.gaps, "\n".join(proofs.gaps))
        self.text.setPlainText(proofs.document.text)
        self.empty.hide()
        self._body.show()
        self.setFocusProxy(self.keys)
        self._present(place)

    @property
    def _lists_abbreviations(self) -> bool:
        return bool(self.listing.value)

    def _present(self, place: int) -> None:
        assert self._proofs
        findings = self.findings = self._dismissals.remaining
        listed, dismissed = self._proofs.abbreviations, len(self._dismissals.dismissed)
        titles = {
            False: _("Findings: {count:,}").format(count=len(findings)),
            True: _("Abbreviations: {count:,}").format(count=len(listed)),
        }
        self.listing.offer(titles, self.listing.value)
        self.restore.setText(_("Bring back {count:,} dismissed").format(count=dismissed))
        self.restore.setVisible(bool(dismissed))
        if self._lists_abbreviations:
            widths = {_("Abbreviation"): 120, _("Full form"): 0, _("Defined in"): 116, _("Uses"): 80}
            rows = [(each.abbreviation, each.full_form, each.place, f"{len(each.uses):,}") for each in listed]
            self.table.fill(widths, len(rows), rows.__getitem__)
        else:
            widths = {_("Abbreviation"): 0, _("Problem"): 190, _("Place"): 124}
            self.table.fill(
                widths,
                len(findings),
                lambda at: (findings[at].abbreviation, findings[at].kind.caption, findings[at].place),
            )
        self.notice.clear()
        self.table.go_to(place)
        self._show_current()
        self.keys.setFocus()

    def _switch(self) -> None:
        self._present(0)

    def _show_other_list(self) -> None:
        self.listing.select(not self._lists_abbreviations)
        self._switch()

    def _step(self, rows: int) -> None:
        self.table.go_to(self.table.row + rows)

    def _places(self) -> list[tuple[int, int]]:
        """Return the current row's places: a finding and any related one, or a definition and uses."""
        if self.table.row < 0 or not self._proofs:
            return []
        if self._lists_abbreviations:
            listed = self._proofs.abbreviations[self.table.row]
            starts = [each for each in (listed.defined_at, *listed.uses) if each is not None]
            return [(start, start + len(listed.abbreviation)) for start in starts]
        finding = self.findings[self.table.row]
        return [(finding.start, finding.end), *filter(None, [finding.related])]

    def _show_current(self) -> None:
        self._visit = 0
        self._visit_next(0)

    def _visit_next(self, step: int) -> None:
        if places := self._places():
            self._visit = (self._visit + step) % len(places)
            self.text.mark(places[:MOST_MARKED], [places[self._visit]])
            self.text.reveal(places[self._visit][0])
        else:
            self.text.mark([])
        heading, message = self._description()
        self.heading.setText(heading)
        self.message.setText(message)

    def _description(self) -> tuple[str, str]:
        if self._proofs and self.table.row >= 0 and self._lists_abbreviations:
            listed = self._proofs.abbreviations[self.table.row]
            visit = _("Place {number:,} of {count:,}").format(
                number=self._visit + 1, count=len(self._places())
            )
            return f"{listed.abbreviation} · {visit}", listed.full_form
        if self.table.row >= 0:
            finding = self.findings[self.table.row]
            return (
                f"{self.table.row + 1:,} / {len(self.findings):,} · {finding.kind.caption}",
                finding.message,
            )
        if self._lists_abbreviations:
            return _("No abbreviations were found."), ""
        return _("Nothing to mend"), _("Press L for the manuscript's list of abbreviations.")

    def _dismiss(self, all_alike: bool = False) -> None:
        if self.table.row >= 0 and not self._lists_abbreviations:
            current = self.findings[self.table.row]
            chosen = [each for each in self.findings if each[:2] == current[:2]] if all_alike else [current]
            self._dismissals.dismiss(chosen)
            self._history.append(chosen)
            self._present(self.table.row - chosen.index(current))

    def _bring_back(self) -> None:
        if self._history:
            self._restore(self._history.pop())

    def _restore_all(self) -> None:
        self._history.clear()
        self._restore(self._dismissals.dismissed)

    def _restore(self, findings: list[Finding]) -> None:
        self._dismissals.restore(findings)
        self.listing.select(False)
        self._present(self._dismissals.remaining.index(findings[0]))

    def _save_comments(self) -> None:
        self._save(_("{name} with comments"), {_("Word document"): ".docx"}, self._write_findings)

    def _save_table(self) -> None:
        if (proofs := self._proofs) and self._lists_abbreviations:
            self._save(
                _("{name} abbreviations"),
                table_kinds(),
                lambda path, force: save_abbreviations(path, proofs, force),
            )
        else:
            self._save(_("{name} findings"), table_kinds(), self._write_findings)

    def _write_findings(self, path: Path, force: bool) -> None:
        assert self._proofs
        save_findings(path, self._path, self._proofs.document, self.findings, force)

    def _save(self, name: str, kinds: dict[str, str], write: Callable[[Path, bool], None]) -> None:
        path = save_as(self, name.format(name=self._path.stem), kinds, write)
        self.notice.setText(_("Saved {name}").format(name=path.name))
        self.keys.setFocus()


class ProofreadDialog(QDialog):
    """The proofreading view in a window of its own, for when no project is open."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Proofread a manuscript"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.view = ProofreadView()
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.setAcceptDrops(True)
        self.setLayout(column((self.view, 1), margin=16))
        self.resize(parent.size() * 0.95)
        self.view.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        # After the drop, or the file manager would hang while the file is checked.
        QTimer.singleShot(0, self, partial(self.view.open_file, path))
