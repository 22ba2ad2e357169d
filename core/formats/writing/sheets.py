"""Terms as a table, in xlsx, CSV or TSV."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter

from core.formats.answers import NULL_TEXT, format_answers, show_answers
from core.formats.export_columns import own_column_titles, unused_name
from core.formats.grids.grid import Cell
from core.formats.status_cells import bulk_remark, unchecked_mark
from core.formats.writing.records import Export, Format, Record
from core.formats.writing.spreadsheet import write_cells
from core.i18n import _
from core.standing import status_title

STATUS_COLUMNS, PREDICTION_COLUMNS = ("status", "note"), ("prediction", "confidence")


def _status(record: Record) -> str:
    if record.is_unchecked:
        return unchecked_mark(record.text, record.answers)
    title = status_title(record.status)
    if record.in_bulk:
        return f"{title} ({bulk_remark()})"
    if record.disputed:
        votes = (f"{name}: {show_answers(answers)}" for name, answers in record.disputed.items())
        return f"{title} ({'; '.join(votes)})"
    return title


def _prediction(record: Record) -> str:
    answer = record.prediction[0] if record.prediction else ""
    return NULL_TEXT if answer is None else answer


def _lines(values: Iterable[object]) -> str:
    return "\n".join(map(str, dict.fromkeys(values)))


# What a record has in each column that an export adds, by the keys of `own_column_titles`.
OWN_CELLS: dict[str, Callable[[Record], Cell]] = {
    "decided_by": attrgetter("decided_by"),
    "status": _status,
    "note": attrgetter("note"),
    "prediction": _prediction,
    "confidence": lambda record: round(record.prediction[1], 4) if record.prediction else "",
    "tags": lambda record: " ".join(record.taggings) if record.answers else "",
    "examples": lambda record: _lines(record.examples.values()),
    "example_sources": lambda record: _lines(record.example_sources.values()),
    "sources": lambda record: _lines(record.sources.values()),
}


def _rows(export: Export) -> Iterator[Sequence[Cell]]:
    predictions, examples = PREDICTION_COLUMNS * export.predictions, ("examples",) * export.examples
    sources = (*("example_sources",) * export.examples, "sources") * export.sources
    keys = ("decided_by", *STATUS_COLUMNS, *predictions, "tags", *examples, *sources)
    titles = {key: own_column_titles()[key] for key in keys}
    header = [_("Full form"), _("Abbreviation")]
    for name in export.other_columns:
        namesakes = set(export.other_columns) - {name}
        header.append(unused_name(name, {*header, *namesakes, *titles.values()}, len(header)))
    yield [*header, *titles.values()]
    own_cells = [OWN_CELLS[key] for key in keys]
    for record in export.records:
        export.report.count(record)
        row: list[Cell] = [record.text, format_answers(record.answers, record.text)]
        for name in export.other_columns:
            row.append(record.other_columns.get(name, ""))
        for cell_of in own_cells:
            row.append(cell_of(record))
        yield row


def _sheet_format(kind: str, title: Callable[[], str]) -> Format:
    return Format(
        title,
        (f".{kind}",),
        lambda path, export: write_cells(path, kind, _rows(export)),
        holds_predictions=True,
    )


XLSX = _sheet_format("xlsx", lambda: _("Excel workbook"))
CSV = _sheet_format("csv", lambda: "CSV")
TSV = _sheet_format("tsv", lambda: "TSV")
