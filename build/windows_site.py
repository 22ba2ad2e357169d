"""Where the Windows test installs the program, and how it runs it."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from bundle import CONSOLE, WINDOWED
from windows_desktop import program_of

# The program's own default, so that the test sees what a user gets.
PREFERENCES = Path(os.environ["LOCALAPPDATA"]) / "Jiancheng"
FOLDER = Path.home() / "简称 测试"
INSTALLED = FOLDER / "程序"
WINDOWED_PROGRAM = INSTALLED / f"{WINDOWED}.exe"
CONSOLE_PROGRAM = INSTALLED / f"{CONSOLE}.exe"
FILES = FOLDER / "文件"
PROJECT = FILES / "术语 项目.jiancheng"


@dataclass
class Given:
    dist: Path
    inputs: Path
    screenshots: Path


def expect(condition: object, problem: object) -> None:
    if not condition:
        raise AssertionError(problem)


def run(*words: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        [CONSOLE_PROGRAM, *words],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    expect(done.returncode == status, f"{words} ended with {done.returncode}: {done.stderr}")
    return done


def json_rows(text: str) -> list[Any]:
    return [json.loads(line) for line in text.splitlines()]


def run_json(*words: str | Path) -> list[Any]:
    return json_rows(run(*words, "--json").stdout)


def answers_in(project: Path) -> dict[str, list[str | None]]:
    out = FILES / "导出.jsonl"
    run("export", project, out, "--force")
    return {row["full_form"]: row["answers"] for row in json_rows(out.read_text(encoding="utf-8"))}


def count_rows(table: str, project: Path = PROJECT) -> int:
    with closing(sqlite3.connect(project, timeout=30)) as connection:
        return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def running() -> list[int]:
    """Return the ids of the installed program's processes."""
    return [each for each in psutil.pids() if program_of(each).parent == INSTALLED]
