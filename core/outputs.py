"""Outputs replace only what Jiancheng itself wrote."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from core.errors import UserError
from core.files import DATABASE, replacing
from core.i18n import _
from core.preferences import home

_MOST_REMEMBERED = 500


class WouldDestroy(UserError):
    """The target holds something that the output could not bring back. The user may still insist."""


@dataclass(frozen=True)
class Output:
    path: Path
    # Whether to replace whatever is there.
    force: bool = False
    # The project that writes it, and the names and digests of the files that it imported.
    project: str = ""
    imported: frozenset[str] = frozenset()

    @contextmanager
    def writing(self, is_same_kind: Callable[[Path], bool]) -> Iterator[Path]:
        """As `replacing`. `is_same_kind` recognises an earlier output that this computer has no record of."""
        if (
            not self.force
            and self.path.is_file()
            and self.path.stat().st_size
            and (reason := self._objection(is_same_kind))
        ):
            raise WouldDestroy(reason.format(name=self.path.name))
        with replacing(self.path) as temporary:
            yield temporary
        self._remember()

    def _objection(self, is_same_kind: Callable[[Path], bool]) -> str:
        with self.path.open("rb") as file:
            if file.read(len(DATABASE)) == DATABASE:
                return _("{name} is a project, and would be destroyed.")
        digest = _digest(self.path)
        written = _written().get(str(self.path.resolve()))
        if written == [self.project, digest]:
            return ""
        if self.imported & {digest, self.path.name.casefold()}:
            return _("{name} was imported into this project, and would be overwritten.")
        if written and written[1] != digest:
            return _("{name} was changed after Jiancheng wrote it, and the changes would be lost.")
        with suppress(UserError, UnicodeError):
            if is_same_kind(self.path):
                return ""
        return _("{name} is not an earlier output of this kind, and would be overwritten.")

    def _remember(self) -> None:
        # Without the record, the next run merely asks where it need not.
        with suppress(OSError, UserError):
            written, key = _written(), str(self.path.resolve())
            written.pop(key, None)
            written[key] = [self.project, _digest(self.path)]
            home().mkdir(parents=True, exist_ok=True)
            with replacing(home() / "outputs.json") as temporary:
                temporary.write_text(json.dumps(dict(list(written.items())[-_MOST_REMEMBERED:])), "utf-8")


def _written() -> dict[str, list[str]]:
    """By path: the project that wrote the file, and its digest then."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((home() / "outputs.json").read_bytes()))
    return {}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def every_line(fits: Callable[[str], object]) -> Callable[[Path], bool]:
    """A test of a file's kind: UTF-8, with only such lines and blank ones."""

    def is_same_kind(path: Path) -> bool:
        with path.open(encoding="utf-8") as file:
            return all(fits(line.rstrip("\n")) for line in file if line.strip())

    return is_same_kind
