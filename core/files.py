"""Writing files whole or not at all, and saying what went wrong with a file."""

import errno
import os
import re
import secrets
import socket
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.errors import UserError
from core.i18n import _

# The first bytes of xlsx, ods and docx; of xls and doc; and of a project.
ZIP, OLD_OFFICE, DATABASE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"SQLite format 3"
_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.0)
_HOST = f"{zlib.crc32(socket.gethostname().encode()):08x}"
_PART = re.compile(r"\.[0-9a-f]{12}(?:-([0-9a-f]{8})-(\d{1,9}))?\.part(?:-journal)?")


def explain(error: OSError, path: Path | str | None = None) -> str:
    name = path or error.filename or ""
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return _("{path} was not found. Check the name and the folder.").format(path=name)
    if isinstance(error, IsADirectoryError):
        return _("{path} is a folder. Give the name of a file.").format(path=name)
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        return _(
            "{path} is locked or read-only. Close it in other programs, or choose another folder."
        ).format(path=name)
    if error.errno in (errno.ENOSPC, errno.EFBIG):
        return _("The disk is full. Free some space, then try again.")
    return _("{path} could not be used: {reason}").format(path=name, reason=error.strerror or error)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that becomes `path` only if the block succeeds."""
    if path.exists() and not path.is_file():
        raise UserError(_("{path} is a folder or a device. Give the name of a file.").format(path=path))
    target = path.resolve()
    temporary = target.with_name(f".{secrets.token_hex(6)}-{_HOST}-{os.getpid()}.part")
    try:
        temporary.touch()
        _clear_stale_parts(target.parent)
        if target.is_file():
            _patiently(
                lambda: target.open("ab").close()
            )  # Refuse a locked file before the work, not after it.
            temporary.chmod(target.stat().st_mode)
        yield temporary
        with temporary.open("ab") as written:
            os.fsync(written.fileno())
        _patiently(lambda: temporary.replace(target))
    except OSError as error:
        raise UserError(explain(error, path)) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _patiently(action: Callable[[], object]) -> None:
    """Run a file action, retrying for a few seconds if permission is denied.

    On Windows, virus scanners and sync programs hold a new file for a moment.
    """
    for pause in _PAUSES:
        with suppress(PermissionError):
            action()
            return
        time.sleep(pause)
    action()


def _clear_stale_parts(folder: Path) -> None:
    """Remove the temporary files of killed writers: this computer's at once, and others' after an hour."""
    with suppress(OSError):
        for path in folder.glob(".*.part*"):
            if found := _PART.fullmatch(path.name):
                import psutil

                is_ours = found[1] == _HOST
                if (
                    not psutil.pid_exists(int(found[2]))
                    if is_ours
                    else time.time() - path.stat().st_mtime > 3600
                ):
                    path.unlink()
