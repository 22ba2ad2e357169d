"""Writing terms out. A format that cannot hold a term says so."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from core.errors import UserError
from core.files import replacing
from core.formats import pku
from core.formats.answers import NULL_TEXT, format_answers, parse_answers, show_answers
from core.formats.grid import Cell, cell_text
from core.formats.spreadsheet import write_delimited, write_xlsx
from core.i18n import _
from core.standing import Status, status_title
from core.tags import tags_of
from core.terms import Answer, Answers, Word

SHEET_FORMATS = ("xlsx", "csv", "tsv")
EXTENSIONS = {
    "xlsx": ".xlsx",
    "csv": ".csv",
    "tsv": ".tsv",
    "jsonl": ".jsonl",
    "pku": ".txt",
    "tags": ".conll",
    "synonyms": ".synonyms",
}


@dataclass
class Record:
    text: str
    answers: Answers = ()
    status: Status = Status.UNLABELLED
    decided_by: str = ""
    note: str = ""
    split: str = ""
    words: tuple[Word, ...] | None = None
    # The annotator's own taggings.
    tags: tuple[str, ...] = ()
    # Each annotator's answers, for a term in conflict.
    disputed: dict[str, Answers] = field(default_factory=dict)
    other_columns: dict[str, Cell] = field(default_factory=dict)
    prediction: tuple[Answer, float] | None = None


@dataclass
class ExportReport:
    written: int = 0
    conflicts: int = 0
    # How many terms the format could not hold whole, for each reason.
    left_out: dict[str, int] = field(default_factory=dict)

    def leave_out(self, reason: str) -> None:
        self.left_out[reason] = self.left_out.get(reason, 0) + 1

    def count(self, record: Record) -> None:
        self.written += 1
        self.conflicts += record.status == Status.CONFLICT

    def summary(self) -> str:
        lines = [_("Terms written: {count:,}").format(count=self.written)]
        if self.conflicts:
            lines.append(_("Marked as in conflict, with no answer: {count:,}").format(count=self.conflicts))
        for reason, count in self.left_out.items():
            lines.append(
                _("This format cannot hold {reason}. Left out: {count:,}").format(reason=reason, count=count)
            )
        return "\n".join(lines)


def format_of(path: Path) -> str:
    if path.name.lower().endswith("synonyms.txt"):
        return "synonyms"
    by_extension = {extension: name for name, extension in EXTENSIONS.items()} | {
        ".pku": "pku",
        ".tags": "tags",
    }
    if path.suffix.lower() not in by_extension:
        raise UserError(
            _("The format of {name} is unknown. End the name with one of: {extensions}").format(
                name=path.name, extensions=" ".join(EXTENSIONS.values())
            )
        )
    return by_extension[path.suffix.lower()]


def write_terms(
    path: Path,
    records: Iterable[Record],
    file_format: str | None = None,
    other_columns: Sequence[str] = (),
    predictions: bool = False,
) -> ExportReport:
    file_format = file_format or format_of(path)
    report = ExportReport()
    if file_format in SHEET_FORMATS:
        write_sheet(path, file_format, _sheet_rows(records, other_columns, predictions, report))
        return report
    if predictions and file_format != "jsonl":
        raise UserError(_("This format has no column for predictions. Choose xlsx, CSV or JSON Lines."))
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as file:
        for record in records:
            if text := _LINE_WRITERS[file_format](record, report):
                file.write(text)
                report.count(record)
    return report


def write_sheet(
    path: Path,
    file_format: str,
    rows: Iterable[Sequence[Cell]],
    header_index: int = 0,
    title: str | None = None,
) -> None:
    with replacing(path) as temporary:
        if file_format == "xlsx":
            write_xlsx(temporary, rows, header_index, title)
        else:
            write_delimited(temporary, rows, "\t" if file_format == "tsv" else ",")


def status_header(predictions: bool) -> list[str]:
    header = [_("Label status"), _("Annotator's note")]
    return [*header, _("Model prediction (not a label)"), _("Model confidence")] if predictions else header


def status_cells(record: Record, predictions: bool) -> list[Cell]:
    votes = "; ".join(f"{name}: {show_answers(answers)}" for name, answers in record.disputed.items())
    cells: list[Cell] = [status_title(record.status) + (f" ({votes})" if votes else ""), record.note]
    if predictions:
        answer, confidence = record.prediction or ("", None)
        cells += [NULL_TEXT if answer is None else answer, "" if confidence is None else round(confidence, 4)]
    return cells


def _sheet_rows(
    records: Iterable[Record], other_columns: Sequence[str], predictions: bool, report: ExportReport
) -> Iterator[Sequence[Cell]]:
    yield [_("Full form"), _("Abbreviation"), *other_columns, _("Decided by"), *status_header(predictions)]
    for record in records:
        report.count(record)
        others = [record.other_columns.get(name, "") for name in other_columns]
        answers = format_answers(record.answers, record.text)
        yield [record.text, answers, *others, record.decided_by, *status_cells(record, predictions)]


def record_json(record: Record) -> dict[str, Any]:
    optional = {
        "status": record.status.name.lower(),
        "split": record.split,
        "decided_by": record.decided_by,
        "note": record.note,
        "conflict": record.disputed,
        "columns": record.other_columns,
        "prediction": record.prediction
        and dict(zip(("abbreviation", "probability"), record.prediction, strict=True)),
    }
    return {"full_form": record.text, "answers": list(record.answers)} | {
        key: value for key, value in optional.items() if value
    }


def _json_line(record: Record, report: ExportReport) -> str:
    return json.dumps(record_json(record), ensure_ascii=False, default=cell_text) + "\n"


def _usable_answers(record: Record, report: ExportReport) -> Answers:
    if not record.answers:
        report.leave_out(
            _("terms in conflict") if record.status == Status.CONFLICT else _("unlabelled terms")
        )
    return record.answers


def _pku_lines(record: Record, report: ExportReport) -> str:
    if not _usable_answers(record, report):
        return ""
    words = record.words or (Word(record.text),)
    written = [NULL_TEXT if answer is None else answer for answer in record.answers]
    if any(re.search(r"\s", text) for text in (record.text, *written)) or not all(
        answer is None or _reads_back(answer, record.text) for answer in record.answers
    ):
        report.leave_out(_("spaces, or answers that would be misread"))
        return ""
    return "".join(pku.format_line(answer, words) + "\n" for answer in record.answers)


def _reads_back(answer: str, term: str) -> bool:
    try:
        return not re.search("[:：]", answer) and parse_answers(answer, term) == (answer,)
    except UserError:
        return False


def _tag_lines(record: Record, report: ExportReport) -> str:
    taggings = [tags_of(record.text, answer, record.tags) for answer in _usable_answers(record, report)]
    if None in taggings:
        report.leave_out(_("irregular answers"))
    return "".join(
        "".join(f"{character}\t{tag}\n" for character, tag in zip(record.text, tags, strict=True)) + "\n"
        for tags in filter(None, taggings)
    )


def _synonym_line(record: Record, report: ExportReport) -> str:
    abbreviations = [answer for answer in _usable_answers(record, report) if answer is not None]
    if not abbreviations:
        if record.answers:
            report.leave_out(_("terms with no abbreviation"))
        return ""
    return ", ".join(re.sub(r"([\\,=#])", r"\\\1", text) for text in (record.text, *abbreviations)) + "\n"


_LINE_WRITERS: dict[str, Callable[[Record, ExportReport], str]] = {
    "jsonl": _json_line,
    "pku": _pku_lines,
    "tags": _tag_lines,
    "synonyms": _synonym_line,
}
