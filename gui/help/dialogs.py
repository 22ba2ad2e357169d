"""The guide, the shortcut sheet and the About box."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction, QImage, QKeySequence, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QWidget

import resources
from core.i18n import _, language
from core.version import VERSION
from gui.annotate.grid_keys import grid_keys
from gui.annotate.keys import deciding_keys, editing_keys, other_keys
from gui.common.dialogs import Dialog
from gui.common.keycaps import KeyButton
from gui.common.layouts import column, row, scrolled
from gui.common.widgets import label
from gui.documents.review_tab import review_keys
from gui.team.adjudication import adjudication_keys

_PICTURE_WIDTH = 740


class ReadingDialog(Dialog):
    """Shows one of the bundled Markdown files, in the interface's language."""

    def __init__(self, parent: QWidget, title: str, name: str) -> None:
        super().__init__(parent, title)
        folder = resources.FOLDER / "guide"
        self.text = QTextBrowser(openExternalLinks=True)
        self.text.setAccessibleName(title)
        self.text.setSearchPaths([str(folder)])
        document = self.text.document()
        document.setDocumentMargin(14)
        document.setMarkdown((folder / f"{name}.{language()}.md").read_text(encoding="utf-8"))
        self._set_type(document)
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self.build((self.text, 1), ok=_("Close"), cancel="", width=860, height=700)
        self.text.setFocus()

    def _set_type(self, document: QTextDocument) -> None:
        """Set the paragraphs' margins and the pictures' width, which Markdown cannot state."""
        block = document.begin()
        while block.isValid():
            cursor = QTextCursor(block)
            layout = block.blockFormat()
            if not cursor.currentTable():
                layout.setTopMargin(18 if layout.headingLevel() else 4)
                layout.setBottomMargin(6)
                cursor.setBlockFormat(layout)
            cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
            if cursor.charFormat().isImageFormat():
                picture = cursor.charFormat().toImageFormat()
                image = QImage(str(resources.FOLDER / "guide" / picture.name()))
                ratio = self.devicePixelRatioF()
                image = image.scaledToWidth(
                    round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
                )
                document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(picture.name()), image)
                picture.setWidth(_PICTURE_WIDTH)
                cursor.setCharFormat(picture)
            block = block.next()


def show_guide(parent: QWidget) -> None:
    ReadingDialog(parent, _("Guide"), "guide").run()


def show_about(parent: QWidget) -> None:
    ReadingDialog(parent, _("About Jiancheng {version}").format(version=VERSION), "about").run()


def show_shortcuts(parent: QWidget, actions: Iterable[QAction]) -> None:
    def group(title: str, keys: Mapping[str, str]) -> list[QWidget]:
        heading = label(title, "heading")
        heading.setContentsMargins(4, 6, 0, 2)
        return [heading, *(KeyButton(key, caption) for key, caption in keys.items())]

    native = QKeySequence.SequenceFormat.NativeText
    anywhere = {
        each.shortcut().toString(native): each.iconText().rstrip("…")
        for each in actions
        if not each.shortcut().isEmpty()
    }
    pages = {key: anywhere.pop(key) for key in list(anywhere) if key[-1].isdigit() and "+" in key}
    browsing = {
        "F2": _("Edit the cell"),
        "Ctrl+C": _("Copy"),
        "Ctrl+A": _("Select all"),
        "Del": _("Remove the selected terms"),
    }
    columns = (
        group(_("Annotate"), deciding_keys() | editing_keys() | other_keys()),
        group(_("Grid"), grid_keys()) + group(_("Anywhere"), anywhere) + group(_("Pages"), pages),
        group(_("Adjudicate"), adjudication_keys())
        + group(_("Documents"), review_keys())
        + group(_("Browse"), browsing),
    )
    sheet = scrolled(row(*(column(*each, None, spacing=0) for each in columns), spacing=16))
    sheet.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    dialog = Dialog(parent, _("Keyboard shortcuts"))
    dialog.build((sheet, 1), ok=_("Close"), cancel="", width=940, height=690)
    dialog.run()
