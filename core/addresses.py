"""Telling a connection string from a file's name, and keeping its password out of messages and logs."""

import re
from pathlib import Path

from core.errors import UserError
from core.i18n import _

# Slashes may be missing or reversed, since the text has often passed through pathlib. A single letter before
# the colon is a Windows drive.
_SCHEME = r"(?:postgres[\w+]*[:：][/\\]*|[a-z][a-z\d+]+[:：][/\\]+)"
_PASSWORD_KEY = r"(?:password|passwd|(?<![a-z])pwd)\s*[=＝]"
_PASSWORD_FIELD = re.compile(rf"""(?i)({_PASSWORD_KEY})\s*(?:'(?:\\.|[^'\\])*'|"[^"]*"|\{{[^}}]*\}}|\S)*""")
_PASSWORD_IN_URL = re.compile(rf"(?i)((?<![a-z\d+]){_SCHEME}[^:：/\\\s]*[:：]).*(?=[@＠])")
_URL_WITHOUT_SCHEME = re.compile(r"(?i)\s*[a-z][\w.-]+:[^/\\].*@[\w.-]+(?::\d|/)")
_ADDRESS = re.compile(rf"(?i)(?:^|[/\\])[\s\"'“]*(?:(?:jdbc:)?{_SCHEME}|(?:host|hostaddr|dbname)\s*=)")


def holds_password(text: str) -> bool:
    return bool(
        _PASSWORD_FIELD.search(text) or _PASSWORD_IN_URL.search(text) or _URL_WITHOUT_SCHEME.match(text)
    )


def is_address(text: str) -> bool:
    """Say whether the text is a URL or a list such as `host=… password=…`, even after a folder's name."""
    return holds_password(text) or bool(_ADDRESS.search(text))


def refuse_address(name: str | Path) -> None:
    """Raise UserError if what should name a file is a connection string. The message never repeats it."""
    if is_address(str(name)):
        raise UserError(
            _(
                "A server's address was given where a file or a name belongs. Only a project can be on a "
                "server, and its address is written postgresql://user@host:port/database"
            )
        )


def mask_passwords(text: str) -> str:
    """Return the text with *** in place of the password of each connection string in it."""
    return _PASSWORD_IN_URL.sub(r"\1***", _PASSWORD_FIELD.sub(r"\1***", text))
