"""THIRD-PARTY-LICENCES.txt, from the packages that the bundled files came from.

The build stops at a package that is GPL only, or that has neither a licence text nor a note.
"""

import json
import os
import re
import sys
import sysconfig
import tomllib
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from bundle import ROOT

_NOTES = tomllib.loads(Path(__file__).with_name("licence_notes.toml").read_text(encoding="utf-8"))
_LICENCE_FILE = re.compile(
    r"\.dist-info/(licenses/.*|(.*/)?(licen[cs]e|copying|notice|authors)[^/]*)$", re.IGNORECASE
)
# Texts that do not apply: Qt is used under the LGPL, torch's own tests are not shipped, and pypdfium2 also
# has texts for its other builds.
_IRRELEVANT_FILE = re.compile(
    r"Qt-Commercial|/tests?/|\.(docx|rtf)$|BUILD_LICENSES/(android|(cibw|pbin)_musl|v8_xfa)/", re.IGNORECASE
)


class Package(NamedTuple):
    name: str
    version: str
    licence: str
    texts: list[Path]
    files: set[str]


def is_gpl_only(licence: str) -> bool:
    """Say whether a licence is the GPL, with no other choice and no linking exception."""
    gpl = re.compile(r"(?<!L)GPL|(?<!Lesser )General Public")
    return "exception" not in licence.lower() and all(map(gpl.search, licence.split(" OR ")))


def notice(bundled: Iterable[str | None]) -> str:
    # A namespace package has no file.
    unclaimed = {_key(path) for path in bundled if path and path != "-"}
    sections = []
    for package in (*_wheels(), *_conda_packages(), _python()):
        if package.files & unclaimed or package.name == "pyinstaller":
            unclaimed -= package.files
            sections.append(_section(package))
    if strangers := sorted(path for path in unclaimed if not _is_ours_or_pythons(Path(path))):
        raise SystemExit("No package, and so no licence, is known for:\n" + "\n".join(strangers))
    return "\n\n".join([_NOTES["preface"], *sorted(sections, key=str.lower)])


def _key(path: object) -> str:
    return os.path.normcase(os.path.normpath(str(path)))


def _is_ours_or_pythons(path: Path) -> bool:
    return "site-packages" not in path.parts and (
        path.is_relative_to(ROOT) or path.is_relative_to(sys.base_prefix) or path.name == "base_library.zip"
    )


def _section(package: Package) -> str:
    if is_gpl_only(package.licence):
        raise SystemExit(f"{package.name} is under the GPL ({package.licence}), and must not be bundled.")
    note = _NOTES["packages"].get(re.sub(r"[-_.]+", "-", package.name).lower())
    texts = [_read(path) for path in package.texts if not _IRRELEVANT_FILE.search(path.as_posix())]
    if not texts and not note:
        raise SystemExit(f"{package.name} has no licence text. Add one to licence_notes.toml.")
    heading = f"{'=' * 100}\n{package.name} {package.version}\n{package.licence}\n{'=' * 100}"
    return "\n\n".join(filter(None, [heading, note, *dict.fromkeys(texts)]))


def _read(path: Path) -> str:
    data = path.read_bytes()
    text = data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8-sig", errors="replace")
    return "\n".join(text.splitlines()).strip("\n")


def _wheels() -> Iterator[Package]:
    for wheel in metadata.distributions():
        if wheel.name != "jiancheng":
            paths = [Path(str(wheel.locate_file(file))) for file in wheel.files or ()]
            texts = [path for path in paths if _LICENCE_FILE.search(path.as_posix())]
            yield Package(wheel.name, wheel.version, _licence_name(wheel), texts, set(map(_key, paths)))


def _licence_name(wheel: metadata.Distribution) -> str:
    fields = wheel.metadata
    classified = [
        each.rpartition(" :: ")[2] for each in fields.get_all("Classifier", ()) if each.startswith("License")
    ]
    # Some packages put the whole text in this field.
    stated = fields.get("License", "")
    return (
        fields.get("License-Expression")
        or (stated if "\n" not in stated else "")
        or " OR ".join(classified)
        or stated.partition("\n")[0]
    )


def _conda_packages() -> Iterator[Package]:
    """Yield the conda packages, which supply Python's own DLLs, such as OpenSSL and SQLite."""
    for path in Path(sys.base_prefix).glob("conda-meta/*.json"):
        record = json.loads(path.read_bytes())
        if record["name"] != "python":
            folder = Path(record["extracted_package_dir"]) / "info" / "licenses"
            texts = [each for each in sorted(folder.rglob("*")) if each.is_file()]
            files = {_key(Path(sys.base_prefix) / file) for file in record["files"]}
            yield Package(record["name"], record["version"], record["license"], texts, files)


def _python() -> Package:
    places = Path(sys.base_prefix) / "LICENSE_PYTHON.txt", Path(sysconfig.get_path("stdlib")) / "LICENSE.txt"
    texts = [path for path in places if path.exists()]
    return Package("Python", sys.version.split()[0], "PSF-2.0", texts, {_key(json.__file__)})
