"""Finding a finished list's abbreviations in a text, and spelling them out."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from core.documents.document import search_key
from core.documents.saving import TEXT_ENDINGS, save_table, save_text
from core.documents.words import is_whole_word
from core.errors import UserError
from core.formats.grids.grid import Cell
from core.i18n import _
from core.progress import Progress, Reporter, silent

MAX_CHARACTERS = 2_000_000
_CONTEXT = 60


class Mark(NamedTuple):
    """Offsets count code points. The abbreviation is as the text writes it."""

    start: int
    end: int
    abbreviation: str
    full_form: str
    # Its other full forms, likeliest first.
    others: tuple[str, ...] = ()


def with_full_form(mark: Mark, full_form: str) -> Mark:
    others = tuple(each for each in (mark.full_form, *mark.others) if each != full_form)
    return mark._replace(full_form=full_form, others=others)


def check_text(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise UserError(
            _("The text has more than {limit:,} characters. Split it up.").format(limit=MAX_CHARACTERS)
        )


def find_abbreviations(
    text: str,
    pairs: Iterable[tuple[str, str]],
    usual_context: Callable[[str], str] = str,
    report: Reporter = silent,
) -> list[Mark]:
    """`pairs` are full form and abbreviation. `usual_context` gives text that goes with a full form."""
    check_text(text)
    key = search_key(text)
    full_forms: dict[str, list[str]] = defaultdict(list)
    spelled_out = set()
    for full_form, abbreviation in pairs:
        full_forms[search_key(abbreviation)].append(full_form)
        spelled_out.add(search_key(full_form))
    mentions: dict[str, list[int]] = defaultdict(list)
    found = []
    for start, word in _listed_words(key, spelled_out | set(full_forms), set(full_forms), report):
        if word in full_forms:
            found.append((start, word))
        mentions[word].append(start)
    usual_words = cache(lambda full_form: _bigrams(search_key(usual_context(full_form))))

    def merit(full_form: str, start: int, word: str) -> tuple[bool, float, float]:
        """The form that the text itself named last, or else the one whose words stand around this use."""
        places = mentions.get(search_key(full_form), [])
        before = bisect(places, start)
        nearness = places[before - 1] if before else -places[0] if places else 0
        around = key[max(start - _CONTEXT, 0) : start + _CONTEXT].replace(word, "\n")
        usual = usual_words(full_form)
        overlap = len(_bigrams(around) & usual) / (len(usual) or 1) ** 0.5
        return bool(places), nearness, overlap + 0.1 * len(set(search_key(full_form)) & set(around))

    marks = []
    for start, word in found:
        best, *others = full_forms[word]
        if others:
            best, *others = sorted(full_forms[word], key=lambda each: merit(each, start, word), reverse=True)
        marks.append(Mark(start, start + len(word), text[start : start + len(word)], best, tuple(others)))
    return marks


def _listed_words(
    key: str, words: set[str], abbreviations: set[str], report: Reporter
) -> Iterator[tuple[int, str]]:
    """Longest first and never overlapping, so nothing is found inside a full form."""
    lengths: dict[str, set[int]] = defaultdict(set)
    for word in words:
        lengths[word[0]].add(len(word))
    longest_first = {first: sorted(each, reverse=True) for first, each in lengths.items()}
    free_from = 0
    for start, character in enumerate(key):
        if not start % 20_000:
            report(Progress(_("Looking for abbreviations"), start / len(key)))
        for length in longest_first.get(character, ()) if start >= free_from else ():
            word = key[start : start + length]
            if word in words and (word not in abbreviations or is_whole_word(key, start, start + len(word))):
                free_from = start + len(word)
                yield start, word
                break


def _bigrams(key: str) -> set[str]:
    return set(re.findall(r"(?=(\w\w))", key))


def with_first_uses_spelled_out(text: str, marks: Sequence[Mark]) -> str:
    """环评 becomes 环境影响评价（环评）, unless the text gives the full form there itself."""
    key = search_key(text)
    pieces, seen, copied = [], set(), 0
    for start, end, abbreviation, full_form, _others in marks:
        if (pair := (key[start:end], full_form)) not in seen:
            seen.add(pair)
            full = re.escape(search_key(full_form))
            before = key[max(start - len(full_form) - 16, 0) : start]
            after = key[end : end + len(full_form) + 8]
            if not re.search(f"{full}\\W? ?[(,][^(),。]*$", before) and not re.match(
                f"\\W? ?\\(.*{full}", after
            ):
                pieces += [text[copied:start], f"{full_form}（{abbreviation}）"]
                copied = end
    return "".join([*pieces, text[copied:]])


def save_expansion(path: Path, text: str, marks: Sequence[Mark], force: bool = False) -> None:
    """A table if the name is a sheet's, and otherwise the text with each first use spelled out."""
    if path.suffix.lower() in TEXT_ENDINGS:
        save_text(path, with_first_uses_spelled_out(text, marks), force)
    else:
        header = [_("Abbreviation"), _("Full form"), _("Count"), _("Other full forms")]
        save_table(path, [header, *glossary_rows(marks)], force)


def grouped(marks: Sequence[Mark]) -> list[list[Mark]]:
    """The uses of each abbreviation in each sense, in order of first use."""
    groups: dict[tuple[str, str], list[Mark]] = defaultdict(list)
    for mark in marks:
        groups[mark.abbreviation, mark.full_form].append(mark)
    return list(groups.values())


def glossary_rows(marks: Sequence[Mark]) -> list[list[Cell]]:
    return [
        [uses[0].abbreviation, uses[0].full_form, len(uses), "、".join(uses[0].others)]
        for uses in grouped(marks)
    ]
