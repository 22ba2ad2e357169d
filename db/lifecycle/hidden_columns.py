"""Keeping what imported workbooks hid out of copies and work packages.

A column stays behind whole if the latest sheet that has it hides it. Of a hidden row, the term and its
answers go, since they are the project's own now, and the other cells stay behind.

Releases before 0.3.0 did not note what a workbook hid. All the user's own columns in such a sheet stay out of
copies, until its file is imported again.
"""

import json
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, select

from core.cells import decode_cells, encode_cells
from core.formats.grids.grid import Cell
from core.formats.hidden_cells import HiddenCells, find_hidden_cells
from core.standing import Subject
from db.history.cells import Cells, cells_in, update_cells
from db.history.derived_state import canonical_ids
from db.history.undo import Kind
from db.store.schema import (
    DONE,
    DROPPED,
    cells,
    imported_rows,
    judgements,
    merge_changes,
    meta,
    sheets,
    steps,
)
from db.store.sql import chunks, encode, read_meta, write_meta
from db.transfer.sheets import Sheet, sheets_in

TEAM_COLUMNS = "team_columns"


class HiddenInSheet(NamedTuple):
    sheet: Sheet
    columns: frozenset[int]
    rows: frozenset[int]
    # False if nobody knows what it hid. `columns` then holds every column but those of terms and answers.
    is_known: bool = True


class Hidden(NamedTuple):
    # The user's own columns that stay behind whole.
    names: list[str]
    sheets: list[HiddenInSheet]

    @property
    def row_count(self) -> int:
        return sum(len(each.rows) for each in self.sheets)

    @property
    def titles(self) -> list[str]:
        """The name of every column that stays behind, whole or in part, because it is known to be hidden."""
        found = (
            each.sheet.own_columns.get(at) or each.sheet.header[at]
            for each in self.sheets
            if each.is_known
            for at in sorted(each.columns)
            if at < len(each.sheet.header)
        )
        return list(dict.fromkeys(filter(None, found)))

    @property
    def suspect_files(self) -> list[str]:
        """The imported files whose columns stay behind because they may have been hidden."""
        return list(dict.fromkeys(each.sheet.name for each in self.sheets if not each.is_known))


def find_hidden(connection: Connection, suspects_too: bool = True) -> Hidden:
    """Find what must stay behind. `suspects_too` counts a column as hidden if nobody knows whether it was."""
    found = [_hidden_in(connection, sheet) for sheet in sheets_in(connection, steps.c.state == DONE)]
    if not suspects_too:
        found = [each if each.is_known else each._replace(columns=frozenset()) for each in found]
    latest = {name: at in each.columns for each in found for at, name in each.sheet.own_columns.items()}
    names = [name for name, is_hidden in latest.items() if is_hidden]
    widened = (
        each._replace(
            columns=each.columns | {at for at, name in each.sheet.own_columns.items() if name in names}
        )
        for each in found
    )
    return Hidden(names, [each for each in widened if each.columns or each.rows])


def _hidden_in(connection: Connection, sheet: Sheet) -> HiddenInSheet:
    if (hidden := _hidden_cells_of(connection, sheet)) is None:
        others = frozenset(range(len(sheet.header))) - _term_and_answers(sheet)
        return HiddenInSheet(sheet, others, frozenset(), is_known=False)
    columns, starts = set(hidden.columns), sheet.layout.block_starts
    # The cells of blocks that stand side by side are stored again in the first block's place.
    columns |= {
        starts[0] + at - start
        for start in starts
        for at in columns
        if 0 <= at - start < sheet.layout.block_width
    }
    stored = select(imported_rows.c.number).where(imported_rows.c.sheet_id == sheet.id)
    rows = set(hidden.rows).intersection(connection.scalars(stored)) if hidden.rows else set()
    return HiddenInSheet(
        sheet, frozenset(columns - _term_and_answers(sheet)), frozenset(rows - {sheet.layout.header_row})
    )


def _hidden_cells_of(connection: Connection, sheet: Sheet) -> HiddenCells | None:
    """Return what a sheet hid, as any import of that very file tells it, or None if none does."""
    digest = connection.scalar(select(sheets.c.digest).where(sheets.c.id == sheet.id))
    imports = select(sheets.c.id, sheets.c.layout).where(sheets.c.digest == digest)
    for sheet_id, stored in connection.execute(imports.order_by(sheets.c.id.desc())).all():
        layout = json.loads(stored)
        if layout["tab"] == sheet.tab:
            if workbook := connection.scalar(select(sheets.c.workbook).where(sheets.c.id == sheet_id)):
                return find_hidden_cells(workbook, sheet.tab)
            if noted := layout.get("hidden", ([], [])):
                return HiddenCells(*noted)
    return None


def _term_and_answers(sheet: Sheet) -> set[int]:
    return {sheet.layout.term_column, *sheet.layout.answer_columns}


def _blanked(row: Iterable[Any], columns: Collection[int]) -> list[Cell]:
    return ["" if at in columns else cell for at, cell in enumerate(row)]


def visible_cells(
    connection: Connection, hidden: Hidden, term_ids: Iterable[int], names: Collection[str]
) -> dict[int, Cells]:
    """Read the terms' cells in these columns, but for those that came from a hidden row or column."""
    found = cells_in(connection, term_ids, names)
    for sheet, columns, rows, _is_known in hidden.sheets:
        query = imported_rows.select().where(imported_rows.c.sheet_id == sheet.id)
        stored = [row for row in connection.execute(query) if row.term_id]
        owners = canonical_ids(connection, [row.term_id for row in stored])
        for row in stored:
            shown = found.get(owners.get(row.term_id, row.term_id), {})
            for at, cell in enumerate(decode_cells(row.cells)) if shown else ():
                name = sheet.own_columns.get(at, "")
                if (at in columns or row.number in rows) and shown.get(name) == cell:
                    del shown[name]
    return found


def withhold_hidden_cells(copy: Connection) -> None:
    hidden = find_hidden(copy)
    if not hidden.sheets:
        return
    changed = {term_id for each in hidden.sheets for term_id in _blank_sheet(copy, each)}
    copy.execute(cells.delete().where(cells.c.name.in_(hidden.names)))
    _delete_edits(copy, hidden.names)
    update_cells(copy, changed)
    if chosen := read_meta(copy, TEAM_COLUMNS):
        write_meta(copy, TEAM_COLUMNS, [name for name in chosen if name not in hidden.names])
    # A bookmark's filter may name a column, and one of its values.
    copy.execute(meta.delete().where(meta.c.name.startswith("bookmark:")))


def _blank_sheet(copy: Connection, hidden: HiddenInSheet) -> set[int]:
    """Blank a stored sheet's hidden cells, and return the terms of the rows that changed."""
    sheet, columns, rows, _is_known = hidden
    in_sheet = imported_rows.c.sheet_id == sheet.id
    changes, changed = [], set()
    for row in copy.execute(imported_rows.select().where(in_sheet)).all():
        before = decode_cells(row.cells)
        kept = _term_and_answers(sheet) if row.term_id else set()
        after = _blanked(before, set(range(len(before))) - kept if row.number in rows else columns)
        if after != before:
            changes.append({"at_number": row.number, "at_part": row.part, "cells": encode_cells(after)})
            changed.add(row.term_id)
    if changes:
        at_row = (
            imported_rows.c.number == bindparam("at_number"),
            imported_rows.c.part == bindparam("at_part"),
        )
        copy.execute(imported_rows.update().where(in_sheet, *at_row), changes)
    layout = json.loads(copy.execute(select(sheets.c.layout).where(sheets.c.id == sheet.id)).scalar_one())
    layout.pop("hidden", None)
    layout["header"] = _blanked(sheet.header, columns)
    own_columns = [(at, name) for at, name in sheet.own_columns.items() if at not in columns]
    copy.execute(
        sheets.update()
        .where(sheets.c.id == sheet.id)
        .values(layout=encode(layout), own_columns=encode(own_columns))
    )
    return changed - {None}


def _delete_edits(copy: Connection, names: Collection[str]) -> None:
    """Delete what was typed into these columns. A merge takes what either side has, so nothing is lost."""
    query = select(judgements.c.id, judgements.c.step_id, judgements.c.value).where(
        judgements.c.subject == Subject.CELL.value, ~judgements.c.withheld
    )
    edits = [row for row in copy.execute(query) if json.loads(row.value)[0] in names]
    for chunk in chunks(edits):
        ids = [row.id for row in chunk]
        copy.execute(merge_changes.delete().where(merge_changes.c.judgement_id.in_(ids)))
        copy.execute(judgements.delete().where(judgements.c.id.in_(ids)))
        made_them = steps.c.id.in_({row.step_id for row in chunk}) & (steps.c.kind == Kind.EDIT.value)
        copy.execute(steps.update().where(made_them).values(state=DROPPED))
