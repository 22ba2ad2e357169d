"""A box to type in, with a list of likely values."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QStyledItemDelegate

from gui.common.widgets import TextBox


class SuggestingBox(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.box = TextBox(name)
        self.setLineEdit(self.box)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(16)
        # Completing would turn 90 into 900 as it is typed.
        self.setCompleter(None)  # type: ignore[arg-type]

    def suggest(self, values: Sequence[str]) -> None:
        typed = self.currentText()
        self.clear()
        self.addItems(list(values))
        self.setCurrentIndex(-1)
        self.setEditText(typed)
