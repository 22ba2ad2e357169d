"""Replay an annotator through the real window until a list is 95% right, and count the keys and rows read.

python -m benchmarks.delivery [TERMS]

TERMS takes a random sample of each list instead of all of it.
"""

import random
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from benchmarks import datasets
from benchmarks.driving import open_window, press, scratch_home, settle, wait_until
from benchmarks.keys import toggles
from benchmarks.replies import add
from core.tags import SKIP, tags_of
from core.terms import Example, Form
from db.asking.pasting import take_reply
from db.history.terms import read_terms
from db.labelling.filling import make_offer
from db.labelling.queues import Order
from db.lifecycle.opening import create_project
from db.queries.browse import Filter, find_terms
from gui.filling.dialog import FillDialog
from gui.project.card import Card
from gui.shell.window import MainWindow

LISTS = ("taiwan_companies", "funds")
WRONG_SHARE = 0.05
# Labels in the list's own order, for the estimate to rest on, before the least sure terms come first.
FIRST_LABELS = 100
ROWS_BETWEEN_LOOKS = 25
# Opening the queue's list and choosing from it; opening the fill panel and closing it.
KEYS_TO_REORDER, KEYS_TO_LOOK = 4, 2


class Annotator:
    """Reads every row that is confirmed, never errs, and takes the shortest way to each answer."""

    def __init__(self, window: MainWindow, truth: Sequence[Example]) -> None:
        self.window, self.context, self.page = window, window.context, window.project_view.current
        self.truth = {each.form.text: each.answers for each in truth}
        self.keys = self.rows = 0

    def press(self, *keys: str) -> None:
        for key in keys:
            self.window.activateWindow()
            press(key)
        self.keys += len(keys)

    def is_right(self, card: Card) -> bool:
        return len(card.answers) == 1 and card.answers[0] in self.truth[card.term.text]

    def correct(self, card: Card) -> None:
        right = self.truth[card.term.text]
        if listed := [key for key, answer in card.listed.items() if answer in right]:
            self.press(listed[0])
        else:
            wanted = tags_of(card.term.text, right[0])
            afresh = ["X", *toggles(SKIP * len(wanted), wanted)]
            self.press(*min(toggles(card.tags, wanted), afresh, key=len), "Return")

    def do_card(self) -> bool:
        if card := self.context.session.card:
            self.press("Return") if self.is_right(card) else self.correct(card)
            self.rows += 1
            wait_until(lambda: not self.context.learning.busy)  # As while a person reads the next card.
        return bool(card)

    def do_page(self) -> bool:
        grid = self.page.grid
        wait_until(lambda: not grid.rows or grid.row.seen)
        rows, page = [row for row in grid.rows if row.seen], grid.page
        for index, row in enumerate(rows):
            if not self.is_right(row.card):
                self.press(*self.way_to(index))
                assert grid.row is row
                self.correct(row.card)
                wait_until(lambda: not self.context.learning.busy)
        if rows and grid.page == page:
            self.press("Return")
        self.rows += len(rows)
        return bool(rows)

    def way_to(self, index: int) -> list[str]:
        grid = self.page.grid
        stops = [at for at in range(grid.current + 1, index + 1) if grid.rows[at].is_doubtful]
        by_tab = ["Tab"] * len(stops) + ["Down"] * (index - max([grid.current, *stops]))
        return min(by_tab, ["End", *["Up"] * (len(grid.rows) - 1 - index)], key=len)

    def fill_if_safe(self) -> bool:
        """Fill all the rest if the panel expects few enough of them to be wrong."""
        self.keys += KEYS_TO_LOOK
        price = make_offer(self.context.project).price(0)
        if not (
            price.filled and price.is_supported and price.expected.wrong <= WRONG_SHARE * len(self.truth)
        ):
            return False

        def answer() -> None:
            if isinstance(dialog := QApplication.activeModalWidget(), FillDialog):
                timer.stop()
                dialog.threshold.setValue(0)
                dialog.then_sample.setChecked(False)
                dialog.accept()

        timer = QTimer(interval=20, timeout=answer)
        timer.start()
        self.window.project_view.fill()
        self.keys += 3  # Home on the slider, then Tab and Space to do without the sample.
        return True

    def deliver(self, in_grid: bool, filling: bool) -> None:
        if in_grid:
            self.press("R")
        next_look, is_filled = min(FIRST_LABELS, len(self.truth) // 4), False
        while self.do_page() if in_grid else self.do_card():
            if filling and not is_filled and self.rows >= next_look:
                next_look = self.rows + ROWS_BETWEEN_LOOKS
                settle(self.window)
                is_filled = self.fill_if_safe()
                if not is_filled and self.context.session.order != Order.UNCERTAIN:
                    self.reorder()
                settle(self.window)

    def reorder(self) -> None:
        choice = self.page.queue_bar.choice
        self.context.trainer.predict(outdated_too=True)
        settle(self.window)
        choice.select(Order.UNCERTAIN)
        choice.activated.emit(choice.currentIndex())
        self.keys += KEYS_TO_REORDER

    def share_right(self) -> float:
        project = self.context.project
        terms = [
            each for each in read_terms(project, find_terms(project, Filter())) if each.text in self.truth
        ]
        return sum((each.answers or each.unchecked)[0] in self.truth[each.text] for each in terms) / len(
            terms
        )


def replay(
    path: Path, truth: Sequence[Example], way: str, shown: Sequence[Example] = (), reply: str = ""
) -> None:
    """`shown` are labelled beforehand, as the examples that a language model saw before its `reply`."""
    with create_project(path) as project:
        if shown:
            add(project, shown, labelled=True)
        add(project, truth, labelled=False)
        if reply:
            take_reply(project, "", reply)
    with open_window(path) as window:
        settle(window)
        annotator = Annotator(window, truth)
        annotator.deliver(in_grid="grid" in way, filling="fill" in way)
        figures = f"{annotator.keys} keys, {annotator.rows} rows read, {annotator.share_right():.1%} right"
    print(f"{path.stem}, {len(truth)} terms: {figures}", flush=True)


def regular(examples: Sequence[Example]) -> list[Example]:
    """Leave out terms whose answer would have to be typed, since the keys depend on the input method."""
    return [each for each in examples if tags_of(each.form.text, each.answers[0])]


def main(home: Path, most: int | None) -> None:
    for name in LISTS:
        whole = regular(datasets.real_list(name))
        sample = random.Random(0).sample(whole, len(whole))[:most]
        for way in ("cards", "grid and fill"):
            replay(home / f"{name}, {way}.jiancheng", sample, way)
        rows = datasets.rows(f"replies/{name}.tsv")
        shown = [Example(Form(text), (answer,)) for kind, text, answer in rows if kind == "example"]
        replies = {text: answer for kind, text, answer in rows if kind == "reply"}
        asked = [each for each in random.Random(0).sample(whole, len(whole)) if each.form.text in replies]
        reply = "".join(f"{text} → {answer}\n" for text, answer in replies.items())
        for way, pasted in (("grid, fill and replies", reply), ("cards", ""), ("grid and fill", "")):
            replay(home / f"{name}, replied terms, {way}.jiancheng", asked, way, shown, pasted)


if __name__ == "__main__":
    with scratch_home() as folder:
        main(folder, int(sys.argv[1]) if sys.argv[1:] else None)
