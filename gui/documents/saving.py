"""Asking where to save, and before replacing a file of the user's."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.i18n import _
from core.outputs import WouldDestroy
from gui.common.dialogs import ask, choose_target
from gui.common.workers import wait_for


def table_kinds() -> dict[str, str]:
    return {_("Excel workbook"): ".xlsx", "CSV": ".csv", "TSV": ".tsv"}


def save_as(
    parent: QWidget, name: str, kinds: Mapping[str, str], write: Callable[[Path, bool], None]
) -> Path | None:
    """`write` takes the path, and whether to replace whatever is there."""
    path = choose_target(parent, _("Export"), name, kinds)
    try:
        wait_for(parent, _("Exporting"), lambda _report: write(path, False))
    except WouldDestroy as objection:
        if not ask(parent, _("Replace this file?"), str(objection), _("Replace it anyway"), is_risky=True):
            return None
        wait_for(parent, _("Exporting"), lambda _report: write(path, True))
    return path
