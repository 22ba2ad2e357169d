"""Where unexpected errors are written."""

import logging
import traceback
from contextlib import closing, suppress
from logging.handlers import RotatingFileHandler

from core.addresses import mask_passwords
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
        # Closed after each entry: on Windows, no process can rotate a log that another holds open.
        handler = RotatingFileHandler(
            path, maxBytes=MAX_LOG_BYTES, backupCount=1, encoding="utf-8", errors="replace"
        )
        with closing(handler):
            handler.setFormatter(logging.Formatter(f"%(asctime)s Jiancheng {VERSION}\n%(message)s"))
            details = mask_passwords("".join(traceback.format_exception(error)).rstrip())
            handler.handle(logging.makeLogRecord({"msg": details}))
    return _(
        "Something unexpected went wrong ({kind}). Saved work is safe. The details are in {path}"
    ).format(kind=type(error).__name__, path=path)


def message_for(error: BaseException) -> str:
    """Return the message to show for any error. An unexpected one is also logged."""
    if isinstance(error, UserError):
        return mask_passwords(str(error))
    return mask_passwords(explain(error)) if isinstance(error, OSError) else log_unexpected(error)
