"""Joining the lines of a paragraph that was broken at a fixed width."""

import re
from itertools import pairwise

from core.documents.readers.structure import HEADING, PAGE, starts_item

SENTENCE_ENDS = tuple("。！？")
_PARAGRAPH_ENDS = (*SENTENCE_ENDS, *"；：;:.!?")
# In columns, of which a Chinese character takes two.
_WIDTHS = range(30, 140)
_WIDEST_NAMES = 26
_FULL_LINE = 0.88
_is_row = re.compile(r"\t|(?:^|\s)指(?:\s|$)|\S {3,}\S|\.{5}|…{3}").search
_LONE_VERB = re.compile(r"\n指 *\n")
_VERB = re.compile(r" *[ \n]指(?: *\n| +)")
_is_definition = re.compile(r"\s指\s").search


def seam(line: str, following: str) -> str:
    """Return what stands between two joined lines: a space between Latin words, and otherwise nothing."""
    return " " if (line[-1:] + following[:1]).isascii() and not line.endswith("-") else ""


def _width(line: str) -> int:
    return (len(line.encode(errors="replace")) + len(line)) // 2


def _wrapping_width(lines: list[str]) -> int | None:
    """Return the width at which the lines were wrapped, or None if they were not.

    Prose was wrapped if its longest lines are about equally long, and stop in mid-sentence.
    """
    longest = [line.rstrip() for line in sorted(lines, key=len)[-max(len(lines) // 4, 2) :]]
    unfinished = [line for line in longest if not line.endswith(_PARAGRAPH_ENDS)]
    if len(unfinished) < 2 or 2 * len(unfinished) <= len(longest):
        return None
    widths = sorted(map(_width, unfinished))
    usual = widths[len(widths) // 2]
    is_even = widths[len(widths) // 4] >= _FULL_LINE * usual
    # A list of long names is even too, but has no sentences.
    is_prose = 4 * sum("，" in line or "。" in line for line in longest) >= len(longest)
    return usual if usual in _WIDTHS and is_even and is_prose else None


def _joined(lines: list[str]) -> str:
    return "".join(line + seam(line, following) for line, following in pairwise(lines)) + lines[-1]


def _with_rows(text: str) -> str:
    """Make rows again of a table of definitions that was copied from a PDF, with 指 on a line of its own."""
    between = [[line.strip() for line in part.strip("\n").split("\n")] for part in _VERB.split(text)]
    # A line as wide as its column goes on in the next.
    name_width = max(min(_width(lines[-1]), _WIDEST_NAMES) for lines in between[:-1])
    widths = sorted(_width(lines[0]) for lines in between[1:] if len(lines) > 2)
    meaning_width = max([_WIDTHS.start, *widths[len(widths) // 2 :][:1]])
    pieces = []
    for number, lines in enumerate(between):
        first, last = int(number > 0), len(lines) - (number < len(between) - 1)
        while 0 < first < last and _width(lines[first - 1]) >= _FULL_LINE * meaning_width:
            first += 1
        while first < last < len(lines) and not starts_item(above := lines[last - 1]):
            if not above.endswith("、") and not _FULL_LINE * name_width <= _width(above) <= _WIDEST_NAMES:
                break
            last -= 1
        meaning, names = lines[:first], lines[max(first, last) :]
        pieces.append(
            "\n".join(
                [
                    *([_joined(meaning)] if meaning else []),
                    *lines[first:last],
                    *([_joined(names)] if names else []),
                ]
            )
        )
    return "\t指\t".join(pieces)


def unwrapped(text: str) -> str:
    """Return the text with a line for each paragraph. Text that was not wrapped comes back as it is."""
    lines = _with_rows(text).split("\n") if _LONE_VERB.search(text) else text.split("\n")
    if "。" not in text or not (width := _wrapping_width(lines)):
        return "\n".join(lines)
    pieces = []
    for line, following in pairwise(lines):
        ended = line.rstrip()
        runs_on = (
            _FULL_LINE * width <= _width(ended) <= width / _FULL_LINE
            and following[:1].strip()
            and not ended.endswith(_PARAGRAPH_ENDS)
            and HEADING not in (line[0], following[0])
            and not starts_item(following)
            and not _is_row(following)
            and (not _is_row(line) or (_is_definition(line) and " " not in following.strip()))
        )
        pieces.append(ended + seam(ended, following.lstrip(PAGE)) if runs_on else line + "\n")
    return "".join(pieces) + lines[-1]
