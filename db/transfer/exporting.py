"""Writing a project's terms to files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from core.errors import UserError
from core.formats.answers import format_answers
from core.formats.export import (
    SHEET_FORMATS,
    ExportReport,
    Record,
    format_of,
    status_cells,
    status_header,
    write_sheet,
    write_terms,
)
from core.formats.grid import Cell, cell_text
from core.i18n import _
from core.progress import Progress, Reporter, silent
from core.standing import FINISHED, Status, deciders
from core.terms import trim
from db.history.derived_state import canonical_ids
from db.history.terms import standings_in, terms_in
from db.learning.predictions import refresh_suggestions, suggestions_in
from db.queries.browse import Filter, find_terms
from db.store.project import Project
from db.store.schema import imported_rows
from db.store.settings import settings_in
from db.store.sql import CHUNK, chunks
from db.transfer.sheets import Sheet, decode_cells, list_sheets, other_columns_of

EVERYTHING = Filter()
ONLY_FINISHED = Filter(statuses=FINISHED)


def records(
    project: Project, term_ids: Sequence[int], predictions: bool = False, report: Reporter = silent
) -> Iterator[Record]:
    sheets = list_sheets(project)
    for done, chunk in enumerate(chunks(term_ids)):
        report(Progress(_("Exporting"), done * CHUNK / len(term_ids)))
        yield from _records(project, chunk, sheets, predictions).values()


def _records(
    project: Project, term_ids: list[int], sheets: Sequence[Sheet], predictions: bool
) -> dict[int, Record]:
    with project.read() as connection:
        found = terms_in(connection, term_ids)
        disputed = standings_in(connection, [term.id for term in found if term.status == Status.CONFLICT])
        others = other_columns_of(connection, sheets, term_ids)
        predicted = (
            suggestions_in(connection, settings_in(connection).active_model, term_ids) if predictions else {}
        )
    built = {}
    for term in found:
        record = Record(
            term.text, term.answers, term.status, term.decided_by, term.note, term.split, term.known_words
        )
        record.tags = term.tags
        record.other_columns = others.get(term.id, {})
        if standing := disputed.get(term.id):
            votes = standing.rulings or standing.votes
            for name, vote in zip(deciders(votes), votes, strict=True):
                record.disputed[name] = record.disputed.get(name, ()) + vote.answers
        if suggestion := predicted.get(term.id):
            record.prediction = (suggestion.abbreviation, suggestion.confidence)
        built[term.id] = record
    return built


def _with_words(record: Record) -> Record:
    from core.segmentation.catalogue import default_segmenter

    if record.answers and not record.words:
        record.words = tuple(default_segmenter().cut(record.text))
    return record


def _prepare(project: Project, path: Path, predictions: bool, report: Reporter) -> None:
    if not project.is_server and path.exists() and path.samefile(project.location):
        raise UserError(_("That is the project file itself. Choose another name."))
    # An export holds values alone, so the user's formatting, formulas and other sheets would be gone.
    if path.exists() and any(
        sheet.tab and sheet.name.casefold() == path.name.casefold() for sheet in list_sheets(project)
    ):
        raise UserError(
            _(
                "{name} was imported, and would lose its formatting and other sheets. Use another name."
            ).format(name=path.name)
        )
    if predictions:
        refresh_suggestions(project, report)


def export_terms(
    project: Project,
    path: Path,
    wanted: Filter = EVERYTHING,
    file_format: str | None = None,
    predictions: bool = False,
    report: Reporter = silent,
) -> ExportReport:
    file_format = file_format or format_of(path)
    _prepare(project, path, predictions, report)
    names = dict.fromkeys(name for sheet in list_sheets(project) for name in sheet.other_columns.values())
    found = records(project, find_terms(project, wanted), predictions, report)
    if file_format == "pku":
        found = map(_with_words, found)
    return write_terms(path, found, file_format, list(names), predictions)


def export_own_sheet(
    project: Project, path: Path, sheet: Sheet, predictions: bool = False, report: Reporter = silent
) -> ExportReport:
    """The imported sheet with its rows, order and columns, and the answers filled in."""
    file_format = format_of(path)
    if file_format not in SHEET_FORMATS:
        raise UserError(_("Your own sheet can be written as xlsx, CSV or TSV."))
    _prepare(project, path, predictions, report)
    outcome = ExportReport()
    rows = _own_rows(project, sheet, predictions, outcome, report)
    write_sheet(path, file_format, rows, (sheet.header_row or 1) - 1, sheet.tab)
    return outcome


def _own_rows(
    project: Project, sheet: Sheet, predictions: bool, outcome: ExportReport, report: Reporter
) -> Iterator[Sequence[Cell]]:
    width = len(sheet.header)
    answer_column = sheet.answer_columns[0] if sheet.answer_columns else width
    # A sheet that came from here has the status columns already.
    places = sheet.status_columns[: len(status_header(predictions))]
    lacking = [name for name, place in zip(status_header(predictions), places, strict=True) if place is None]
    added = [*([] if sheet.answer_columns else [_("Abbreviation")]), *lacking]
    if sheet.header_row is None:
        # Added columns need names, above all the one that holds predictions.
        names = sheet.other_columns | {sheet.term_column: _("Full form")}
        yield [*(names.get(column, _("Abbreviation")) for column in range(width)), *added]
    last = -1
    while batch := _next_rows(project, sheet, last, predictions):
        report(Progress(_("Exporting")))
        for number, cells, record in batch:
            yield from [[]] * (number - max(last, 0) - 1)
            last = number
            cells, spill = cells[:width] + [""] * (width - len(cells)), cells[width:]
            if number == sheet.header_row:
                cells += added
            elif record and record.status != Status.HIDDEN:
                outcome.count(record)
                cells += [""] * (not sheet.answer_columns)
                if trim(cell_text(cells[sheet.term_column])) != record.text:
                    cells[sheet.term_column] = record.text
                for column in sheet.answer_columns:
                    cells[column] = ""
                cells[answer_column] = format_answers(record.answers, record.text)
                for place, cell in zip(places, status_cells(record, predictions), strict=True):
                    if place is None:
                        cells.append(cell)
                    elif cell != "":
                        cells[place] = cell
            yield cells + spill if any(spill) else cells


def _next_rows(
    project: Project, sheet: Sheet, after: int, predictions: bool
) -> list[tuple[int, list[Cell], Record | None]]:
    query = imported_rows.select().where(imported_rows.c.sheet_id == sheet.id, imported_rows.c.number > after)
    with project.read() as connection:
        rows = connection.execute(query.order_by(imported_rows.c.number).limit(CHUNK)).all()
        canonical = canonical_ids(connection, {row.term_id for row in rows if row.term_id})
    found = _records(project, list(canonical.values()), (), predictions)
    return [(row.number, decode_cells(row.cells), found.get(canonical.get(row.term_id, 0))) for row in rows]
