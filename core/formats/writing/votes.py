"""Votes as a table or as JSON Lines, a row for each. Its names are for scripts, and stay in English."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from core.errors import UserError
from core.formats.answers import format_answers
from core.formats.export_columns import VOTE_FIELDS
from core.formats.grids.grid import Cell
from core.formats.writing.spreadsheet import SHEET_FORMATS, write_cells
from core.i18n import _
from core.outputs import Output
from core.terms import Answers

VOTE_FORMATS = (*SHEET_FORMATS, "jsonl")


class Vote(NamedTuple):
    """One row of an export of votes, in the order of VOTE_FIELDS."""

    full_form: str
    annotator: str
    # "vote", "check", "deferral" or "ruling".
    kind: str
    answers: Answers
    settled: Answers
    # The model's first candidate, which a blind card did not show.
    suggestion: Answers
    blind: bool
    seconds: float | None
    time: str
    reason: str
    note: str


def write_votes(output: Output, votes: Iterable[Vote]) -> int:
    kind, count = output.path.suffix.lower()[1:], 0
    if kind not in VOTE_FORMATS:
        raise UserError(
            _("The format of {name} is unknown. End the name with one of: {extensions}").format(
                name=output.path.name, extensions=" ".join(f".{each}" for each in VOTE_FORMATS)
            )
        )

    def counted() -> Iterator[Vote]:
        nonlocal count
        for vote in votes:
            count += 1
            yield vote

    with output.writing() as temporary:
        if kind == "jsonl":
            with temporary.open("w", encoding="utf-8", newline="\n") as file:
                for vote in counted():
                    file.write(
                        json.dumps(dict(zip(VOTE_FIELDS, vote, strict=True)), ensure_ascii=False) + "\n"
                    )
        else:
            write_cells(temporary, kind, _rows(counted()))
        if not count:
            raise UserError(_("There is nothing to export, so no file was written."))
    return count


def _rows(votes: Iterable[Vote]) -> Iterator[Sequence[Cell]]:
    yield VOTE_FIELDS
    for vote in votes:
        yield [
            format_answers(cell, vote.full_form) if isinstance(cell, tuple) else "" if cell is None else cell
            for cell in vote
        ]
