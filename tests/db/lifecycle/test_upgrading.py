"""Released formats, in a file and on a server, become the present one.

Each release wrote its own "faults" project, from input that it mishandled.
"""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import inspect

from core.errors import Cancelled
from db.history.undo import undo, undo_and_redo
from db.lifecycle import opening
from db.lifecycle.backups import list_backups
from db.lifecycle.checking import check_project
from db.lifecycle.copying import copy_project
from db.lifecycle.format_version import stored_version
from db.lifecycle.new_store import new_store
from db.lifecycle.opening import open_project
from db.lifecycle.sharing import save_copy
from db.store.project import Project
from db.store.schema import documents
from tests.support import answers, cells, merge_in, term


@pytest.fixture(autouse=True)
def no_rebuild(monkeypatch):
    """Rebuilding models is slow, and has tests of its own."""
    monkeypatch.setattr(opening, "rebuild_after_upgrade", lambda *_arguments: None)


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as file:
        file.executescript(script)


def schema_of(location):
    """All that the database says of its tables, but for the order of columns."""

    def described(items):
        return sorted(str(sorted(plain(each).items())) for each in items)

    def plain(item):
        options = {key: str(value) for key, value in item.get("dialect_options", {}).items()}
        return item | {"dialect_options": options, "type": repr(item.get("type"))}

    with Project(str(location)) as project, project.read() as connection:
        found = inspect(connection)
        listed = (found.get_columns, found.get_indexes, found.get_foreign_keys, found.get_unique_constraints)
        tables = {
            name: [found.get_pk_constraint(name), *(described(each(name)) for each in listed)]
            for name in found.get_table_names()
        }
        # What SQLAlchemy does not reflect: WITHOUT ROWID, and the direction of an index.
        query = "SELECT t.name, t.wr, i.name, c.* FROM pragma_table_list t, pragma_index_list(t.name) i,"
        query += " pragma_index_xinfo(i.name) c WHERE c.key"
        rows = [] if project.is_server else connection.exec_driver_sql(query).all()
        return tables | {"": sorted((*row[:4], *row[5:]) for row in rows)}


def moved_beside(project, path, request):
    """The old project's location, which is on the server if `project` is."""
    if not project.is_server:
        return str(path)
    with Project(str(path)) as old:
        copy_project(old, url := request.getfixturevalue("server").new_database())
    return url


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_released_step_builds_the_tables_that_its_release_wrote(version, unpack, tmp_path):
    with new_store(tmp_path / "built", version):
        pass
    assert schema_of(tmp_path / "built") == schema_of(unpack(f"format-{version}"))


@pytest.mark.parametrize("version", [1, 2])
def test_an_upgraded_project_and_its_backup_get_the_schema_of_a_new_one(
    version, project, file_project, unpack, request
):
    location = moved_beside(project, unpack(f"format-{version}"), request)
    with open_project(location, "lead") as upgraded:
        assert schema_of(location) == schema_of(project.location)
        assert check_project(upgraded) == []
        [backup] = list_backups(location)
        with open_project(backup.path, "lead") as from_backup:
            assert schema_of(backup.path) == schema_of(file_project.location)
            assert answers(from_backup) == answers(upgraded)
        assert "北师大" in term(upgraded, "北京师范大学").answers


def test_a_cancelled_upgrade_changes_nothing(project, unpack, request):
    def cancel(progress):
        if progress.stage == "Upgrading the project":
            raise Cancelled

    location = moved_beside(project, unpack("format-2"), request)
    before = schema_of(location)
    with pytest.raises(Cancelled):
        open_project(location, report=cancel)
    with Project(location) as old:
        assert (stored_version(old), schema_of(location)) == (2, before)


@pytest.mark.parametrize(("name", "is_marked"), [("办法.TXT", False), ("办法.docx", True)])
def test_documents_that_can_hide_text_are_marked(name, is_marked, project, unpack, request):
    run_sql(path := unpack("format-2"), f"UPDATE documents SET name = '{name}'")
    with open_project(moved_beside(project, path, request)) as upgraded, upgraded.read() as connection:
        assert {row.may_hold_hidden_text for row in connection.execute(documents.select())} == {is_marked}


@pytest.mark.parametrize("version", [1, 2])
def test_users_columns_with_the_titles_of_ours_come_back(version, project, unpack, request):
    with open_project(moved_beside(project, unpack(f"format-{version}-faults"), request)) as upgraded:
        assert cells(upgraded, "北京大学") == {"标注状态": "已审核", "标记": "重点", "备注": "常用"}
        # That came from an export, whose columns are ours.
        assert "标注状态" not in cells(upgraded, "环境影响评价")


def test_undo_passes_over_a_step_that_changed_nothing(project, unpack, request):
    with open_project(moved_beside(project, unpack("format-2-faults"), request), "lead") as upgraded:
        assert undo(upgraded).step.kind == "join"
        assert "北京大學" in answers(upgraded)
        assert undo_and_redo(upgraded)[0].kind == "import"


def test_a_stored_nul_goes_to_a_server_by_copy_and_by_merge(server_project, server, unpack):
    merge_in(server_project, old := unpack("format-2-faults"))
    with open_project(old) as upgraded:
        save_copy(upgraded, url := server.new_database(), whole=True)
    with open_project(url) as copy:
        for each in (server_project, copy):
            assert (term(each, "云计算").note, check_project(each)) == ("要查", [])
