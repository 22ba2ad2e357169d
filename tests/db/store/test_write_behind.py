import sqlite3
import sys
import threading

import pytest
from sqlalchemy import func, select

from core.errors import UserError
from db.store.schema import meta
from db.store.sql import insert_many, read_meta
from db.store.write_behind import writing_behind


def rows(name, count, value="1"):
    return [{"name": f"{name}{at}", "value": value} for at in range(count)]


def count_rows(project):
    with project.read() as connection:
        return connection.scalar(select(func.count()).select_from(meta))


def test_a_query_sees_the_inserts_before_it(project):
    before = threading.active_count(), sys.getswitchinterval()
    with project.write() as connection, writing_behind(connection):
        insert_many(connection, meta, rows("a", 3000))
        insert_many(connection, meta, rows("b", 2, '"北\0大"'))
        assert read_meta(connection, "b1") == "北大"
    assert (threading.active_count(), sys.getswitchinterval()) == before


def test_a_failed_insert_is_raised_though_nothing_follows_it(file_project):
    before = count_rows(file_project)
    with (
        pytest.raises(sqlite3.IntegrityError),
        file_project.write() as connection,
        writing_behind(connection),
    ):
        insert_many(connection, meta, rows("a", 10))
        insert_many(connection, meta, rows("a", 10))
    assert count_rows(file_project) == before


def test_nothing_is_written_after_a_failure_that_ends_the_transaction(file_project):
    before = count_rows(file_project)
    with pytest.raises(sqlite3.IntegrityError), file_project.write() as connection:
        connection.exec_driver_sql(
            "CREATE TEMP TRIGGER ends BEFORE INSERT ON meta WHEN new.name = 'a5' "
            "BEGIN SELECT RAISE(ROLLBACK, 'ended'); END"
        )
        with writing_behind(connection):
            insert_many(connection, meta, rows("a", 10))
            insert_many(connection, meta, rows("b", 10))
    assert count_rows(file_project) == before


def test_a_full_disk_gets_its_plain_message(file_project):
    with pytest.raises(UserError, match="disk is full"), file_project.write() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count=1")
        with writing_behind(connection):
            insert_many(connection, meta, rows("a", 5000))
