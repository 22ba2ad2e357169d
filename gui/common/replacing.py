"""Writing a file, and asking first if that would destroy what is there."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from core.errors import Cancelled
from core.i18n import _
from core.outputs import WouldDestroy
from core.progress import Reporter
from gui.common.dialogs import ask
from gui.common.workers import wait_for

Result = TypeVar("Result")


def write_or_ask(parent: QWidget, work: Callable[[bool, Reporter], Result]) -> Result:
    """Export, and if that would destroy a file, ask before trying again.

    `work` takes whether it may replace that file.
    """
    try:
        return wait_for(parent, _("Exporting"), partial(work, False))
    except WouldDestroy as objection:
        if not ask(parent, _("Replace this file?"), str(objection), _("Replace it anyway"), is_risky=True):
            raise Cancelled from objection
        return wait_for(parent, _("Exporting"), partial(work, True))
