"""Replay an annotator through the real window until a list is 95% right, and count the keys and rows read.

python -m benchmarks.delivery [--terms N] [--lists NAME...] [--ways WAY...]
"""

import argparse
import json
import math
import os
import random
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from benchmarks import datasets
from benchmarks.common import ROOT, release_copy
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
from gui.common.grid_view import ROW_KEYS
from gui.filling.dialog import FillDialog
from gui.project.card import Card
from gui.shell.window import MainWindow

LISTS = ("taiwan_companies", "funds")
WRONG_SHARE = 0.05
# Labels in the list's own order, for the estimate to rest on, before the least sure terms come first.
FIRST_LABELS = 100
# The fill panel is looked at after each such share of the list.
SHARE_BETWEEN_LOOKS = 0.04
# Opening the queue's list and choosing from it; opening the fill panel and closing it.
KEYS_TO_REORDER, KEYS_TO_LOOK = 4, 2
WAYS = ("old", "grid", "replies")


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

    def do_page(self) -> bool:
        grid = self.page.grid
        wait_until(lambda: not grid.rows or grid.row.seen)
        rows, page = [row for row in grid.rows if row.seen], grid.page
        for index, row in enumerate(rows):
            if not self.is_right(row.card):
                jumps = math.ceil((index - grid.current) / len(ROW_KEYS))
                self.press(*[self.page.grid_face.view.row_key(index)] * jumps)
                assert grid.row is row
                self.correct(row.card)
        if rows and grid.page == page:
            wait_until(lambda: not self.context.learning.busy)  # As while a person reads the last rows.
            self.press("Return")
        self.rows += len(rows)
        return bool(rows)

    def fill_if_safe(self) -> bool:
        """Fill all the rest if the panel expects few enough of them to be wrong."""
        self.keys += KEYS_TO_LOOK
        price = make_offer(self.context.project).price(0)
        if not (
            price.filled and price.is_supported and price.expected.wrong <= WRONG_SHARE * len(self.truth)
        ):
            return False
        print(f"  {price.describe_estimate()}")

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

    def deliver(self) -> str:
        """Read the grid until the panel allows a fill. If that was too soon, read filled answers too."""
        self.press("R")
        next_look = min(FIRST_LABELS, len(self.truth) // 4)
        while self.do_page():
            if self.rows >= next_look:
                next_look = self.rows + SHARE_BETWEEN_LOOKS * len(self.truth)
                settle(self.window)
                if self.fill_if_safe():
                    break
                if self.context.session.order != Order.UNCERTAIN:
                    self.reorder()
                settle(self.window)
        settle(self.window)
        at_fill = self.figures()
        if self.share_right() >= 1 - WRONG_SHARE:
            return at_fill
        self.page.queue_bar.open_unchecked()
        self.keys += KEYS_TO_REORDER
        while self.share_right() < 1 - WRONG_SHARE:
            assert self.do_page()
        return f"{self.figures()} (at the fill: {at_fill})"

    def figures(self) -> str:
        return f"{self.keys} keys, {self.rows} rows read, {self.share_right():.1%} right"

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


def replay(path: Path, truth: Sequence[Example], shown: Sequence[Example] = (), reply: str = "") -> str:
    """Deliver a list by grid and fill. `shown` are the examples that a model saw before its `reply`."""
    path.unlink(missing_ok=True)
    with create_project(path) as project:
        if shown:
            add(project, shown, labelled=True)
        add(project, truth, labelled=False)
        if reply:
            take_reply(project, "", reply)
    with open_window(path) as window:
        settle(window)
        return Annotator(window, truth).deliver()


def replay_old_cards(release: Path, truth: Sequence[Example], shown: Sequence[Example] = ()) -> str:
    """Label every term on 0.2.0's cards. Also say where someone who knew the truth could have stopped."""
    answers = json.dumps({each.form.text: each.answers for each in (*shown, *truth)})
    script, environment = ROOT / "benchmarks/delivery_old_cards.py", os.environ | {"PYTHONPATH": str(release)}
    output = subprocess.check_output(
        [sys.executable, script], input=answers.encode(), cwd=release, env=environment
    )
    return describe_cards(json.loads(output)[len(shown) :])


def describe_cards(cards: Sequence[tuple[int, bool]]) -> str:
    keys, wrong = [count for count, _is_right in cards], [at for at, card in enumerate(cards) if not card[1]]
    to_mend = wrong[: max(len(wrong) - int(WRONG_SHARE * len(cards)), 0)]
    rows = max(to_mend, default=-1) + 1
    return f"{sum(keys[:rows])} keys, {rows} rows read (every card: {sum(keys)} keys)"


def regular(examples: Sequence[Example]) -> list[Example]:
    """Leave out terms whose answer would have to be typed, since the keys depend on the input method."""
    return [each for each in examples if tags_of(each.form.text, each.answers[0])]


def measure(home: Path, name: str, most: int | None, ways: Sequence[str]) -> None:
    whole, project = regular(datasets.real_list(name)), home / "project.jiancheng"
    shuffled = random.Random(0).sample(whole, len(whole))
    rows = datasets.rows(f"replies/{name}.tsv")
    shown = regular([Example(Form(text), (answer,)) for kind, text, answer in rows if kind == "example"])
    replies = {text: answer for kind, text, answer in rows if kind == "reply"}
    sample, asked = shuffled[:most], [each for each in shuffled if each.form.text in replies]
    release = release_copy("0.2.0", home / "0.2.0")

    def show(truth: Sequence[Example], way: str, figures: str) -> None:
        print(f"{name}, {len(truth):,} terms, {way}: {figures}", flush=True)

    if "old" in ways:
        show(sample, "0.2.0's cards", replay_old_cards(release, sample))
    if "grid" in ways:
        show(sample, "grid and fill", replay(project, sample))
    if "replies" in ways:
        reply = "".join(f"{text} → {answer}\n" for text, answer in replies.items())
        show(asked, "0.2.0's cards", replay_old_cards(release, asked, shown))
        show(asked, "grid and fill", replay(project, asked, shown))
        show(asked, "grid, fill and replies", replay(project, asked, shown, reply))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--terms", type=int, help="a random sample of this size, in place of a whole list")
    parser.add_argument("--lists", nargs="+", default=LISTS, choices=LISTS)
    parser.add_argument("--ways", nargs="+", default=WAYS, choices=WAYS)
    arguments = parser.parse_args()
    with scratch_home() as folder:
        for each in arguments.lists:
            measure(folder, each, arguments.terms, arguments.ways)
