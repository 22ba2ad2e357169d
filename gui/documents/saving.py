"""Asking where to save a concordance, findings or an expanded text."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.i18n import _
from gui.common.dialogs import choose_target
from gui.common.workers import wait_for


def table_kinds() -> dict[str, str]:
    return {_("Excel workbook"): ".xlsx", "CSV": ".csv", "TSV": ".tsv"}


def save_as(
    parent: QWidget, name: str, kinds: Mapping[str, str], write: Callable[[Path, bool], None]
) -> Path:
    """Ask where to export, and write there. `write` takes the path, and whether it may replace a file."""
    path = choose_target(parent, _("Export"), name, kinds)
    # The user has already agreed to replace any file of that name.
    wait_for(parent, _("Exporting"), lambda _report: write(path, True))
    return path
