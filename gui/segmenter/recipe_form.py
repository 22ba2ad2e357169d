"""Choosing the parallel text, the lexicons and the method."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from core.errors import UserError
from core.i18n import _
from core.segmentation.recipe import ParallelCorpus, Recipe
from gui.common.dialogs import choose_files
from gui.common.layouts import column, form, panel, row
from gui.common.widgets import DropDown, button, label

TEXT_PATTERNS = "*.txt *.tsv *.csv *.tab *.xlsx *.xls"


def kind_titles() -> dict[str, str]:
    return {"crf": _("CRF"), "lm": _("Language model")}


class FileField(QWidget):
    def __init__(self, name: str, if_empty: str, patterns: str = TEXT_PATTERNS) -> None:
        super().__init__()
        self.name, self._if_empty, self._patterns = name, if_empty, patterns
        self.paths: list[Path] = []
        self._names = label(role="muted", wrap=True)
        self.add = button(_("Add…"), self._choose)
        self.add.setAccessibleName(_("Add files: {name}").format(name=name))
        self._clear = button(_("Clear"), lambda: self.show_paths([]), "link")
        self.setLayout(row(self.add, (self._names, 1), self._clear, spacing=10))
        self.show_paths([])

    def _choose(self) -> None:
        self.show_paths(
            [*self.paths, *choose_files(self, self.name, {self.name: self._patterns}, several=True)]
        )

    def show_paths(self, paths: list[Path]) -> None:
        self.paths = list(dict.fromkeys(paths))
        self._names.setText(", ".join(path.name for path in self.paths) or self._if_empty)
        self._clear.setVisible(bool(paths))


class RecipeForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.corpora = FileField(
            _("Parallel text"), _("A table of Chinese and English, TMX or PO"), f"{TEXT_PATTERNS} *.tmx *.po"
        )
        self.other_sides = FileField(
            _("Second file"), _("Only if the English is in a file of its own, line for line")
        )
        self.general = FileField(_("General words"), _("Optional: one word on each line"))
        self.professional = FileField(
            _("Professional words"), _("Optional: your field's terms, which are preferred")
        )
        self.glossaries = FileField(_("Glossaries"), _("Optional: English beside Chinese"))
        self.synonyms = FileField(
            _("Near-synonyms"), _("Optional: one group on each line, or a wordnet file")
        )
        data = {"a": _("A: what the English supports"), "b": _("B: every segmentation")}
        self.data = DropDown(_("Training data"), data)
        self.kind = DropDown(_("Kind of segmenter"), kind_titles())
        self.tie_break = QCheckBox(_("Break ties by word counts"))
        self.discover = QCheckBox(_("Discover frequent unknown words"))
        self.split_compounds = QCheckBox(_("Split compounds, as in 北京 / 大学"))
        for option in (self.tie_break, self.split_compounds):
            option.setChecked(True)
        fields = (
            self.corpora,
            self.other_sides,
            self.general,
            self.professional,
            self.glossaries,
            self.synonyms,
        )
        text = _(
            "Translated documents show where words end. CC-CEDICT is built in; your own lists add to it."
        )
        method = column(
            label(_("Method"), "heading"),
            self.data,
            self.kind,
            self.tie_break,
            self.discover,
            self.split_compounds,
            None,
            spacing=10,
        )
        files = panel(
            label(_("Text and lexicons"), "heading"),
            label(text, "muted", wrap=True),
            form(*((each.name, each) for each in fields)),
            None,
        )
        self.setLayout(row((files, 1), panel(method), spacing=12))

    @property
    def recipe(self) -> Recipe:
        firsts, seconds = self.corpora.paths, self.other_sides.paths
        if not firsts:
            raise UserError(_("Add a file of parallel text first."))
        if seconds and len(seconds) != len(firsts):
            raise UserError(_("Give one second file for each file of parallel text, or none."))
        return Recipe(
            [
                ParallelCorpus(first, seconds[index] if seconds else None)
                for index, first in enumerate(firsts)
            ],
            data=self.data.value,
            general_words=self.general.paths,
            professional_words=self.professional.paths,
            glossaries=self.glossaries.paths,
            synonyms=self.synonyms.paths,
            tie_break=self.tie_break.isChecked(),
            discover=self.discover.isChecked(),
            split_compounds=self.split_compounds.isChecked(),
        )
