"""Open each earlier release's projects and files with today's code, and run its commands on both.

python -m benchmarks.upgrade [0.1.0 | 0.2.0] [projects | commands]

It takes the releases from git, and needs PostgreSQL's programs.
"""

import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from ctypes import c_int
from pathlib import Path

import psycopg
from sqlalchemy import Engine, MetaData, event

from benchmarks.common import RELEASES, ROOT, release_copy
from benchmarks.postgres import Server, running_server
from core.models.scoring import evaluate
from core.progress import Reporter
from core.terms import Split
from db.history.terms import finished_terms
from db.history.undo import redo, undo
from db.learning import stored_models
from db.learning.rebuilding import rebuild, rebuild_active, rebuilds_due
from db.lifecycle.checking import check_project
from db.lifecycle.migrations import migrate
from db.lifecycle.opening import open_project
from db.store.location import is_server
from db.store.project import Project
from db.team.incoming import read_incoming
from db.team.merging import merge

MIGRATION_KILLS, REBUILD_KILLS = 12, 4
STANDINGS = "SELECT text, status, answers, note, words, dissent, wanted, split FROM terms ORDER BY text"
_RENAMED = {"sheet_rows": "imported_rows", "flips": "undo_count"}
# Derived columns: keys for searching, and the credit, which has named an imported file since format 2.
_CHANGED_COLUMNS = {"terms.pinyin_search", "terms.answer_pinyin", "terms.decided_by"}
# An upgrade changes the format's number, and drops the stored predictions, which are made again.
_CHANGED_META, _DROPPED_TABLE = ("format", "predicted_with_documents"), "suggestions"
# A rebuild replaces weights, and a package's model gives way to a starter.
_REBUILT_TABLES = {"blobs", "meta", "models"}
# A model that is rebuilt from the same labels may score this many points less.
_POINTS_OF_NOISE = 2
# Commands that are meant to end otherwise, and words of the changelog's step for each.
ANNOUNCED = {
    "merge missing.jiancheng main.jiancheng": "does not create a missing project",
    "split main.jiancheng packages-again fourth fifth": "take-back",
}

Work = Callable[[str, Reporter], object]
Tables = dict[str, set[frozenset]]


def _run_script(name: str, release: Path, folder: Path, *words: object) -> None:
    """Run a script of this folder on a release's code. -P keeps the script's folder off the path."""
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-P", ROOT / "benchmarks" / name, *map(str, words)]
    subprocess.run(command, cwd=folder, env=os.environ | {"PYTHONPATH": str(release)}, check=True)


def _without_mark(layout: str | None) -> str:
    """Return a stored layout without the mark that the upgrade puts on a workbook's sheet."""
    return str({key: value for key, value in json.loads(layout or "{}").items() if key != "hidden"})


def _tables(location: str) -> Tables:
    """Return every stored cell, under today's names. It does not upgrade the project."""
    with Project(location) as project, project.read() as connection:
        found = MetaData()
        found.reflect(connection)
        return {
            _RENAMED.get(name, name): {
                frozenset(
                    (_RENAMED.get(column, column), _without_mark(value) if column == "layout" else value)
                    for column, value in row.items()
                    if f"{name}.{column}" not in _CHANGED_COLUMNS
                )
                for row in connection.execute(table.select()).mappings()
                if name != "meta" or row["name"] not in _CHANGED_META
            }
            for name, table in found.tables.items()
            if name != _DROPPED_TABLE
        }


def _lost_rows(before: Tables, location: str) -> Iterator[str]:
    after = _tables(location)
    for name, rows in before.items():
        columns = {column for row in rows for column, _value in row}
        kept = {frozenset(cell for cell in row if cell[0] in columns) for row in after[name]}
        if lost := rows - kept:
            yield f"{len(lost)} of {len(rows)} rows of {name} were lost or changed: {str(lost)[:300]}"


def _standings(project: Project) -> list[list]:
    with project.read() as connection:
        return [list(row) for row in connection.exec_driver_sql(STANDINGS)]


def _twin(location: str, server: Server, name: str) -> str:
    if not is_server(location):
        return str(shutil.copy(location, Path(location).with_stem(f"{Path(location).stem}-{name}")))
    database = location.rpartition("/")[2]
    with psycopg.connect(server.url("postgres"), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {database}_{name} TEMPLATE {database}")
    return server.url(f"{database}_{name}")


def _work_until(work: Work, location: str, fatal_moment: int, last_commit: c_int) -> None:
    """Do the work, and die at a given moment. One comes before each statement, commit and progress report."""
    moment = 0

    def tick(*_details: object) -> None:
        nonlocal moment
        moment += 1
        if moment == fatal_moment:
            os.kill(os.getpid(), signal.SIGKILL)

    def before_commit(_connection: object) -> None:
        tick()
        last_commit.value = moment

    event.listen(Engine, "before_cursor_execute", tick)
    event.listen(Engine, "commit", before_commit)
    work(location, tick)


def _kill_during(work: Work, location: str, spare: str, kills: int, before: Tables) -> Iterator[str]:
    """Measure the work on `spare`, then kill it at even intervals, the last time at its last commit."""

    def attempt(where: str, fatal_moment: int) -> tuple[int, int | None]:
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["db.lifecycle.opening", "benchmarks.warm_imports"])
        last_commit = context.RawValue("i")
        process = context.Process(target=_work_until, args=(work, where, fatal_moment, last_commit))
        process.start()
        process.join()
        return last_commit.value, process.exitcode

    moments, _status = attempt(spare, 0)
    for kill in range(1, kills + 1):
        if attempt(location, moment := moments * kill // kills)[1] != -signal.SIGKILL:
            yield f"{work.__name__} did not reach moment {moment} of {moments}"
        yield from _lost_rows(before, location)


def migrating(location: str, _report: Reporter) -> None:
    migrate(Project(location))


def rebuilding(location: str, report: Reporter) -> None:
    rebuild_active(open_project(location), report)


def _model_problems(project: Project, expected: dict) -> Iterator[str]:
    test = [term.example for term in finished_terms(project, Split.TEST)]
    for info in stored_models.list_models(project):
        if notice := rebuild(project, info):
            print(f"  {notice}")
        elif (before := expected["right"].get(str(info.id))) is not None and test:
            right = evaluate(stored_models.load_model(project, info), test).right
            print(f"  {info.title}: {before} of {len(test)} test terms right before, and {right} after")
            if right < before - 1 and not info.is_starter:
                yield f"{info.title} became worse"
    if problem := stored_models.load_working_model(project)[2]:
        yield problem
    for each, words in expected["words"].items():
        segmenter = stored_models.load_project_segmenter(project, int(each))
        if [word.text for word in segmenter.cut("".join(words))] != words:
            yield f"segmenter {each} cuts differently"


def _project_problems(location: str, expected: dict, package: Path, server: Server) -> Iterator[str]:
    before = _tables(location)
    spare, undisturbed = (_twin(location, server, name) for name in ("spare", "undisturbed"))
    print(f"  {sum(map(len, before.values())):,} rows in {len(before)} tables", flush=True)
    yield from _kill_during(migrating, location, spare, MIGRATION_KILLS, before)
    with Project(location) as project:
        migrate(project)
        if not rebuilds_due(project):
            yield "no model is outdated, so no rebuild is tried"
    yield from _lost_rows(before, location)
    yield from _kill_during(rebuilding, location, spare, REBUILD_KILLS, before)
    with open_project(location) as project:
        yield from _model_problems(project, expected)
        yield from check_project(project)
    yield from _lost_rows({name: before[name] for name in before.keys() - _REBUILT_TABLES}, location)

    with open_project(undisturbed) as project:
        unmerged = package.read_bytes()
        merge(project, [read_incoming(package)])
        if _standings(project) != expected["merged"] or package.read_bytes() != unmerged:
            yield "the old package merges differently"
        yield from check_project(project)
    with open_project(location) as project:
        walk = []
        for move in (redo, undo, redo):
            while move(project):
                walk.append(_standings(project))
        print(f"  {len(walk)} undos and redos")
        if walk != expected["walk"]:
            yield "undo and redo give other labels"


def project_problems(_version: str, release: Path, folder: Path, server: Server) -> Iterator[str]:
    made, database = folder / "projects", server.new_database()
    _run_script("upgrade_old_projects.py", release, made, made, database, STANDINGS)
    expected = json.loads((made / "expected.json").read_bytes())
    package = Path(shutil.copy(made / "package.jiancheng", made / "returned.jiancheng"))
    places = {"file": made / "main.jiancheng", "package": made / "package.jiancheng", "server": database}
    for name, location in places.items():
        print(f"The {name}: {MIGRATION_KILLS} kills in its migration, and {REBUILD_KILLS} in a rebuild")
        yield from _project_problems(str(location), expected[name], package, server)


def _run_commands(code: Path, folder: Path, *words: str) -> dict[str, dict]:
    _run_script("upgrade_commands.py", code, folder, *words)
    return json.loads((folder / "results.json").read_bytes())


def _file_problems(old: dict[str, dict], new: dict[str, dict]) -> Iterator[str]:
    """Compare what a release and today's code get from that release's model and segmenter files."""
    for command, found in new.items():
        before, after = old[command]["rows"], found["rows"]
        if found["status"]:
            yield f"{command}: {found['message'][-300:]}"
        elif command.startswith("evaluate"):
            print(f"  {command}: {before[0]['all']}% before, and {after[0]['all']}% after")
            if after[0]["all"] < before[0]["all"] - _POINTS_OF_NOISE:
                yield f"{command}: the model became worse"
        # A project numbers the models that it imports.
        elif [row | {"id": 0} for row in before] != [row | {"id": 0} for row in after]:
            yield f"{command}: {before} became {after}"
    print(f"{len(new)} commands on the release's own model and segmenter files")


def command_problems(version: str, release: Path, folder: Path, server: Server) -> Iterator[str]:
    results = [
        _run_commands(code, folder / name, version, server.new_database())
        for name, code in (("old", release), ("new", ROOT))
    ]
    yield from _file_problems(results[0], _run_commands(ROOT, folder / "old", version))
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    for command, old in results[0].items():
        new = results[1][command]
        lost = sorted(set(old["keys"]) - set(new["keys"]))
        if old["status"] and not old["keys"]:
            yield f"{command}: the release itself fails: {old['message']}"
        elif lost or new["status"] != old["status"]:
            if command in ANNOUNCED and ANNOUNCED[command] in changelog:
                print(f"  Changed, as the changelog says: {command}")
            else:
                yield f"{command}: ends with {new['status']}, lacks {lost}, and says: {new['message'][-300:]}"
    print(f"{len(results[0]) - 1} commands, and {len(results[0]['--help']['keys'])} options and choices")


PARTS = {"projects": project_problems, "commands": command_problems}


def main(words: list[str]) -> int:
    if unknown := set(words) - {*RELEASES, *PARTS}:
        sys.exit(f"Unknown: {' '.join(unknown)}\n\n{__doc__}")
    versions, parts = ([each for each in known if each in words] or known for known in (RELEASES, PARTS))
    problems = 0
    with tempfile.TemporaryDirectory() as temporary, running_server() as server:
        os.environ["JIANCHENG_HOME"] = str(Path(temporary, "home"))
        for version in versions:
            print(f"Release {version}", flush=True)
            folder = Path(temporary, version)
            release = release_copy(version, folder / "release")
            for part in parts:
                for problem in PARTS[part](version, release, folder, server):
                    print(f"PROBLEM: {problem}", flush=True)
                    problems += 1
    print(f"{problems} problems")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
