"""Giving an imported file back with the project's answers in it."""

from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import func, select

from core.cells import decode_all
from core.errors import UserError
from core.formats.writing.own_sheet import OWN_SHEET_FORMATS, OwnSheet, SheetRow, write_own_sheet
from core.formats.writing.records import ExportReport
from core.formats.writing.sheets import PREDICTION_COLUMNS, STATUS_COLUMNS
from core.i18n import _
from core.progress import Progress, Reporter, silent
from core.standing import Status
from db.history.cells import edited_cells_in
from db.learning.predictions import refresh_suggestions
from db.queries.breaches import export_remarks
from db.store.project import Project
from db.store.schema import DONE, imported_rows, sheets, steps, terms
from db.store.sql import CHUNK, plain_rows
from db.transfer.exporting import output_of, records_by_id, with_audit
from db.transfer.sheets import Sheet, sheets_in


def export_own_sheet(
    project: Project,
    path: Path,
    sheet: Sheet,
    predictions: bool = False,
    with_status: bool = False,
    force: bool = False,
    report: Reporter = silent,
) -> ExportReport:
    """Write an imported sheet with its answers and edited cells, and on request predictions or the status."""
    if (kind := path.suffix.lower()[1:]) not in OWN_SHEET_FORMATS:
        raise UserError(_("Your own sheet can be written as xlsx, xlsm, CSV or TSV."))
    with output_of(project, path, force).writing() as temporary:
        if predictions:
            refresh_suggestions(project, report)
        rows = _rows(project, sheet, predictions, report)
        if not any(row.record for row in rows):
            raise UserError(_("There is nothing to export, so no file was written."))
        added = STATUS_COLUMNS * with_status + PREDICTION_COLUMNS * predictions
        workbook = _workbook_of(project, sheet)
        whole = OwnSheet(
            sheet.layout, sheet.header, rows, sheet.tab, workbook, sheet.own_columns, sheet.apostrophes
        )
        written = write_own_sheet(
            temporary, kind, whole, added, _other_tabs(project, sheet, predictions, report)
        )
        written.remarks += export_remarks(project)
    written.sheet = sheet.name
    return with_audit(project, written)


def came_with_macros(project: Project, sheet: Sheet) -> bool:
    from core.formats.writing.xlsx_editing.workbook import has_macros

    workbook = _workbook_of(project, sheet)
    return workbook is not None and has_macros(workbook)


def _workbook_of(project: Project, sheet: Sheet) -> bytes | None:
    with project.read() as connection:
        return connection.scalar(select(sheets.c.workbook).where(sheets.c.id == sheet.id))


def _other_tabs(project: Project, sheet: Sheet, predictions: bool, report: Reporter) -> Iterator[OwnSheet]:
    """Yield the other imported sheets of the same workbook, each as it was last read."""
    with project.read() as connection:
        digest = connection.scalar(select(sheets.c.digest).where(sheets.c.id == sheet.id))
        found = sheets_in(
            connection, sheets.c.digest == digest, sheets.c.workbook.is_not(None), steps.c.state == DONE
        )
    for other in {each.tab: each for each in found if each.tab != sheet.tab}.values():
        rows = _rows(project, other, predictions, report)
        if any(row.record for row in rows):
            yield OwnSheet(other.layout, other.header, rows, other.tab, own_columns=other.own_columns)


def _rows(project: Project, sheet: Sheet, predictions: bool, report: Reporter) -> list[SheetRow]:
    """Return a sheet's rows with their terms as they stand. Short reads never hold up a decision for long."""
    numbers = imported_rows.c.number
    term_id = func.coalesce(terms.c.corrected_to, terms.c.id)
    query = (
        select(numbers, imported_rows.c.part, imported_rows.c.cells, terms.c.text, term_id)
        .outerjoin_from(imported_rows, terms)
        .where(imported_rows.c.sheet_id == sheet.id)
        .order_by(numbers, imported_rows.c.part)
    )
    with project.read() as connection:
        last = connection.scalar(select(func.max(numbers)).where(imported_rows.c.sheet_id == sheet.id)) or 0
    found = []
    for first in range(1, last + 1, CHUNK):
        report(Progress(_("Exporting"), first / last))
        with project.read() as connection:
            rows = plain_rows(connection, query.where(numbers.between(first, first + CHUNK - 1)))
            term_ids = [row[-1] for row in rows if row[-1]]
            edited = edited_cells_in(connection, term_ids)
        records = records_by_id(project, term_ids, predictions, own_columns=())
        shown = {id_: record for id_, record in records.items() if record.status is not Status.HIDDEN}
        found += [
            SheetRow(number, part, cells, text or "", shown.get(id_), edited.get(id_))
            for (number, part, _stored, text, id_), cells in zip(
                rows, decode_all(row[2] for row in rows), strict=True
            )
        ]
    return found
