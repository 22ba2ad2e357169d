"""Grids from text: delimited or typed lists, JSON Lines and the PKU format."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, permutations, starmap
from typing import Any

from core.errors import UserError
from core.formats import pku
from core.formats.answers import abbreviates
from core.formats.grid import SAMPLE_ROWS, SEPARATOR_HINT, Cell, Grid, GridRow, check_size, unguard_formula
from core.formats.headers import WORDS_FIELD, is_answer_name, term_name_strength
from core.i18n import _
from core.terms import trim

# Colons and spaces are common inside terms, so they need firmer evidence than the others.
_PLAIN_SEPARATORS = "\t,;，；|"
_SEPARATORS = _PLAIN_SEPARATORS + "：: \u3000、"
_TYPED_PAIR = re.compile(f"(.+?)\\s*[{_SEPARATORS.replace('、', '')}]+\\s*(.+)")
# The fences and rules around text that was copied from a chat or a Markdown page.
_DECORATION = re.compile(r"^(```\w*|[|: ]*[-=]{3}[-=|: ]*)$", re.MULTILINE)
_MAX_LINES_IN_CELL = 200


def text_grid(text: str, suffix: str = "") -> Grid:
    text = text.removeprefix("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    check_size(text.count("\n") - 1)
    if text.count("\x00") > 2 + len(text) // 1000:  # A stray one spoils only its row.
        raise UserError(_("This is not a text file or a workbook. Save the terms as xlsx or CSV."))
    text = _DECORATION.sub("", text)
    # The garbage collector learns to pass over a tuple of strings, but walks a list again and again.
    lines = tuple(text.split("\n"))
    sample = list(islice(filter(None, map(trim, lines)), SAMPLE_ROWS))
    if re.match(r"\s*\[\s*\{" if suffix != ".json" else r"\s*\[", text):
        return _json_grid([json.dumps(item) for item in _json_array(text)])
    if suffix in (".jsonl", ".ndjson") or _mostly([re.match(r'\{\s*"', line) for line in sample]):
        return _json_grid(lines)
    if _mostly([pku.parse_line(line) for line in sample]):
        return Grid(lambda: _pku_rows(lines), len(lines), has_field_names=True)
    if hint := SEPARATOR_HINT.fullmatch(lines[0]):
        separator, lines = hint[1], ("", *lines[1:])
    else:
        separator = _find_separator(lines, suffix)
    return Grid(lambda: _delimited_rows(lines, separator), len(lines), separator)


def _mostly(matches: list[Any]) -> bool:
    return 2 * sum(map(bool, matches)) >= len(matches) > 0


def _find_separator(lines: Sequence[str], suffix: str) -> str:
    # Answers may start far down a list, so look at lines that hold some separator as well.
    marked = islice(filter(re.compile(f"[{_PLAIN_SEPARATORS}]").search, lines[SAMPLE_ROWS:]), SAMPLE_ROWS)
    sample = [*lines[:SAMPLE_ROWS], *marked]
    default = "," if suffix == ".csv" else "\t"
    filled = sum(map(bool, map(trim, lines)))

    tabbed = _mostly(["\t" in line for line in sample if trim(line)])

    def merit(separator: str) -> tuple[int, bool, int, bool]:
        split = [[trim(cell) for cell in cells] for cells in _records(sample, separator) if len(cells) > 1]
        named = max((_named_cells(cells) for cells in split[:30] if sum(map(bool, cells)) > 1), default=0)
        tried = split[:60]
        answered = sum(any(starmap(abbreviates, permutations(cells[:6], 2))) for cells in tried)
        expected = (
            bool(split)
            and separator in _PLAIN_SEPARATORS
            and (separator in ("\t", default) or 2 * sum(separator in line for line in lines) > filled)
        )
        convincing = expected or named > 1 or 2 * answered > len(tried)
        # Splitting at spaces splits at tabs too, so it would seem to do as well while it cuts terms apart.
        firm = separator in _PLAIN_SEPARATORS and (
            named > 1 or (separator == "\t" and tabbed and answered > 0)
        )
        return (named, firm, answered, expected) if convincing else (0, False, 0, False)

    merits = {separator: merit(separator) for separator in _SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    return best if any(merits[best]) else default


def _named_cells(cells: list[str]) -> int:
    return any(map(term_name_strength, cells)) + any(map(is_answer_name, cells))


def _records(lines: Sequence[str], separator: str) -> Iterator[list[str]]:
    index = 0
    while index < len(lines):
        line, used = lines[index], 1
        cells = line.split() if separator in " \u3000" else line.split(separator)
        if '"' in line and separator not in " \u3000":
            following = (lines[at] + "\n" for at in range(index, min(index + _MAX_LINES_IN_CELL, len(lines))))
            reader = csv.reader(following, delimiter=separator, strict=True, skipinitialspace=True)
            # What is not CSV quoting is part of a term, as in "一带一路"倡议.
            with suppress(csv.Error):
                cells, used = next(reader), reader.line_num
        index += used
        yield cells


def _delimited_rows(lines: Sequence[str], separator: str) -> Iterator[GridRow]:
    for number, cells in enumerate(_records(lines, separator), 1):
        # People who type a list change separators as they change input methods.
        if len(cells) == 1 and len(cells[0]) < 200:
            pair = _TYPED_PAIR.fullmatch(trim(cells[0]))
            if pair and not pair[1].isascii() and abbreviates(pair[2], pair[1]):
                cells = [pair[1], pair[2]]
        yield GridRow(number, [unguard_formula(cell) for cell in cells])


def _pku_rows(lines: Sequence[str]) -> Iterator[GridRow]:
    yield GridRow(0, ["full_form", "abbreviation", WORDS_FIELD])
    for number, line in enumerate(map(trim, lines), 1):
        if parsed := pku.parse_line(line):
            answer, words = parsed
            yield GridRow(number, ["".join(word.text for word in words), answer, pku.format_words(words)])
        elif line:
            yield GridRow(number, [line], _("This line is not “abbreviation: word/POS word/POS”."))


def _json_array(text: str) -> list[Any]:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(_("The file is not valid JSON: {reason}").format(reason=error)) from error


def _json_object(line: str) -> dict[str, Any] | None:
    try:
        value = json.loads(trim(line).removesuffix(","))
        json.dumps(value, ensure_ascii=False).encode()  # Half a surrogate pair is no text.
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _json_grid(lines: Sequence[str]) -> Grid:
    fields = list(dict.fromkeys(field for line in lines for field in _json_object(line) or ()))
    check_size(len(lines) - 1, len(fields))
    if any(map(trim, lines)) and not any(map(term_name_strength, fields)):
        raise UserError(_("No line is a JSON object with a “full_form” field."))
    # A null abbreviation is NULL, as in predictions; a null list of answers is no answer.
    nullable = {field for field in fields if is_answer_name(field) and not field.lower().endswith("s")}

    def cell(record: dict[str, Any], field: str) -> Cell:
        value = record.get(field, "")
        if value is None:
            return "NULL" if field in nullable else ""
        return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value

    def rows() -> Iterator[GridRow]:
        yield GridRow(0, list(fields))
        for number, line in enumerate(lines, 1):
            if (record := _json_object(line)) is not None:
                yield GridRow(number, [cell(record, field) for field in fields])
            elif trim(line):
                yield GridRow(number, [line], _("This line is not a JSON object."))

    return Grid(rows, len(lines), has_field_names=True)
