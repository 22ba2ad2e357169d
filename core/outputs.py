"""Writing a file for the user, without replacing anything but Jiancheng's own unedited output."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from core.errors import UserError
from core.files import DATABASE, replacing
from core.i18n import _
from core.preferences import home

_MOST_REMEMBERED = 1000
_LOG = "outputs.jsonl"
# Release 0.2.0 kept its record here, as one JSON object.
_OLD_LOG = "outputs.json"


class WouldDestroy(UserError):
    """Writing would replace a file that is not our own unedited output. The user may still force it."""


class _Written(NamedTuple):
    path: str
    project: str
    digest: str


@dataclass(frozen=True)
class Output:
    path: Path
    # Whether to replace whatever is there.
    force: bool = False
    # The location of the project that writes it, if one does.
    project: str = ""
    # The names and digests of the files that the project imported, for a clearer refusal.
    imported: frozenset[str] = frozenset()

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a temporary path that becomes the output. Raise WouldDestroy to protect another file."""
        self._check()
        with replacing(self.path) as temporary:
            yield temporary
            self._check()  # Someone may have saved the file during the work.
            digest = _digest(temporary)
        _remember(_Written(str(self.path.resolve()), self.project, digest))

    def _check(self) -> None:
        if not self.force and self.path.is_file() and self.path.stat().st_size and (why := self._objection()):
            raise WouldDestroy(why.format(name=self.path.name))

    def _objection(self) -> str:
        with self.path.open("rb") as file:
            if file.read(len(DATABASE)) == DATABASE:
                return _("{name} is a project, and would be destroyed.")
        digest, written = _digest(self.path), {each.path: each for each in _logged()}
        same_bytes = [each for each in written.values() if each.digest == digest]
        if any(map(self._is_by_this_project, same_bytes)):
            return ""
        if self.imported & {digest, self.path.name.casefold()}:
            return _("{name} was imported into this project, and would be overwritten.")
        if same_bytes:
            return _("{name} was written by another project or command, and would be overwritten.")
        if str(self.path.resolve()) in written:
            return _("{name} was changed after Jiancheng wrote it, and the changes would be lost.")
        return _("{name} already exists, and may hold work that would be lost.")

    def _is_by_this_project(self, written: _Written) -> bool:
        """Say whether this project wrote a file, perhaps before a folder that holds both was moved."""
        return written.project == self.project or (
            _below_common_folder(written.project, written.path)
            == _below_common_folder(self.project, str(self.path.resolve()))
        )


def _below_common_folder(first: str, second: str) -> tuple[Path, Path]:
    paths = Path(first), Path(second)
    common = next((folder for folder in paths[0].parents if folder in paths[1].parents), None)
    return (paths[0].relative_to(common), paths[1].relative_to(common)) if common else paths


def _logged() -> list[_Written]:
    """Return the files written on this computer, oldest first.

    A lost entry only costs a needless question.
    """
    found: list[_Written] = []
    with suppress(OSError, ValueError, TypeError):
        old = dict(json.loads((home() / _OLD_LOG).read_bytes()))
        found += [_Written(path, *map(str, rest)) for path, rest in old.items()]
    with suppress(OSError):
        for line in (home() / _LOG).read_bytes().splitlines():
            with suppress(ValueError, TypeError):
                found.append(_Written(*map(str, json.loads(line))))
    return found


def _remember(written: _Written) -> None:
    with suppress(OSError, UserError):
        home().mkdir(parents=True, exist_ok=True)
        # Appending lets commands that run at once keep one another's entries.
        with (home() / _LOG).open("a", encoding="ascii") as log:
            log.write(json.dumps(written) + "\n")
        if len(logged := _logged()) > 2 * _MOST_REMEMBERED:
            newest: dict[str, _Written] = {}
            for each in reversed(logged):
                newest.setdefault(each.path, each)
            kept = reversed([*newest.values()][:_MOST_REMEMBERED])
            with replacing(home() / _LOG) as temporary:
                temporary.write_text("".join(json.dumps(each) + "\n" for each in kept), "ascii")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
