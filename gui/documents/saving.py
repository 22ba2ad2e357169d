"""Asking where to save, and before replacing a file of the user's."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.i18n import _
from gui.common.dialogs import choose_target
from gui.common.replacing import write_or_ask


def table_kinds() -> dict[str, str]:
    return {_("Excel workbook"): ".xlsx", "CSV": ".csv", "TSV": ".tsv"}


def save_as(
    parent: QWidget, name: str, kinds: Mapping[str, str], write: Callable[[Path, bool], None]
) -> Path:
    """`write` takes the path, and whether to replace whatever is there."""
    path = choose_target(parent, _("Export"), name, kinds)
    write_or_ask(parent, lambda force, _report: write(path, force))
    return path
