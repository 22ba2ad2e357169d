"""The lists that ship with the program, as tables in resources/known/."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache

import resources
from core.chinese import folded
from core.formats.answers import NULL_TEXT
from core.i18n import _
from core.known.answers import Statement
from core.terms import Answer

FOLDER = resources.FOLDER / "known"


def _lists() -> list[tuple[str, str, str]]:
    """Return each list's kind, file and title, the most trusted first."""
    return [
        ("cedict", "cedict.tsv", "CC-CEDICT"),
        ("divisions", "divisions.tsv", _("List of divisions")),
        ("model-labelled", "terms.tsv", _("Model-labelled list")),
    ]


def all_bundled_statements() -> Iterator[Statement]:
    for kind, file_name, title in _lists():
        for pairs in _table(file_name).values():
            yield from (Statement(full_form, answer, kind, title) for full_form, answer in pairs)


def bundled_statements(keys: Collection[str]) -> Iterator[Statement]:
    """Yield what the lists state about the full forms with these keys, the most trusted list first."""
    for kind, file_name, title in _lists():
        table = _table(file_name)
        for key in keys:
            for full_form, answer in table.get(key, ()):
                yield Statement(full_form, answer, kind, title)


def bundled_pairs() -> Iterator[tuple[str, Answer]]:
    """Yield every full form with each of its answers, apart from the names of places."""
    for file_name in ("terms.tsv", "cedict.tsv"):
        for pairs in _table(file_name).values():
            yield from pairs


def load_bundled_lists() -> None:
    """Read the lists now, so that the first look-up does not wait for them."""
    list(bundled_statements(()))


@cache
def _table(file_name: str) -> dict[str, list[tuple[str, Answer]]]:
    table: dict[str, list[tuple[str, Answer]]] = defaultdict(list)
    for line in (FOLDER / file_name).read_text("utf-8").splitlines()[1:]:
        full_form, answers, *_others = line.split("\t")
        table[folded(full_form)] += [
            (full_form, None if each == NULL_TEXT else each) for each in answers.split("、")
        ]
    return table
