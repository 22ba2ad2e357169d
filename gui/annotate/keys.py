"""The card's keys, as the screen and the shortcut sheet list them."""

from core.i18n import _

# Not the home row: S would be taken for the tag.
CANDIDATE_KEYS = "ABCDE"
KNOWN_KEYS = "GHJK"
CONCORDANCE_KEY = "U"


def deciding_keys() -> dict[str, str]:
    return {"Enter": _("Accept"), "N": _("No abbreviation"), "L": _("Later"), "Backspace": _("Back")}


def editing_keys() -> dict[str, str]:
    return {
        "1–9, 0": _("Keep or skip"),
        "← → Space": _("Move and toggle"),
        "X": _("Clear"),
        "T": _("Type an answer"),
        "+": _("One more answer"),
        "M": _("Note"),
        "F": _("Fix the term"),
        "/": _("Word boundaries"),
        "W": _("Why?"),
    }


def other_keys() -> dict[str, str]:
    return {
        "G H J K": _("Save a known answer; with Shift, add it as one of several"),
        "A–E": _("Save a listed candidate"),
        "Shift+A–E": _("Add a listed candidate as one of several answers"),
        "↑ ↓": _("Put a listed candidate on the tiles"),
        CONCORDANCE_KEY: _("Show its uses in the concordance"),
        "R": _("Review a page of confident suggestions"),
        "I": _("Add terms"),
        "Esc": _("Return to the card"),
    }
