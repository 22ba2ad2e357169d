"""Finding a finished list's abbreviations in a text, and what each stands for there."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from core.documents.definitions.finder import scan
from core.documents.document import Document, search_key
from core.documents.mentions import check_text, find_mentions, name_key
from core.documents.readers import markdown
from core.documents.readers.source import SourceFile
from core.documents.readers.structure import laid_out
from core.documents.readers.wrapping import unwrapped
from core.documents.soft_breaks import Joined
from core.progress import Reporter, silent

_CONTEXT = 60
_SURE = 0.5
_HAS_MARKUP = re.compile(r"(?m)\*\*|\]\(|^ *\||</t[dh]>").search


class Mark(NamedTuple):
    """One use of an abbreviation, as the text writes it. Offsets count code points."""

    start: int
    end: int
    abbreviation: str
    full_form: str
    # Its other full forms, likeliest first.
    others: tuple[str, ...] = ()
    # Whether the text has its own definition of the abbreviation.
    is_defined: bool = False


def with_full_form(mark: Mark, full_form: str) -> Mark:
    others = tuple(each for each in (mark.full_form, *mark.others) if each != full_form)
    return mark._replace(full_form=full_form, others=others)


def find_abbreviations(
    draft: Document,
    pairs: Iterable[tuple[str, str]],
    usual_context: Callable[[str], str] = str,
    report: Reporter = silent,
) -> list[Mark]:
    """Mark each use of the pairs' abbreviations. Where the text defines one itself, that meaning wins.

    `pairs` are full form and abbreviation. `usual_context` gives text that goes with a full form.
    """
    text = draft.text
    check_text(text)
    joined, own = Joined(search_key(text)), _own_meanings(text)
    key = joined.key
    full_forms: dict[str, list[str]] = defaultdict(list)
    for full_form, abbreviation in pairs:
        full_forms[name_key(abbreviation)].append(full_form)
    names = {name_key(each) for meanings in (*full_forms.values(), *own.values()) for each in meanings}
    full_forms |= {short: meanings for short, meanings in own.items() if meanings and short in full_forms}
    mentions = list(find_mentions(key, {*full_forms, *own}, names, report))
    places: dict[str, list[int]] = defaultdict(list)
    for start, name in mentions:
        places[name].append(start)

    @cache
    def traits(full_form: str) -> tuple[list[int], set[str]]:
        return places.get(name_key(full_form), []), set(search_key(full_form))

    usual_words = cache(lambda full_form: _bigrams(search_key(usual_context(full_form))))

    def ranked(start: int, word: str) -> list[str]:
        """Rank a word's full forms: first the one that the text named last, then by the words around."""
        around = key[max(start - _CONTEXT, 0) : start + _CONTEXT].replace(word, "\n")
        bigrams, characters = _bigrams(around), set(around)

        def merit(full_form: str) -> tuple[bool, float, float]:
            named_at, own_characters = traits(full_form)
            if named_at:
                before = bisect(named_at, start)
                return True, named_at[before - 1] if before else -named_at[0], 0
            usual = usual_words(full_form)
            overlap = len(bigrams & usual) / (len(usual) or 1) ** 0.5
            return False, 0, overlap + 0.1 * len(own_characters & characters)

        return sorted(full_forms[word], key=merit, reverse=True)

    marks = []
    for start, word in mentions:
        left, right = joined.to_written(start), joined.to_written(start + len(word) - 1) + 1
        # One that a line break divides is not marked.
        if word in full_forms and right - left == len(word):
            best, *others = ranked(start, word) if len(full_forms[word]) > 1 else full_forms[word]
            marks.append(Mark(left, right, text[left:right], best, tuple(others), word in own))
    return marks


def _own_meanings(text: str) -> dict[str, list[str]]:
    """Return the full forms of each short form that the text defines.

    They are sought as a reader would see it.
    """
    rendered = _HAS_MARKUP(text) and markdown.read_markdown(
        SourceFile(markdown.ENDINGS[0], text.encode(errors="replace"), encoding="utf-8")
    )
    meanings: dict[str, list[str]] = {}
    for each in scan(laid_out(rendered).text if rendered else unwrapped(text)).definitions:
        known = meanings.setdefault(name_key(each.abbreviation), [])
        if each.full_form not in known and (each.confidence >= _SURE or not known):
            known.append(each.full_form)
    return meanings


def _bigrams(key: str) -> set[str]:
    return set(re.findall(r"(?=(\w\w))", key))


def grouped(marks: Sequence[Mark]) -> list[list[Mark]]:
    """Return the uses of each abbreviation in each sense, in order of first use."""
    groups: dict[tuple[str, str], list[Mark]] = defaultdict(list)
    for mark in marks:
        groups[mark.abbreviation, mark.full_form].append(mark)
    return list(groups.values())
