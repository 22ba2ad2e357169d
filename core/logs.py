"""Where unexpected errors are written."""

import datetime
import traceback
from contextlib import suppress

from core.errors import UserError
from core.files import explain
from core.i18n import _
from core.preferences import home
from core.version import VERSION

MAX_LOG_BYTES = 1 << 20


def log_unexpected(error: BaseException) -> str:
    """Write the traceback to the log, and return the message for the user."""
    path = home() / "errors.log"
    with suppress(OSError):
        home().mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > MAX_LOG_BYTES:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8", errors="replace") as log:
            log.write(f"{datetime.datetime.now():%Y-%m-%d %H:%M:%S} Jiancheng {VERSION}\n")
            traceback.print_exception(error, file=log)
    return _(
        "Something unexpected went wrong ({kind}). Saved work is safe. The details are in {path}"
    ).format(kind=type(error).__name__, path=path)


def message_for(error: BaseException) -> str:
    """What to tell the user about any error."""
    if isinstance(error, UserError):
        return str(error)
    return explain(error) if isinstance(error, OSError) else log_unexpected(error)
