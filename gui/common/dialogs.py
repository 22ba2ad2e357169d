"""Messages, questions and file choosers."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QWidget

from core.addresses import refuse_address
from core.errors import Cancelled
from core.i18n import _
from core.logs import message_for
from core.preferences import documents_folder
from gui.common.layouts import Item, column, row
from gui.common.widgets import ErrorLine, button, label, show_text

TABLE_PATTERNS = (
    "*.xlsx *.xlsm *.xls *.ods *.csv *.tsv *.txt *.jsonl *.json *.md *.tbx *.synonyms *.conll *.tags *.pku"
)
_last_folder: Path | None = None


class Dialog(QDialog):
    """A title, a body and buttons. An error in `apply` is shown in place, and keeps what was typed."""

    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.error = ErrorLine()
        self.ok = button("", self.accept, "primary")
        self.cancel = button(_("Cancel"), self.reject)

    def build(
        self, *body: Item, ok: str, cancel: str | None = None, width: int = 480, height: int = 0
    ) -> None:
        """Lay out the body and the buttons. An empty `cancel` leaves that button out."""
        self.ok.setText(ok)
        self.ok.setDefault(True)
        self.buttons = buttons = row(None, self.ok)
        if cancel != "":
            self.cancel.setText(cancel or _("Cancel"))
            buttons.addWidget(self.cancel)
        title = label(self.windowTitle(), "title", wrap=True)
        layout = column(title, *body, self.error, buttons, spacing=12, margin=20)
        self.setLayout(layout)
        room = self.screen().availableGeometry()
        width = min(width, room.width() - 40)
        self.resize(width, min(height or layout.totalHeightForWidth(width), room.height() - 60))

    def apply(self) -> None:
        """Do the dialog's work when it is accepted. Subclasses override this."""

    def accept(self) -> None:
        try:
            self.apply()
        except Cancelled:
            return
        except Exception as error:
            show_text(self.error, message_for(error))
            if layout := self.layout():
                self.resize(self.width(), max(self.height(), layout.totalHeightForWidth(self.width())))
        else:
            super().accept()

    def run(self) -> bool:
        try:
            return self.exec() == QDialog.DialogCode.Accepted
        finally:
            # When two dialogs close together, some window managers leave no window with the keys.
            if (parent := self.parentWidget()) and not QApplication.activeModalWidget():
                parent.activateWindow()
            self.deleteLater()


class Message(Dialog):
    def __init__(self, parent: QWidget | None, title: str, text: str, ok: str, cancel: str | None) -> None:
        super().__init__(parent, title)
        self.text = label(text, wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.build(self.text, ok=ok, cancel=cancel, width=520)


def tell(parent: QWidget | None, title: str, text: str) -> None:
    Message(parent, title, text, _("OK"), "").run()


def ask(parent: QWidget | None, title: str, text: str, yes: str, is_risky: bool = False) -> bool:
    """Ask a yes-or-no question. If it `is_risky`, No is the default button."""
    message = Message(parent, title, text, yes, None)
    if is_risky:
        message.cancel.setDefault(True)
        message.cancel.setFocus()
    return message.run()


def show_error(error: BaseException) -> None:
    if isinstance(error, Cancelled):
        return
    text = message_for(error)
    # A fault in painting or in a timer would otherwise pile dialogs up without end.
    if not isinstance(QApplication.activeModalWidget(), Message):
        tell(QApplication.activeWindow(), _("That did not work"), text)


def _choose(parent: QWidget, title: str, mode: QFileDialog.FileMode, kinds: Mapping[str, str]) -> QFileDialog:
    start = next(each for each in (_last_folder, documents_folder(), Path.home()) if each and each.is_dir())
    chooser = QFileDialog(parent, title, str(start))
    chooser.setFileMode(mode)
    chooser.setNameFilters([f"{name} ({patterns})" for name, patterns in kinds.items()])
    return chooser


def _chosen(chooser: QFileDialog) -> list[Path]:
    """Run a file chooser and return its paths. Raise Cancelled if it is closed."""
    global _last_folder
    paths = [Path(name) for name in chooser.selectedFiles()] if chooser.exec() else []
    chooser.deleteLater()
    if not paths:
        raise Cancelled
    for path in paths:
        refuse_address(path)
    _last_folder = paths[0].parent
    return paths


def choose_files(
    parent: QWidget, title: str, kinds: Mapping[str, str], several: bool = False, start: Path | None = None
) -> list[Path]:
    """Ask for files to open. The chooser begins in `start`, or else in the folder that was last used."""
    mode = QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile
    chooser = _choose(parent, title, mode, {**kinds, _("All files"): "*"})
    if start and start.is_dir():
        chooser.setDirectory(str(start))
    return _chosen(chooser)


def choose_folder(parent: QWidget, title: str) -> Path:
    chooser = _choose(parent, title, QFileDialog.FileMode.Directory, {})
    chooser.setOption(QFileDialog.Option.ShowDirsOnly)
    return _chosen(chooser)[0]


def choose_target(
    parent: QWidget, title: str, name: str, extensions: Mapping[str, str], confirm: bool = True
) -> Path:
    """Ask where to save, and with `confirm`, whether to replace a file that is there.

    `extensions` gives each kind of file its extensions, with spaces between them. A name that has none
    of them gets the first of the chosen kind. Turn `confirm` off only before `write_or_ask`.
    """
    endings = {kind: listed.split() for kind, listed in extensions.items()}
    kinds = {kind: " ".join(f"*{ending}" for ending in each) for kind, each in endings.items()}
    chooser = _choose(parent, title, QFileDialog.FileMode.AnyFile, kinds)
    chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The chooser would ask about the name as typed, which may not be the final one.
    chooser.setOption(QFileDialog.Option.DontConfirmOverwrite)
    by_filter = dict(zip(chooser.nameFilters(), endings.values(), strict=True))
    chooser.setDefaultSuffix(next(iter(endings.values()))[0])
    chooser.filterSelected.connect(lambda chosen: chooser.setDefaultSuffix(by_filter[chosen][0]))
    chooser.selectFile(name.translate(dict.fromkeys(map(ord, '\\/:*?"<>|.'), "_")))
    path = _chosen(chooser)[0]
    if not any(path.suffix.lower() in each for each in endings.values()):
        path = path.with_name(f"{path.name}.{chooser.defaultSuffix()}")
    question = _("{name} already exists.").format(name=path.name)
    if confirm and path.exists() and not ask(parent, title, question, _("Replace"), is_risky=True):
        raise Cancelled
    return path
