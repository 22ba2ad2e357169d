"""What speaks for and against a reading of a list of terms. Its score is the sum of all these clues."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, permutations
from math import log10

from core.chinese import has_chinese, simplified
from core.formats.answers import is_doubtful, is_null_word
from core.formats.headers import Role, heading, is_plain_header
from core.formats.ranking import Clue, score, share
from core.formats.term_lists.cues import Likeness, is_bare_name, is_number, is_prose, is_termlike, likeness
from core.formats.term_lists.sample import Frame, SampleRow
from core.formats.term_lists.separators import LOOSE
from core.formats.vocabulary import has_word, is_word

_CELLS_TRIED = 60
# So many rows make a pattern that is no chance.
_MANY = 20


def sheet_clues(terms: list[str], is_named: bool, has_answers: bool) -> Iterator[Clue]:
    yield 3, log10(len(terms))
    yield 1, is_named
    yield 3.5, has_answers


def frame_clues(frame: Frame, expected: str, is_top_chosen: bool) -> Iterator[Clue]:
    """Yield the clues for a separator and a header. `expected` is the one that the file's name suggests."""
    yield from _separator_clues(frame, expected)
    top = [*_title_clues(frame), *(_header_clues(frame, frame.header) if frame.header else ())]
    # A header that the user chose can speak for a separator, but never against one.
    yield from top if score(top) > 0 or not is_top_chosen else ()


def _separator_clues(frame: Frame, expected: str) -> Iterator[Clue]:
    """Yield the clues for cutting a text's lines at a mark, and not taking each as one term."""
    mark, rows = frame.grid.separator, frame.side_by_side or frame.rows
    if mark:
        is_expected, is_loose = mark in ("\t", expected), mark in LOOSE
        lengths = Counter(row.length for row in rows if row.length > 1)
        yield (2 if is_expected else -6.25 if is_loose else -1), True
        yield 4.75, lengths.total() / len(rows)
        yield -3, not is_expected and 2 * lengths.total() < len(rows)
        yield -2.5, is_loose and lengths.total() == 1 and not frame.side_by_side
        # A table's rows are equally long.
        yield -3, is_loose and len(lengths) > 1 and not frame.side_by_side
        # In prose, these are punctuation.
        lines = (mark.join(row.filled) for row in rows)
        yield -20, (is_loose or mark in "，；") and share(map(is_prose, lines)) > 1 / 3
    yield -10, mark not in (None, "\t") and any("\t" in cell for row in frame.rows for cell in row.filled)
    if frame.side_by_side:
        has_runs = share(sum(len(cell) > 2 for cell in row.filled) > 2 for row in rows) >= 0.5
        yield -3, True
        yield 4.75 + (mark in LOOSE), has_runs


def _title_clues(frame: Frame) -> Iterator[Clue]:
    """Yield the clues against passing over rows that look like terms, or starting with a title."""
    body = frame.body[:_CELLS_TRIED]
    names = frame.header.filled if frame.header else []
    for row, below in zip(frame.titles, frame.rows[1:], strict=False):
        is_over_header = len(frame.roles) > 1 or len(names) > len(row.filled) == 1
        yield -8, 1 - max(min(score(_signs_of_title(row, below, body)), 1), 0.8 * is_over_header)
        yield -6, _holds_answer(row) or is_plain_header(row.cells)
    if len(body) > 1 and not frame.header:
        yield -3, score(_signs_of_title(body[0], body[1], body[1:])) > 1


def _signs_of_title(row: SampleRow, below: SampleRow, body: list[SampleRow]) -> Iterator[Clue]:
    """Yield the signs that a row is a title. If they add up to 1 or less, it could still be a term."""
    if len(row.filled) == 1:
        yield 2, has_word(row.filled[0], "title") or is_prose(row.filled[0])
        yield 2, bool(row.spans) and all(each.spans != row.spans for each in body)
        yield 1, has_word(row.filled[0], "title_or_term")
        yield 1, below.number > row.number + 1 and not _has_gaps(body)
        # It lacks the number or the category that every row below it has.
        yield 2, len(body) > 2 and min(len(each.filled) for each in body) > 1 + any(map(_holds_answer, body))


def _header_clues(frame: Frame, header: SampleRow) -> Iterator[Clue]:
    """Yield the clues for taking a row as the header, and not as a term."""
    named = [(name, cells) for name, cells in zip(header.cells, frame.columns, strict=True) if name]
    yield -4, True
    yield 8, any(map(is_bare_name, header.filled))
    yield -12, _holds_answer(header)
    if len(named) == 1:
        # 公司名称 heads a list of companies, but is a term among a form's fields.
        name, cells = named[0][0], named[0][1][:_CELLS_TRIED]
        is_form = share(heading(each).role is not Role.UNKNOWN for each in cells) > 0.2
        proper_names = share(has_word(each, "proper_name") for each in cells)
        yield 4, not is_form and max(proper_names, len(cells) >= _MANY)
        yield -6.5, is_form and is_bare_name(name)
        yield -2.25, Role.FULL_FORM in frame.roles
        return
    yield 4, bool(frame.roles)
    yield 8, len(frame.roles) > 1
    yield 3, Role.OTHER in frame.roles
    # A heading is unlike the cells below it.
    yield 7, any(len(cells) > 1 and all(map(is_number, cells)) for _name, cells in named)
    yield -15, any(map(is_number, header.filled)) and len(frame.roles) < 2
    yield -8, any(name in cells for name, cells in named)
    # A heading names a kind of thing, where 上海 names one thing. Loading the dictionary takes a moment.
    top = (cell for row in frame.rows[: frame.top] for cell in row.filled)
    is_open = not (_holds_answer(header) or any(heading(cell).names_either for cell in top))
    yield -11, is_open and any(map(_is_proper_name, header.filled))
    # Unknown headings are Latin words, or short and with no characters in common.
    text = "".join(header.filled)
    yield 7, all(name.isascii() and name[1:].islower() for name in header.filled)
    if len(set(text)) == len(text) and all(2 <= len(name) <= 4 for name in header.filled):
        yield 4.5, True
        yield 2.5, len(named) == 2 and any(map(_holds_answer, frame.body[:_CELLS_TRIED]))


def term_clues(frame: Frame, column: int) -> Iterator[Clue]:
    """Yield the clues for taking a column as the terms."""
    role, cells = frame.headings[column].role, frame.columns[column]
    yield -8, column in frame.grid.hidden_columns
    yield 6.5, role is Role.FULL_FORM
    yield 4.25, role is Role.NAME
    yield -4, role in (Role.ANSWER, Role.FOREIGN_ANSWER, Role.OTHER)
    yield -4, has_word(frame.names[column], "undecided")
    yield 8, share(map(is_termlike, cells[:_CELLS_TRIED]))
    # A category repeats itself, and a remark is rare.
    yield 8, (len(set(cells)) - 0.5) / (len(cells) - 0.5)
    yield 4, len(cells) / max(max(map(len, frame.columns)), 1)
    yield -4, share(len(cell) < 2 or is_null_word(cell) for cell in cells[:_CELLS_TRIED])


def answer_clues(frame: Frame, term: int, column: int) -> Iterator[Clue]:
    """Yield the clues for taking a column as the answers, and not leaving the terms without any."""
    (role, subject), of_terms = frame.headings[column], frame.headings[term]
    pairs = [pair for row in frame.body if all(pair := (row.cells[column], row.cells[term]))]
    shown = {pair: likeness(*pair) for pair in list(dict.fromkeys(pairs))[:_CELLS_TRIED]}
    uses = Counter(cell for cell, _term in shown)
    fit = share(_fit(cell, text, uses[cell]) for cell, text in shown)
    shortening, filled = share(map(bool, shown.values())), len(pairs) / max(len(frame.body), 1)
    yield 3, fit * shortening * filled**2
    yield -10, column in frame.grid.hidden_columns
    if role is Role.ANSWER:
        yield 6, True
        # An empty column is there to be filled.
        yield 3, shortening if pairs else 1
        yield 1.5, all(each.role is not Role.ANSWER for each in frame.headings[:column])
        yield -4.5, has_word(subject, "secondary")
        # 学校简称 goes with 学校名称, and with no other column of terms.
        subjects = {each.subject for each in frame.headings if each.names_terms} - {"", of_terms.subject}
        yield 3, of_terms.names_terms and subject == of_terms.subject
        yield -9, subject in subjects
        return
    # With no heading to say so, the cells must show it. A few pieces of terms could be cities.
    pieces = sum(bool(found) and uses[cell] == 1 for (cell, _term), found in shown.items())
    is_bare_pair = not frame.header and sum(any(map(has_chinese, each)) for each in frame.columns) <= 2
    yield -4, True
    yield 3.5, fit
    yield 4, fit * min(4 * share(found is Likeness.SCATTERED for found in shown.values()), 1)
    yield 3, fit * min(pieces / _MANY, 1)
    yield 3, is_bare_pair and fit > 0.6 and (len(pairs) > 1 or fit == 1)
    yield -9, role is Role.OTHER or has_word(frame.names[column], "undecided")
    yield 2, role is Role.FOREIGN_ANSWER and len(frame.names) == 2


def _fit(cell: str, term: str, uses: int) -> float:
    """Score a cell as the term's answer, given the number of terms that it stands beside."""
    shown = likeness(cell, term)
    if is_null_word(cell) or (shown is Likeness.SCATTERED and uses < 4):
        return 1
    if uses > 1 or is_word(cell, "flag") or len(cell) >= len(term) + 2:
        return 0
    # Places are shortened to one character that their names need not hold: 上海, 沪.
    return 1 if shown or (len(cell) == 1 and has_chinese(cell)) else 0.65 * cell.isalpha()


def _holds_answer(row: SampleRow) -> bool:
    cells = [cell for cell in row.filled[:12] if has_chinese(cell)]
    if is_plain_header(row.filled) or sum(heading(cell).role is not Role.UNKNOWN for cell in row.filled) > 2:
        return False  # 证券简称 is not short for 扩位证券简称.
    return len(row.filled) > 1 and (
        any(is_null_word(cell) or is_doubtful(cell) for cell in row.filled[1:] + cells)
        or any(likeness(*pair) for pair in permutations(cells, 2))
    )


def _is_proper_name(cell: str) -> bool:
    """Say whether jieba's dictionary has the cell as the name of a place or an organisation."""
    if not has_chinese(cell) or heading(cell).role is not Role.UNKNOWN:
        return False
    import rjieba

    return [pos for _word, pos in rjieba.tag(simplified(cell), False)] in (["ns"], ["nt"])


def _has_gaps(rows: list[SampleRow]) -> bool:
    return len(rows) < 2 or any(below.number > row.number + 1 for row, below in pairwise(rows[:6]))
