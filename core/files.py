"""Reading text, writing files whole or not at all, and saying what went wrong with either."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.errors import UserError
from core.i18n import _

ENCODINGS = {"utf_8": "UTF-8", "gb18030": "GB18030 / GBK", "cp950": "Big5", "utf_16": "UTF-16"}


def detect_encoding(data: bytes) -> str:
    import charset_normalizer

    match = charset_normalizer.from_bytes(data, cp_isolation=[*ENCODINGS, "utf_16_le"], threshold=1).best()
    if match is None:
        raise UserError(_("This is not text in UTF-8, UTF-16, GB18030 or Big5. Save it again as UTF-8."))
    return match.encoding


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
    temporary = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        temporary.touch()
        if target.is_file():
            target.open("ab").close()  # Refuse a locked file before the work, not after it.
            temporary.chmod(target.stat().st_mode)
        yield temporary
        with temporary.open("ab") as written:
            os.fsync(written.fileno())
        temporary.replace(target)
    except OSError as error:
        raise UserError(explain(error, path)) from error
    finally:
        with suppress(OSError):
            temporary.unlink()
