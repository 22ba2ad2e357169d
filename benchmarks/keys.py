"""Replay an annotator over real lists through the real key bindings, and count the keys.

python -m benchmarks.keys
"""

from collections.abc import Sequence
from pathlib import Path

from benchmarks import datasets
from benchmarks.accuracy import unseen_by
from benchmarks.driving import open_window, press, scratch_home, settle
from core.formats.term_lists.reading import pasted_term_list
from core.tags import PRODUCE, tags_of
from core.terms import Answer, Example
from db.history.terms import finished_terms
from db.lifecycle.opening import create_project
from db.store.settings import change_settings
from db.transfer.importing import import_table
from gui.common.tiles import DIGIT_KEYS
from gui.project.card import CANDIDATE_KEYS, Card

CARDS = 100


def toggles(shown: str, wanted: str) -> list[str]:
    """Return the keys that turn one tagging into another: digits, and ] to move them ten characters on."""
    keys: list[str] = []
    for at in range(len(wanted)):
        if (shown[at] == PRODUCE) != (wanted[at] == PRODUCE):
            moves, digit = divmod(at, len(DIGIT_KEYS))
            keys += ["BracketRight"] * (moves - keys.count("BracketRight")) + [DIGIT_KEYS[digit]]
    return keys


def keys_for(card: Card, answer: Answer) -> list[str]:
    listed = [candidate.abbreviation for candidate in card.candidates]
    if answer in listed:
        return [CANDIDATE_KEYS[listed.index(answer)] if answer != listed[0] else "Return"]
    if answer is None:
        return ["N"]
    wanted = tags_of(card.term.text, answer)
    return [*min(toggles(card.tags, wanted), ["X", *toggles("S" * len(wanted), wanted)], key=len), "Return"]


def replay(
    title: str, path: Path, examples: Sequence[Example], starter: str = "general", learning: bool = True
) -> None:
    """Count the keys to label the terms. Only the model's candidates are chosen, never a known answer.

    Irregular answers count as wrong, and are not typed.
    """
    answers = {each.form.text: each.answers[0] for each in examples}
    answers = {text: answer for text, answer in answers.items() if tags_of(text, answer)}
    with create_project(path, starter) as project:
        import_table(project, pasted_term_list("\n".join(["全称", *answers])))
        if not learning:
            change_settings(project, retrain_after=0)
    pressed = right = 0
    with open_window(path) as window:
        settle(window)
        while card := window.context.session.card:
            card.offer([])
            answer = answers[card.term.text]
            right += [each.abbreviation for each in card.candidates[:1]] == [answer]
            for key in keys_for(card, answer):
                press(key)
                pressed += 1
            assert window.context.session.card is not card, card.term.text
            if learning:
                settle(window)  # As while a person reads the card.
        saved = {term.text: term.answers[0] for term in finished_terms(window.context.project)}
    assert saved == answers
    count = len({each.form.text for each in examples})
    print(
        f"{title}: {right} of {count} right at once, {pressed / len(answers):.2f} keys a term",
        flush=True,
    )


def main(home: Path) -> None:
    for name in ("divisions", "official_terms", "taiwan_companies"):
        replay(name, home / name, unseen_by("general", datasets.real_list(name))[:CARDS])
    for starter in ("general", "none"):
        replay(
            f"All of PKU test, {starter} starter, no learning",
            home / starter,
            datasets.pku("test"),
            starter,
            False,
        )


if __name__ == "__main__":
    with scratch_home() as folder:
        main(folder)
