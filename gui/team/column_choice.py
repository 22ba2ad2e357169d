"""Ticking the user's own columns that the team sees."""

from PySide6.QtWidgets import QCheckBox, QWidget

from db.queries.own_columns import column_names
from db.team.columns import choose_team_columns, team_columns
from gui.common.layouts import Flow, clear
from gui.common.widgets import no_mnemonic
from gui.project.context import ProjectContext


class ColumnChoice(QWidget):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__()
        self.context = context
        self.boxes: dict[str, QCheckBox] = {}
        self._flow = Flow(spacing=14)
        self.setLayout(self._flow)

    def refresh(self) -> None:
        names, chosen = column_names(self.context.project), team_columns(self.context.project)
        if names != list(self.boxes):
            clear(self._flow)
            self.boxes = {name: QCheckBox(no_mnemonic(name[:40])) for name in names}
            for box in self.boxes.values():
                box.setMinimumHeight(32)  # Level with its caption.
                box.clicked.connect(self._save)
                self._flow.addWidget(box)
        for name, box in self.boxes.items():
            box.setChecked(name in chosen)

    def _save(self) -> None:
        choose_team_columns(
            self.context.project, [name for name, box in self.boxes.items() if box.isChecked()]
        )
