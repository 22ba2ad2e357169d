"""How an export says that nobody checked an answer, and reading that back.

In a table the mark repeats the answer, as in "Unchecked (北大)". An answer that someone has corrected
in the sheet no longer matches its mark, and so comes back as a label.
"""

import re
from functools import cache

from core.formats.answers import format_answers, read_answers
from core.i18n import _, in_any_language
from core.standing import Status, status_title
from core.terms import Answers

_REMARKED = re.compile(r"\s*(.+?)\s*[(（](.*)[)）]\s*")


@cache
def status_names(status: Status) -> frozenset[str]:
    """Return the words for a status in JSON Lines and in every language, in lower case."""
    return frozenset({status.name.lower(), *map(str.casefold, in_any_language(status_title(status)))})


def unchecked_mark(term: str, answers: Answers) -> str:
    return f"{status_title(Status.UNCHECKED)} ({format_answers(answers, term)})"


def marks_as_unchecked(cell: str, term: str, answers: Answers) -> bool:
    """Say whether a cell holds the mark of these answers. It has a line for each term of its row."""
    return any(
        found[1].casefold() in status_names(Status.UNCHECKED)
        and set(answers) <= set(read_answers(found[2], term).answers)
        for found in filter(None, map(_REMARKED.fullmatch, cell.splitlines()))
    )


def is_unchecked_mark(cell: str) -> bool:
    """Say whether a cell begins as the mark of an unchecked answer does, in any language."""
    found = _REMARKED.fullmatch(cell.partition("\n")[0])
    return found is not None and found[1].casefold() in status_names(Status.UNCHECKED)


def bulk_remark() -> str:
    return _("accepted in bulk")


def marks_as_in_bulk(status: str) -> bool:
    found = _REMARKED.fullmatch(status)
    return found is not None and found[2].casefold() in in_any_language(bulk_remark())
