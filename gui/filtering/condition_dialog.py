"""Writing one condition on a term's field or on one of the user's own columns."""

from PySide6.QtWidgets import QWidget

from core.i18n import _
from db.queries.conditions import Condition, Field, operators_for
from db.queries.matching import Matcher
from db.queries.own_columns import column_names, commonest_values
from db.store.project import Project
from gui.common.dialogs import Dialog
from gui.common.layouts import row
from gui.common.suggesting_box import SuggestingBox
from gui.common.widgets import DropDown, label
from gui.common.workers import wait_for

_SUGGESTIONS = {
    Field.STRUCTURE: ["2+2", "2+2+2", "2+3", "n+n", "n+v", "v+n"],
    Field.ANSWER_COUNT: ["1", "2", "3"],
}


class ConditionDialog(Dialog):
    def __init__(self, parent: QWidget, project: Project) -> None:
        super().__init__(parent, _("Add a filter"))
        self.project = project
        names = column_names(project)
        fields: dict[Field | str, str] = {name: name for name in names}
        fields |= {each: each.title for each in Field if names or each != Field.ANY_COLUMN}
        self.field = DropDown(_("Column"), fields, command=self._follow_field)
        self.field.setMaximumWidth(220)
        self.operator = DropDown(_("Comparison"), {})
        self.value = SuggestingBox(_("Cell value"))
        self._hint = label(role="muted", wrap=True)
        self._follow_field()
        self.build(row(self.field, self.operator, (self.value, 1)), self._hint, ok=_("Filter"), width=620)

    @property
    def condition(self) -> Condition:
        return Condition(self.field.value, self.operator.value, self.value.currentText().strip())

    def _follow_field(self) -> None:
        field = self.field.value
        self.operator.offer({each: each.title for each in operators_for(field)})
        own = isinstance(field, str)
        self.value.suggest(commonest_values(self.project, field) if own else _SUGGESTIONS.get(field, []))
        self._hint.setText(
            _("Word lengths or parts of speech, such as 2+2 or n+v. A * stands for any word.")
            if field == Field.STRUCTURE
            else _("Numbers compare as numbers. To find blanks, choose = and leave the value empty.")
        )

    def apply(self) -> None:
        # A faulty condition is refused here, where it can still be mended.
        condition = self.condition
        wait_for(self, _("Searching"), lambda report: Matcher(self.project, report).add_condition(condition))
