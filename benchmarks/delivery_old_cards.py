"""The yardstick of `delivery`: replay its annotator on the cards of release 0.2.0.

`delivery` runs this file inside a copy of that release, so the imports below are the release's own.
"""

import json
import sys

from benchmarks.driving import open_window, press, scratch_home, settle
from benchmarks.keys import keys_for
from core.formats.term_lists.reading import pasted_term_list
from db.lifecycle.opening import create_project
from db.transfer.importing import import_table


def replay(truth: dict[str, list[str]]) -> list[tuple[int, bool]]:
    """Label every term. Return each card's keys, and whether it opened on a right answer."""
    cards = []
    with scratch_home() as home:
        with create_project(home / "project") as project:
            import_table(project, pasted_term_list("\n".join(["全称", *truth])))
        with open_window(home / "project") as window:
            while card := window.context.session.card:
                right = truth[card.term.text]
                is_right = len(card.answers) == 1 and card.answers[0] in right
                card.offer([])  # So that Enter means the first candidate, as `keys_for` takes it to.
                keys = min((keys_for(card, answer) for answer in right), key=len)
                for key in keys:
                    press(key)
                assert window.context.session.card is not card
                cards.append((1 if is_right else len(keys), is_right))
                settle(window)
    return cards


if __name__ == "__main__":
    json.dump(replay(json.load(sys.stdin)), sys.stdout)
