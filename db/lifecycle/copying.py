"""Copying a whole project, between files and servers."""

from pathlib import Path

from sqlalchemy import Connection, MetaData

from core.i18n import _
from core.progress import Progress, Reporter, silent
from db.lifecycle.new_store import new_store
from db.store import schema
from db.store.project import Project
from db.store.sql import CHUNK, insert_many, read_meta


def copy_project(project: Project, target: str | Path, report: Reporter = silent) -> None:
    with project.read() as source:
        layout = _layout_of(source)
        with new_store(target, layout) as destination:
            for done, table in enumerate(layout.sorted_tables):
                batch = 1 if table.name == schema.blobs.name else CHUNK
                result = source.execute(table.select(), execution_options={"yield_per": batch})
                for rows in result.mappings().partitions(batch):
                    report(Progress(_("Copying the project"), done / len(layout.tables)))
                    insert_many(destination, table, [dict(row) for row in rows])


def _layout_of(source: Connection) -> MetaData:
    """A server project is backed up before its upgrade, while it still has the older tables."""
    if read_meta(source, "format")[1] == schema.VERSION:
        return schema.metadata
    older = MetaData()
    older.reflect(source)
    for table in older.tables.values():
        for column in table.columns:
            column.type, column.server_default = type(column.type.as_generic())(), None
    return older
