"""Imported files, kept cell for cell."""

import datetime
import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, select

from core.formats.grids.grid import Cell, cell_text
from core.formats.headers import WORDS_FIELD, own_column_titles, own_columns
from core.formats.term_lists.layout import Layout
from core.formats.term_lists.reading import TermList
from core.formats.term_lists.table import Row
from core.i18n import _
from db.history.undo import DONE, Step
from db.store.project import Project
from db.store.schema import imported_rows, sheets, steps, terms
from db.store.sql import encode, insert_many, next_id

_TIME_TYPES: dict[str, Any] = {
    kind.__name__: kind for kind in (datetime.date, datetime.datetime, datetime.time)
}
_encode_cells = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), default=lambda cell: {type(cell).__name__: cell.isoformat()}
).encode
decode_cells = json.JSONDecoder(
    object_hook=lambda cell: next(_TIME_TYPES[kind].fromisoformat(text) for kind, text in cell.items())
).decode


@dataclass(frozen=True)
class Sheet:
    id: int
    name: str
    tab: str | None
    header: list[str]
    layout: Layout

    @cached_property
    def other_columns(self) -> dict[int, str]:
        """By position, under names that differ from one another."""
        names: dict[int, str] = {}
        layout = self.layout
        own = {column for key, column in own_columns(self.header).items() if key != "decided_by"}
        later_blocks = (
            range(layout.block_starts[1], layout.block_starts[-1] + layout.block_width)
            if layout.block_starts
            else ()
        )
        passed_over = {layout.term_column, *layout.answer_columns, *later_blocks, *own}
        reserved = (_("Full form"), _("Abbreviation"), *own_column_titles().values())
        for column, name in enumerate(self.header):
            if column not in passed_over and name != WORDS_FIELD:
                name = name or _("Column {number}").format(number=column + 1)
                names[column] = f"{name} ({column + 1})" if name in (*names.values(), *reserved) else name
        return names


def keep_sheet(step: Step, table: TermList) -> int | None:
    """None if this very sheet is kept already."""
    layout = encode({"tab": table.sheet, "header": table.header} | asdict(table.layout))
    workbook = table.file.xlsx
    same = (sheets.c.digest == table.file.digest) & (sheets.c.layout == layout) & (steps.c.state == DONE)
    if workbook:
        same &= sheets.c.workbook.is_not(None)
    if not table.header or step.connection.scalar(select(sheets.c.id).join(steps).where(same)):
        return None
    sheet_id = next_id(step.connection, sheets)
    row = {"id": sheet_id, "step_id": step.id, "name": table.name, "digest": table.file.digest}
    insert_many(step.connection, sheets, [row | {"layout": layout, "workbook": workbook}])
    step.changed_anything = True
    return sheet_id


def keep_rows(step: Step, sheet_id: int, rows: Sequence[Row], term_ids: dict[str, int]) -> None:
    kept = [
        {
            "sheet_id": sheet_id,
            "number": row.number,
            "part": row.part,
            "term_id": term_ids.get(row.term),
            "cells": _encode_cells(row.cells),
        }
        for row in rows
        if row.aside != _("Markup")
    ]
    insert_many(step.connection, imported_rows, kept)


def list_sheets(project: Project) -> list[Sheet]:
    query = select(sheets.c.id, sheets.c.name, sheets.c.layout).join(steps).where(steps.c.state == DONE)
    with project.read() as connection:
        return [_sheet_of(*row) for row in connection.execute(query.order_by(sheets.c.id))]


def _sheet_of(sheet_id: int, name: str, layout: str) -> Sheet:
    stored = json.loads(layout)
    tab, header = stored.pop("tab"), stored.pop("header")
    fields: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value for key, value in stored.items()
    }
    return Sheet(sheet_id, name, tab, header, Layout(**fields))


def imported_files(project: Project) -> frozenset[str]:
    """The names, in lower case, and the digests of all that were ever imported."""
    with project.read() as connection:
        rows = connection.execute(select(sheets.c.name, sheets.c.digest))
        return frozenset(each.casefold() for row in rows for each in row)


def other_columns_of(
    connection: Connection, kept: Sequence[Sheet], term_ids: Collection[int]
) -> dict[int, dict[str, Cell]]:
    """Each term's other cells. Where files differ, the latest import's value is given."""
    columns = {sheet.id: names for sheet in kept if (names := sheet.other_columns)}
    found: dict[int, dict[str, Cell]] = {}
    if columns:
        typos = select(terms.c.id, terms.c.corrected_to).where(terms.c.corrected_to.in_(term_ids))
        canonical = {each: each for each in term_ids} | dict(connection.execute(typos).all())
        rows = connection.execute(imported_rows.select().where(imported_rows.c.term_id.in_(canonical)))
        for row in sorted(rows, key=lambda row: (row.sheet_id, -row.number)):
            names = columns.get(row.sheet_id, {})
            cells = {
                names[at]: cell
                for at, cell in enumerate(decode_cells(row.cells))
                if at in names and cell != ""
            }
            found.setdefault(canonical[row.term_id], {}).update(cells)
    return found


def sheet_cells(project: Project, kept: Sequence[Sheet], term_id: int) -> str:
    """What the user's own sheet says beside a term, a column to a line."""
    if not any(sheet.other_columns for sheet in kept):
        return ""
    with project.read() as connection:
        cells = other_columns_of(connection, kept, [term_id]).get(term_id, {})
    return "\n".join(f"{name}: {cell_text(cell)[:200]}" for name, cell in list(cells.items())[:12])
