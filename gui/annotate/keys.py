"""The keys of the card and the grid, as the screen and the shortcut sheet list them."""

from core.i18n import _

CONCORDANCE_KEY = "U"
VIEW_KEY = "R"
MISTAKES_KEY = "Q"
HINTS_KEY = "?"
# For the last decisions, the latest first.
RECENT_KEYS = ("F2", "F3", "F4")


def deciding_keys() -> dict[str, str]:
    return {"Enter": _("Accept"), "N": _("No abbreviation"), "L": _("Later"), "Backspace": _("Back")}


def editing_keys() -> dict[str, str]:
    return {
        "1–9, 0": _("Keep or skip"),
        "Shift+1–0": _("The whole word"),
        "[ ]": _("Move the digits along"),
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
        "Shift+Space": _("Keep or skip the word at the cursor"),
        CONCORDANCE_KEY: _("Show its uses in the concordance"),
        VIEW_KEY: _("Switch between cards and the grid"),
        " ".join(RECENT_KEYS): _("Correct one of the last decisions"),
        MISTAKES_KEY: _("Likely mistakes"),
        HINTS_KEY: _("More keys"),
        "I": _("Add terms"),
        "Esc": _("Return to the card"),
    }
