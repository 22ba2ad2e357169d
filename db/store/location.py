"""Where a project is: a file's path or a PostgreSQL URL. Light enough to import before the window shows."""

import re
from pathlib import Path
from urllib.parse import quote

from core.addresses import is_address, mask_passwords

EXTENSION = ".jiancheng"


def is_server(location: str) -> bool:
    return bool(re.match(r"\s*postgres(ql)?(\+\w+)?://", location, re.IGNORECASE))


def without_password(location: str) -> str:
    """Return a server's address without its password. Only this form may be shown or stored."""
    # What follows a password option goes too, unless it is plainly the next option.
    location = re.sub(r"(?is)(?<=[?&; ])\w*password\s*=.*?(?:&(?=[a-z_]+=)|\Z)", "", location)
    return re.sub(r"(://[^:/]*):.*@", r"\1@", location, flags=re.DOTALL).rstrip("?&; ")


def with_password(address: str, password: str) -> str:
    if not password:
        return address
    address = without_password(address.strip())
    return f"{address}{'&' if '?' in address else '?'}password={quote(password, safe='')}"


def shown(location: str) -> str:
    if is_server(location):
        return without_password(location.strip())
    return mask_passwords(location) if is_address(location) else str(Path(location).resolve())


def backups_beside(path: str) -> Path:
    """Return the folder that holds the backups of a project in a file."""
    return Path(f"{Path(path).resolve()}.backups")


def title_of(location: str) -> str:
    if is_server(location):
        return without_password(location).split("?")[0].rpartition("/")[2]
    return Path(location).stem
