"""The keys that build and give an answer. They are the same on a card and in a row of the grid."""

from collections.abc import Callable
from functools import partial

from core.formats.answers import format_answers, parse_answers
from core.i18n import _
from core.terms import Answers
from gui.common.tiles import DIGIT_KEYS, EARLIER_KEY, LATER_KEY
from gui.common.widgets import Command
from gui.project.card import CANDIDATE_KEYS, KNOWN_KEYS, Card

# Opens a line to type in, given its prompt, its first text, and what to do with the text.
Edit = Callable[[str, str, Callable[[str], object]], None]


def answering_commands(
    card: Callable[[], Card], decide: Callable[[Answers], None], edit: Edit
) -> dict[str, Command]:
    """Return the commands by key. `card` gives the card that they act on."""

    def take(key: str) -> None:
        if key in card().listed:
            decide(card().with_added(card().listed[key]))

    def add_listed(key: str) -> None:
        if key in card().listed:
            card().add((card().listed[key],))

    def type_answer() -> None:
        text = card().term.text
        prompt = _("Type the abbreviation. Put 、 or a comma between several.")
        given = format_answers(card().added or card().label, text)
        edit(prompt, given, lambda typed: decide(parse_answers(typed, text)))

    commands: dict[str, Command] = {
        "N": lambda: decide(card().with_added(None)),
        "Left": lambda: card().move_cursor(-1),
        "Right": lambda: card().move_cursor(1),
        "Space": lambda: card().toggle(card().place_cursor()),
        "Shift+Space": lambda: card().toggle_word(card().place_cursor()),
        EARLIER_KEY: lambda: card().move_digits(-1),
        LATER_KEY: lambda: card().move_digits(1),
        "X": lambda: card().clear(),
        "+": lambda: card().add(card().checked_answers()),
        "T": type_answer,
    }
    commands["="] = commands["+"]
    for index, key in enumerate(DIGIT_KEYS):
        commands[key] = partial(lambda at: card().toggle(card().first_numbered + at), index)
        commands[f"Shift+{key}"] = partial(lambda at: card().toggle_word(card().first_numbered + at), index)
    for key in KNOWN_KEYS + CANDIDATE_KEYS:
        commands[key] = partial(take, key)
        commands[f"Shift+{key}"] = partial(add_listed, key)
    return commands
