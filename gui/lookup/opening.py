"""Choosing a sheet for the look-up."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from core.errors import Cancelled
from core.formats.term_lists.choices import Choices
from core.formats.term_lists.reading import TermList, read_term_list
from core.i18n import _
from core.progress import Reporter
from gui.common.dialogs import TABLE_PATTERNS, Dialog, choose_files
from gui.common.widgets import DropDown, label
from gui.common.workers import wait_for

Reading = Callable[[TermList], TermList]


def choose_sheet(parent: QWidget, title: str, reading: Reading) -> TermList:
    """Ask for a file, and then whatever the reader cannot tell from it."""
    [path] = choose_files(parent, title, {_("Lists and spreadsheets"): TABLE_PATTERNS})
    table = wait_for(parent, _("Reading the file"), lambda _report: reading(read_term_list(path)))
    if len(table.sheet_names) > 1:
        # The short forms and the full forms are often two sheets of one workbook.
        names = dict.fromkeys((table.sheet or "", *table.sheet_names))
        table = table.asking(_("Which sheet?"), {name: Choices(sheet=name) for name in names})
    while table.questions:
        text, options = table.questions[0]
        dialog, choice = Dialog(parent, title), DropDown(text, {each: each for each in options})
        dialog.build(label(text, wrap=True), choice, ok=_("OK"), width=620)
        if not dialog.run():
            raise Cancelled
        table = wait_for(
            parent, _("Reading the file"), partial(_again, table, options[choice.value], reading)
        )
    return table


def _again(table: TermList, choices: Choices, reading: Reading, _report: Reporter) -> TermList:
    # What was chosen for one sheet says nothing of another.
    return reading(table.file.read(choices) if choices.sheet else table.choose(choices))
