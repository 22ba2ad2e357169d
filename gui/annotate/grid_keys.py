"""The keys that only the grid has."""

from core.i18n import _


def grid_keys() -> dict[str, str]:
    """Return the keys that only the grid has, or that do something else there."""
    return {
        "Enter": _("Confirm the rows"),
        "↑ ↓": _("Move"),
        "Tab": _("Next doubtful"),
        "S": _("Take newer suggestions"),
        "W": _("Details"),
    }
