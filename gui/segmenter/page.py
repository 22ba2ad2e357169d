"""Training a word segmenter, and making one the project's own."""

import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QTabWidget

from core.artefact import write_artefact
from core.errors import Cancelled
from core.files import replacing
from core.i18n import _
from core.logs import message_for
from core.percentages import show_percent
from core.progress import Progress, Reporter
from core.segmentation import workflow
from core.segmentation.recipe import Recipe
from core.segmentation.report import GenerationReport
from core.segmentation.word_scores import WordScores
from db.learning import segmenters
from db.learning.segmenter_results import (
    GoldScores,
    keep_generation,
    keep_scores,
    kept_generation,
    kept_scores,
)
from db.learning.stored_models import active_model, list_segmenters, load_project_segmenter
from db.store.settings import change_settings, read_settings
from gui.common.dialogs import choose_files, choose_target
from gui.common.layouts import PAGE_MARGIN, Flow, column, holder, row, scrolled, tabbed
from gui.common.widgets import ErrorLine, Meter, TextTable, button, label, show_text
from gui.common.workers import Worker, in_child
from gui.project.child_work import in_project_child
from gui.project.context import ProjectContext
from gui.project.page import Page
from gui.segmenter.recipe_form import TEXT_PATTERNS, RecipeForm, kind_titles
from gui.segmenter.sentence_box import SentenceBox
from gui.segmenter.spans import Spans

_EXTENSION = ".segmenter"


class SegmenterPage(Page):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__(context)
        # Unlike `worker`, this goes on while another page is shown.
        self.job = Worker(self)
        self.job.progressed.connect(self._show_progress)
        self.job.busy_changed.connect(self._show_busy)
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._segmented = Path(self._scratch.name) / "segmented.txt"
        self._ids: list[int | None] = []
        self.form = RecipeForm()
        self.spans = Spans(self._save_text, lambda: self.tabs.setCurrentIndex(0))
        if generated := kept_generation(self.project):
            self.spans.present(generated, has_text=False)
        self.table = TextTable(_("Segmenters"))
        self.remark = label(role="muted", wrap=True)
        self.sentence = SentenceBox(self.project, self._fail)
        self.train = button(_("Generate and train"), self._generate, "primary")
        self.use = button(_("Use in this project"), self._use, "primary")
        self.score = button(_("Score against a gold file…"), self._score)
        self.add_dictionary = button(_("Add a user dictionary…"), self._add_dictionary)
        from_file = button(_("Train on a segmented file…"), self._train_on_file)
        add_file = button(_("Add from a file…"), self._add_file)
        self._starters = (self.train, from_file, self.score, self.add_dictionary, add_file)
        advice = _(
            "The suggestions use the segmenter that you choose at once, and a new model is trained with it. "
            "The starter and earlier models keep their own, so the Dashboard can show whether it helped."
        )
        tools = Flow(
            self.use, self.score, self.add_dictionary, add_file, button(_("Save to a file…"), self._save)
        )
        self.tabs: QTabWidget = tabbed(
            _("Segmenter"),
            {
                _("Train"): scrolled(column(self.form, row(self.train, from_file, None), None, spacing=12)),
                _("Competing spans"): self.spans,
                _("Score and use"): holder(
                    column(
                        label(advice, "muted", wrap=True), (self.table, 1), self.remark, tools, self.sentence
                    )
                ),
            },
        )
        self.error = ErrorLine()
        self._stage, self._meter = label(), Meter(_("Progress"))
        self.cancel = button(_("Cancel"), self.job.cancel)
        self._running = holder(row(self._stage, (self._meter, 1), self.cancel, spacing=12))
        self._running.hide()
        self.setLayout(column((self.tabs, 1), self.error, self._running, margin=PAGE_MARGIN))
        self.setFocusProxy(self.tabs)

    def refresh(self) -> None:
        chosen, wanted = self._chosen, read_settings(self.project).segmenter
        active, (gold, scored) = active_model(self.project), kept_scores(self.project)
        names: dict[int | None, str] = {None: _("jieba (built in)"), **list_segmenters(self.project)}  # type: ignore[dict-item]
        self._ids = list(names)
        rows = [
            [
                name,
                _("In use") if key == wanted else "",
                *map(show_percent, (scores.precision, scores.recall, scores.f1)),
            ]
            for key, name in names.items()
            for scores in [scored.get(key, WordScores())]
        ]
        self.table.fill([_("Segmenter"), _("State"), _("Precision"), _("Recall"), _("Word F1")], rows)
        self.table.selectRow(self._ids.index(chosen))
        remarks = [_("The scores are against {name}.").format(name=gold)] if gold else []
        if active and active.trained_on and active.segmenter != (names[wanted] if wanted else ""):
            waiting = _("The active model, {name}, was not trained with the chosen segmenter.")
            remarks.append(waiting.format(name=active.title))
        show_text(self.remark, "\n".join(remarks))
        self.sentence.offer(names)

    @property
    def _chosen(self) -> int | None:
        return self._ids[self.table.currentRow()] if self.table.currentRow() >= 0 else None

    def _start(self, work: Callable[[Reporter], Any], done: Callable[[Any], None]) -> None:
        self._show_progress(Progress(_("Starting")))
        self.error.hide()
        self.job.start(work, done, self._fail)

    def _fail(self, error: BaseException) -> None:
        show_text(self.error, "" if isinstance(error, Cancelled) else message_for(error))

    def _show_progress(self, progress: Progress) -> None:
        self._stage.setText(progress.stage)
        self._meter.show_progress(progress)

    def _show_busy(self) -> None:
        self._running.setVisible(self.job.busy)
        for each in self._starters:
            each.setEnabled(not self.job.busy)

    def _generate(self) -> None:
        recipe = self.form.recipe
        self._start(
            in_child(workflow.generate, recipe, self._segmented, True), partial(self._generated, recipe)
        )

    def _generated(self, recipe: Recipe, report: GenerationReport) -> None:
        keep_generation(self.project, report)
        self.spans.present(report, has_text=True)
        self.tabs.setCurrentIndex(1)
        self._train(self._segmented, f"{recipe.corpora[0].path.stem} {recipe.data.upper()}")

    def _train_on_file(self) -> None:
        [path] = choose_files(self, _("Segmented text"), {_("Segmented text"): TEXT_PATTERNS})
        self._train(path, path.stem)

    def _train(self, segmented: Path, source: str) -> None:
        kind, word_lists = self.form.kind.value, [*self.form.general.paths, *self.form.professional.paths]
        name = f"{source} · {kind_titles()[kind]}"
        self._start(
            in_project_child(
                self.context.project, segmenters.train_and_keep, segmented, kind, word_lists, name
            ),
            self._added,
        )

    def _add_dictionary(self) -> None:
        paths = choose_files(self, _("Word lists"), {_("Word lists"): TEXT_PATTERNS}, several=True)
        self._start(in_project_child(self.context.project, segmenters.keep_dictionary, paths), self._added)

    def _add_file(self) -> None:
        [path] = choose_files(self, _("Segmenter"), {_("Segmenters"): f"*{_EXTENSION}"})
        self._start(in_project_child(self.context.project, segmenters.keep_file, path), self._added)

    def _added(self, segmenter_id: int) -> None:
        self.refresh()
        self.table.selectRow(self._ids.index(segmenter_id))
        if self.tabs.currentIndex() == 0:
            self.tabs.setCurrentIndex(2)
        self.context.noticed.emit(_("The segmenter is ready, under “Score and use”."), False)

    def _score(self) -> None:
        [gold] = choose_files(self, _("Segmented text"), {_("Segmented text"): TEXT_PATTERNS})
        self._start(
            in_project_child(self.context.project, segmenters.score_all, gold), partial(self._scored, gold)
        )

    def _scored(self, gold: Path, scores: dict[int | None, WordScores]) -> None:
        keep_scores(self.project, GoldScores(gold.name, scores))
        self.refresh()

    def _use(self) -> None:
        change_settings(self.project, segmenter=self._chosen)
        self.context.trainer.retrain(restart=True)

    def _save(self) -> None:
        name = self.table.cell(self.table.currentRow(), 0).text()
        path = choose_target(self, _("Save to a file"), name, {_("Segmenters"): _EXTENSION})
        segmenter = load_project_segmenter(self.project, self._chosen)
        write_artefact(segmenter.artefact, path)
        self.context.report_saved(path.name)

    def _save_text(self) -> None:
        path = choose_target(self, _("Save to a file"), _("Segmented text"), {_("Segmented text"): ".txt"})
        with replacing(path) as temporary:
            shutil.copyfile(self._segmented, temporary)
        self.context.report_saved(path.name)
