"""The shell scripts, run in a copy with stand-ins for the programs that would change the machine."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(not shutil.which("dpkg-query"), reason="needs Debian's dpkg")

RECORD = 'echo "$(basename "$0") $*" >>"$CALLS"'
MAKE_VENV = f"""{RECORD}
mkdir -p .venv/$LAYOUT
for name in python ruff mypy lint-imports; do cp "$(command -v sudo)" .venv/$LAYOUT/$name; done"""


@pytest.fixture
def run(tmp_path):
    """Runs Bash as an ordinary user, and returns the calls that reached a stand-in."""
    clone, programs, calls = tmp_path / "my clone", tmp_path / "programs", tmp_path / "calls"
    for source in [*ROOT.glob("build/*.sh"), ROOT / ".ci/run", ROOT / "pyproject.toml"]:
        copy = clone / source.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, copy)
    programs.mkdir()
    bodies = {"sudo": RECORD, "apt-get": RECORD, "python": MAKE_VENV, "python3": MAKE_VENV}
    for name, body in (bodies | {"id": "echo 1000", "uname": 'echo "$SYSTEM"'}).items():
        (programs / name).write_text(f"#!/bin/sh\n{body}\n")
        (programs / name).chmod(0o755)

    def run_bash(command, **variables):
        calls.write_text("")
        environment = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}", "CALLS": str(calls)}
        subprocess.run(["bash", "-euc", command], cwd=clone, env=environment | variables, check=True)
        return calls.read_text().splitlines()

    return run_bash


@pytest.mark.parametrize(
    ("package", "provides", "status", "foreign", "present"),
    [
        ("libglib2.0-0", "", "install ok installed", False, True),
        ("libglib2.0-0t64", "other, libglib2.0-0 (= 2.80)", "install ok installed", False, True),
        ("libglib2.0-0t64", "other", "install ok installed", False, False),
        ("libglib2.0-0", "", "deinstall ok config-files", False, False),
        ("libglib2.0-0", "", "install ok installed", True, False),
    ],
)
def test_sudo_is_asked_for_only_when_a_package_is_missing(
    run, tmp_path, package, provides, status, foreign, present
):
    native = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    common = "Version: 1\nMaintainer: none\nDescription: none\n"
    (tmp_path / "status").write_text(
        f"Package: fonts\nStatus: install ok installed\nArchitecture: all\n{common}\n"
        f"Package: {package}\nStatus: {status}\nArchitecture: {'m68k' if foreign else native}\n"
        f"Provides: {provides}\n{common}"
    )
    calls = run(
        "source build/system.sh; install_debian_packages fonts libglib2.0-0", DPKG_ADMINDIR=str(tmp_path)
    )
    if present:
        assert calls == []
    else:
        assert calls[0] == "sudo apt-get update -qq"
        assert calls[1].endswith("--no-install-recommends libglib2.0-0")


@pytest.mark.parametrize(
    ("system", "layout", "python"), [("Linux", "bin", "python3"), ("MINGW64_NT-10.0", "Scripts", "python")]
)
def test_the_scripts_install_once_and_find_the_environment(run, system, layout, python):
    def calls_of(command):
        return [each for each in run(command, SYSTEM=system, LAYOUT=layout) if not each.startswith("sudo")]

    made, installed, launched = calls_of("build/run.sh predict 北京大学")
    assert made == f"{python} -m venv .venv"
    assert installed.startswith("python -m pip install")
    assert launched.endswith("my clone/main.py predict 北京大学")
    assert calls_of("build/run.sh predict 北京大学") == [launched]

    checks = calls_of(".ci/run")
    assert checks[0].endswith(".[dev]")
    assert {"ruff", "mypy", "lint-imports"} <= {each.split()[0] for each in checks}
    assert checks[-1].startswith("python -m pytest")
