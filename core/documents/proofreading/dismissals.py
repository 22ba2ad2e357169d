"""The findings that the user has dismissed in a manuscript, remembered on this computer."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from core.documents.proofreading.findings import Finding
from core.files import replacing
from core.preferences import home


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


class Dismissals:
    """The findings that the user has dismissed.

    A finding is known by its sentence, so it stays dismissed while the rest of the file is edited.
    Only digests are stored, and none of the manuscript's text.
    """

    def __init__(self, manuscript: Path, findings: Sequence[Finding]) -> None:
        self._file = home() / "dismissed" / f"{_digest(str(manuscript.resolve()))}.txt"
        self._keys: dict[Finding, str] = {}
        alike: Counter[str] = Counter()
        for each in findings:
            name = f"{each.kind}\n{each.abbreviation}\n{each.sentence}"
            alike[name] += 1
            self._keys[each] = _digest(f"{name}\n{alike[name]}")
        self._dismissed: set[str] = set()
        with suppress(FileNotFoundError):
            self._dismissed = set(self._file.read_text("ascii", "replace").split())

    @property
    def remaining(self) -> list[Finding]:
        return [each for each, key in self._keys.items() if key not in self._dismissed]

    @property
    def dismissed(self) -> list[Finding]:
        return [each for each, key in self._keys.items() if key in self._dismissed]

    def dismiss(self, findings: Iterable[Finding]) -> None:
        self._store(self._dismissed | {self._keys[each] for each in findings})

    def restore(self, findings: Iterable[Finding]) -> None:
        self._store(self._dismissed - {self._keys[each] for each in findings})

    def _store(self, dismissed: set[str]) -> None:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self._file) as temporary:
            temporary.write_text("\n".join(sorted(dismissed)), "ascii", "replace")
        self._dismissed = dismissed
