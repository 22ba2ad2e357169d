"""The Windows test's steps for the installer and the uninstaller."""

import os
import subprocess
import winreg
import zipfile
import zlib
from pathlib import Path

import platformdirs
from windows_desktop import wait_until
from windows_package import installer_path, zip_path
from windows_site import FILES, INSTALLED, PREFERENCES, PROJECT, WINDOWED_PROGRAM, Given, expect, run, running

MOST_INSTALLER_BYTES = 200_000_000
_SHORTCUT = Path(os.environ["APPDATA"]) / "Microsoft/Windows/Start Menu/Programs/Jiancheng 简称.lnk"
_REGISTRY_KEYS = (
    r"Software\Classes\.jiancheng",
    r"Software\Classes\Jiancheng.Project",
    r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Jiancheng",
)
# The worst place for a project, which must survive all the same.
_STRAY_PROJECT = INSTALLED / "_internal" / "误存.jiancheng"


def registered() -> list[str]:
    found = []
    for key in _REGISTRY_KEYS:
        try:
            winreg.OpenKey(winreg.HKEY_CURRENT_USER, key).Close()
        except FileNotFoundError:
            continue
        found.append(key)
    return found


def _checksums(*folders: Path) -> dict[Path, int]:
    paths = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    return {path: zlib.crc32(path.read_bytes()) for path in paths}


def _users_work() -> dict[Path, int]:
    folders = FILES, PREFERENCES, platformdirs.user_documents_path() / "Jiancheng"
    return _checksums(*folders) | {_STRAY_PROJECT: zlib.crc32(_STRAY_PROJECT.read_bytes())}


def _run_installer(given: Given, options: str = "") -> int:
    # NSIS wants /D last and unquoted, so the command is one string.
    return subprocess.run(f'"{installer_path(given.dist)}" /S {options}', timeout=600).returncode


def _expect_complete_install(given: Given) -> None:
    with zipfile.ZipFile(zip_path(given.dist)) as portable:
        wanted = {
            INSTALLED / each.filename.partition("/")[2]: each.CRC
            for each in portable.infolist()
            if not each.is_dir()
        }
    differing = {path for path, _checksum in wanted.items() ^ _checksums(INSTALLED).items()}
    expect(
        differing - {_STRAY_PROJECT} == {INSTALLED / "uninstall.exe"}, f"Unlike the portable zip: {differing}"
    )
    expect(_SHORTCUT.exists(), "There is no Start menu entry")
    expect(len(registered()) == len(_REGISTRY_KEYS), registered())


def install(given: Given) -> None:
    expect(_run_installer(given, f"/D={INSTALLED}") == 0, "The installer failed")
    _expect_complete_install(given)
    expect(
        "PySide6" in (INSTALLED / "THIRD-PARTY-LICENCES.txt").read_text("utf-8"), "Qt's licence is missing"
    )
    sizes = [path.stat().st_size for path in INSTALLED.rglob("*") if path.is_file()]
    installer, portable = (path(given.dist).stat().st_size for path in (installer_path, zip_path))
    print(f"  Installer {installer / 1e6:.0f} MB, zip {portable / 1e6:.0f} MB")
    print(f"  Installed: {sum(sizes) / 1e6:.0f} MB in {len(sizes):,} files")
    expect(installer <= MOST_INSTALLER_BYTES, "The installer is too large")


def refuse_to_upgrade_while_running(given: Given) -> None:
    with subprocess.Popen([WINDOWED_PROGRAM], creationflags=subprocess.DETACHED_PROCESS) as process:
        try:
            expect(_run_installer(given) != 0, "The installer went ahead")
        finally:
            process.kill()
    wait_until("the program to end", lambda: not running())


def upgrade(given: Given) -> None:
    run("backup", PROJECT)
    _STRAY_PROJECT.write_bytes(PROJECT.read_bytes())
    before = _users_work()
    expect(_run_installer(given) == 0, "The installer failed")
    _expect_complete_install(given)
    expect(_users_work() == before, "Upgrading changed the user's files")


def uninstall(_given: Given) -> None:
    before = _users_work()
    # The uninstaller hands over to a copy of itself, and returns at once.
    subprocess.run([INSTALLED / "uninstall.exe", "/S"], check=True, timeout=600)
    wait_until("the registry entries to go", lambda: not registered())
    left = set(INSTALLED.rglob("*")) - {_STRAY_PROJECT, _STRAY_PROJECT.parent}
    expect(not left and not _SHORTCUT.exists(), f"Left behind: {left or _SHORTCUT}")
    expect(_users_work() == before, "Uninstalling changed the user's files")
