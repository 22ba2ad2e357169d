"""The keys that only the grid has."""

from core.i18n import _
from gui.common.grid_view import ROW_KEYS

ROW_KEYS_HINT = " ".join(ROW_KEYS)


def grid_keys() -> dict[str, str]:
    """Return the keys that only the grid has, or that do something else there."""
    return {
        "Enter": _("Confirm the rows"),
        "↑ ↓": _("Move"),
        ROW_KEYS_HINT: _("Go to that row"),
        "Tab": _("Next doubtful"),
        "S": _("Take newer suggestions"),
        "W": _("Details"),
    }
