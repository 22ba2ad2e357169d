"""The libraries that the program needs, as PyInstaller finds them.

Finding them takes minutes, so the result is reused until the program needs a file that it lacks.
"""

import gc
import json
import sys
from collections.abc import Iterator
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path
from typing import NamedTuple

import bundle
import torch_usage

_HERE = Path(__file__).parent
# Each of the two programs holds a copy of the archive of modules. These large ones stay outside, once.
_LOOSE_PACKAGES = ("scipy", "sklearn", "narwhals", "sympy", "mpmath")


class Libraries(NamedTuple):
    """Lists of PyInstaller's entries: name, source file and kind."""

    scripts: list[tuple[str, str, str]]
    modules: list[tuple[str, str, str]]
    files: list[tuple[str, str, str]]

    def origins(self) -> set[str]:
        """Return the installed files that these came from, with source files in place of compiled copies."""
        origins = set()
        for name, source, kind in self.modules + self.files:
            if name.endswith(".pyc"):
                package = _file_of(Path(name).parts[0]) or source
                origins.add(str(Path(package).parents[1] / name.removesuffix("c")))
            elif kind != "SYMLINK":
                origins.add(source)
        return origins


def find(saved_at: Path) -> Libraries:
    used, unused = torch_usage.used_and_unused()
    needed = {_file_of(name) for name in (*bundle.own_imports(), *used)} - {None}
    if saved_at.exists():
        saved = json.loads(saved_at.read_bytes())
        found = Libraries(*([tuple(entry) for entry in entries] for entries in saved["libraries"]))
        if saved["conditions"] == _conditions() and needed <= found.origins() | set(saved["needed"]):
            return found
    print("Finding the libraries that the program needs. This takes some minutes.", flush=True)
    found = _analyse(used, unused)
    saved_at.write_text(json.dumps({"conditions": _conditions(), "needed": list(needed), "libraries": found}))
    return found


def _conditions() -> str:
    packages = sorted({f"{each.name} {each.version}" for each in metadata.distributions()})
    rules = bundle.HIDDEN_IMPORTS, bundle.EXCLUDED_MODULES, bundle.DATA_PACKAGES
    code = [(_HERE / name).read_text(encoding="utf-8") for name in ("libraries.py", "hook-torch.py")]
    return repr((sys.version, sys.prefix, str(bundle.ROOT), packages, rules, code))


def _file_of(name: str) -> str | None:
    """Return the file of the library module that defines a dotted name, without importing it."""
    file, folders = None, sys.path
    for part in name.split("."):
        spec = PathFinder.find_spec(part, folders)
        if spec is None or (part in bundle.OWN_PACKAGES and file is None):
            break
        file, folders = spec.origin, list(spec.submodule_search_locations or ())
    return file


def _analyse(used: list[str], unused: list[str]) -> Libraries:
    from PyInstaller.building.build_main import Analysis
    from PyInstaller.utils.hooks import collect_data_files

    own = bundle.own_modules()
    # The analysis builds a great many objects and frees few, so collecting them only costs time.
    gc.disable()
    analysis = Analysis(
        [str(bundle.ROOT / "main.py")],
        pathex=[str(bundle.ROOT)],
        datas=[entry for package in bundle.DATA_PACKAGES for entry in collect_data_files(package)],
        hiddenimports=[*own, *bundle.HIDDEN_IMPORTS, *used],
        excludes=[*bundle.EXCLUDED_MODULES, *unused],
        hookspath=[str(_HERE)],
        # psycopg is LGPL, so users must be able to replace it.
        module_collection_mode={"psycopg": "py"} | dict.fromkeys(_LOOSE_PACKAGES, "pyc"),
    )
    gc.enable()
    if sys.platform == "linux":
        analysis.exclude_system_libraries()
    modules = [entry for entry in analysis.pure if entry[0] not in own]
    files = {entry[0]: entry for entry in (*_private_dlls(modules), *analysis.binaries, *analysis.datas)}
    return Libraries(analysis.scripts, modules, list(files.values()))


def _private_dlls(modules: list[tuple[str, str, str]]) -> Iterator[tuple[str, str, str]]:
    """Yield the DLLs in each wheel's .libs folder. PyInstaller would keep one copy of any that two share."""
    for name, source, _kind in modules:
        if "." not in name and source.endswith("__init__.py"):
            for path in Path(source).parent.with_suffix(".libs").glob("*.dll"):
                yield str(Path(path.parent.name, path.name)), str(path), "BINARY"
