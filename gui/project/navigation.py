"""How a page asks for another page or a dialog, without importing it."""

from PySide6.QtCore import QObject, Signal


class Navigation(QObject):
    """The signals by which a page asks the window to show something else."""

    # A title, and the ids of the terms to show.
    browse = Signal(str, object)
    # A `Selection` of terms to go through.
    annotate = Signal(object)
    adjudicate = Signal()
    # The paths of files and folders.
    add_documents = Signal(object)
    # A text to find in the documents.
    concordance = Signal(str)
    export = Signal()
    fill = Signal()
    ask = Signal()
