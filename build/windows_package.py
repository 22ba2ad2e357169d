"""Packs a frozen Windows folder as a portable zip and an installer.

Usage: windows_package.py FOLDER ARTWORK_FOLDER OUT_FOLDER
"""

import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PureWindowsPath

from bundle import version


def zip_path(out: Path) -> Path:
    return out / f"Jiancheng-{version()}-windows-portable.zip"


def installer_path(out: Path) -> Path:
    return out / f"Jiancheng-{version()}-windows-setup.exe"


def removal_script(folder: Path) -> str:
    """Return NSIS commands that remove these files, and then their folders if those are empty."""
    lines = []
    for path in sorted(folder.rglob("*"), reverse=True):
        name = str(PureWindowsPath(path.relative_to(folder))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(lines)


def write_installer(folder: Path, artwork: Path, out: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        removals = Path(temporary) / "removals.nsh"
        removals.write_text(removal_script(folder), encoding="utf-8")
        defined = {
            "VERSION": version(),
            "FOLDER": folder / "*",
            "ARTWORK": artwork,
            "REMOVALS": removals,
            "KILOBYTES": sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) // 1024,
            "OUT": installer_path(out),
        }
        options = ["-V2", "-INPUTCHARSET", "UTF8", *(f"-D{name}={value}" for name, value in defined.items())]
        subprocess.run(["makensis", *options, Path(__file__).with_name("installer.nsi")], check=True)


def main(folder: Path, artwork: Path, out: Path) -> None:
    out.mkdir(exist_ok=True)
    # Each takes minutes of one core.
    with ThreadPoolExecutor() as pool:
        installer = pool.submit(write_installer, folder, artwork, out)
        shutil.make_archive(str(zip_path(out).with_suffix("")), "zip", folder.parent, folder.name)
        installer.result()
    for path in (zip_path(out), installer_path(out)):
        print(f"{path}: {path.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main(*(Path(word).resolve() for word in sys.argv[1:]))
