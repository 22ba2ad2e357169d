"""The columns that Jiancheng writes in its exports, and recognising them in a file."""

import re
from collections.abc import Container, Iterable, Sequence

from core.formats.status_cells import is_unchecked_mark, status_names
from core.i18n import _, in_any_language
from core.standing import Status

TERM_FIELD, ANSWERS_FIELD, TAGS_FIELD, WORDS_FIELD = "full_form", "answers", "tags", "words/POS"
# JSON Lines has these beside "status".
PROBABILITY_FIELD, IN_BULK_FIELD = "unchecked_probability", "accepted_in_bulk"
# The columns of an export of votes.
VOTE_FIELDS = (
    "full_form",
    "annotator",
    "kind",
    "answers",
    "settled",
    "suggestion",
    "blind",
    "seconds",
    "time",
    "reason",
    "note",
)
# For each column of an export, the sets of others that it is written with.
_COMPANIONS: dict[str, list[set[str]]] = {
    "decided_by": [{"status"}],
    "status": [{"note"}, {"decided_by"}],
    "note": [{"status"}],
    "prediction": [{"confidence"}],
    "confidence": [{"prediction"}],
    "tags": [{"decided_by", "status"}],
    "examples": [{"decided_by", "status"}],
    "example_sources": [{"decided_by", "status"}],
    "sources": [{"decided_by", "status"}],
    "unchecked": [set()],
}
_CELL_PATTERNS = {"tags": r'[PSN\s\[\]",]+', "confidence": r"[\d.,%eE-]+", "split": "train|dev|test"}
# The term and its answer.
_FEWEST_COLUMNS_BEFORE_MARK = 2
_COLUMN_NUMBER = re.compile(r" \(\d+\)$")


def own_column_titles() -> dict[str, str]:
    """Return the columns that an export adds, by the keys that JSON Lines has for them."""
    return {
        "decided_by": _("Decided by"),
        "status": _("Label status"),
        "note": _("Annotator's note"),
        "prediction": _("Model prediction (not a label)"),
        "confidence": _("Model confidence"),
        "tags": _("Tags"),
        "examples": _("Example sentence"),
        "example_sources": _("Example taken from"),
        "sources": _("Defined in"),
        # Only in the user's own sheet, if it has no column for the status.
        "unchecked": _("Filled in by the model"),
    }


def reserved_names() -> set[str]:
    """Return the titles of the terms and of the answers, which none of the user's own columns may have."""
    return in_any_language(_("Full form")) | in_any_language(_("Abbreviation"))


def unused_name(name: str, taken: Container[str], column: int) -> str:
    """Return the name, followed by its column's number if it is taken."""
    while name in taken:
        name = f"{name} ({column + 1})"
    return name


def own_columns(header: Sequence[str]) -> dict[str, int]:
    """Find the columns that an export seems to have added, in any language.

    Users give such titles to their own columns too, so a title counts only beside those that are always
    written with it. Only `proven_own_columns` may be dropped or overwritten.
    """
    if TERM_FIELD in header and ANSWERS_FIELD in header:
        keys = (*own_column_titles(), "split", "conflict", PROBABILITY_FIELD, IN_BULK_FIELD)
        return {key: header.index(key) for key in keys if key in header}
    keys_by_title = {
        name: key for key, title in own_column_titles().items() for name in in_any_language(title)
    }
    # An export's columns stand after the user's, so the last of two namesakes is the export's.
    found = {
        keys_by_title[title]: column
        for column, name in enumerate(header)
        if (title := _COLUMN_NUMBER.sub("", name)) in keys_by_title
    }
    return {
        key: column
        for key, column in found.items()
        if any(companions <= found.keys() for companions in _COMPANIONS[key])
        and (
            key not in ("note", "tags", "examples", "example_sources", "sources") or column > found["status"]
        )
    }


def marking_columns(header: Sequence[str], has_blocks: bool) -> list[int]:
    """Find the columns that may mark an answer as unchecked. They need no companions.

    Where blocks of terms stand side by side, exports do not renew the status, so it may be out of date.
    """
    if not any(header):
        return list(range(_FEWEST_COLUMNS_BEFORE_MARK, len(header)))
    keys = ("unchecked",) if has_blocks else ("status", "unchecked")
    titles = {name.casefold() for key in keys for name in in_any_language(own_column_titles()[key])}
    return [column for column, name in enumerate(header) if _COLUMN_NUMBER.sub("", name).casefold() in titles]


def proven_own_columns(header: Sequence[str], rows: Iterable[Sequence[object]]) -> dict[str, int]:
    """Find those of `own_columns` that hold nothing but what an export writes.

    `rows` are the rows under the header. They are read only if the header has such columns, or is blank.
    """
    if not any(header):
        return _untitled_marks(marking_columns(header, False), rows)
    found = own_columns(header)
    statuses = {name for each in Status for name in status_names(each)}
    # A conflict's votes, or an unchecked answer, follow the status in brackets.
    status = rf"(?i:{'|'.join(map(re.escape, statuses))})(?: \(.*\))?"
    patterns = {"status": status, "unchecked": status, **_CELL_PATTERNS}
    texts: dict[str, set[str]] = {key: set() for key in patterns if key in found}
    for cells in rows if texts else ():
        for key, seen in texts.items():
            if found[key] < len(cells) and (text := str(cells[found[key]]).strip()):
                seen.add(text)
    foreign = {
        key
        for key, seen in texts.items()
        if not all(re.fullmatch(patterns[key], text, re.DOTALL) for text in seen)
        or (key == "status" and not seen)
    }
    # Any text can be a note or a prediction, so those go by the column that is written with them.
    witnesses = {key: "confidence" if key in ("prediction", "confidence") else "status" for key in found}
    witnesses["unchecked"] = "unchecked"
    return {key: column for key, column in found.items() if not foreign & {key, witnesses[key]}}


def _untitled_marks(columns: Sequence[int], rows: Iterable[Sequence[object]]) -> dict[str, int]:
    """Find the column that holds nothing but marks of unchecked answers, in a sheet with no header."""
    possible, marked = set(columns), set[int]()
    for cells in rows:
        if not possible:
            break
        for column in [each for each in possible if each < len(cells) and cells[each] != ""]:
            (marked.add if is_unchecked_mark(str(cells[column])) else possible.remove)(column)
    return {"unchecked": min(found)} if (found := possible & marked) else {}


def is_own_export(header: Sequence[str]) -> bool:
    """Say whether this heads a whole export, whose every row is a term."""
    found = own_columns(header)
    return "status" in found and (
        header[0] == TERM_FIELD
        or (
            "decided_by" in found
            and header[0] in in_any_language(_("Full form"))
            and header[1] in in_any_language(_("Abbreviation"))
        )
    )


def is_own_chart(header: Sequence[str]) -> bool:
    """Say whether this heads the data of a chart that was saved from here."""
    signatures = (
        (_("Out of"),),
        (_("All-Acc"),),
        (_("Observed agreement"),),
        (_("Same as the model"),),
        (_("Stands for"), _("Count")),
        (_("Measure"), _("Value")),
    )
    is_plot = len(header) in (3, 4) and header[0] in {
        *in_any_language(_("Series")),
        *in_any_language(_("Labelled")),
    }
    return len(header) > 1 and (
        is_plot or any(all(in_any_language(title) & set(header) for title in each) for each in signatures)
    )
