"""The abbreviations that CC-CEDICT's glosses state. build/known_answers.py stores them as a table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from core.cedict import CedictEntry
from core.chinese import HAN, has_chinese

# Not "e.g. 皖政, a short name for …", which is about another word than the headword.
_STANDS_FOR = re.compile(r"(?<!, a )(?:abbr\.? (?:for|of)|short name for) (.*)")
_SHORTENED_TO = re.compile(r"abbr\.? to (.*)")
_WORD = f"[{HAN}A-Za-z0-9·]*[{HAN}][{HAN}A-Za-z0-9·]*"
# English may come first, but a comma or a bracket there starts a remark about something else.
_REFERENCE = re.compile(rf"(?:[^,;(){HAN}]|\([A-Z]+\))*?({_WORD})(?:\|({_WORD}))?(?![{HAN}|，、])")
_OF_SOMETHING_ELSE = re.compile(r" (in|at|from|during|by) ")
# 新马 stands for Singapore and Malaysia together.
_ONE_OF_SEVERAL = re.compile(rf"( and | & |\+)[^,;()]*[{HAN}]")
_PLACE = re.compile(r"short name for ([A-Z][a-z]+)(?=$| \(| [Pp]rovince$)")


def stated_pairs(entries: Sequence[CedictEntry]) -> dict[str, list[str]]:
    """Return the abbreviations that CC-CEDICT gives for each full form, in both scripts."""
    places = _places_by_name(entries)
    pairs: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        for full_forms, abbreviations in _entry_pairs(entry, places):
            # Simplified first: a form that is the same in both scripts gets the simplified answer.
            for full_form, short in list(zip(full_forms, abbreviations, strict=True))[: len(set(full_forms))]:
                if len(short) < len(full_form) and short not in pairs[full_form]:
                    pairs[full_form].append(short)
    # One character, as 沪, is a literary name; the longer answer is the everyday one.
    return {form: sorted(found, key=lambda each: len(each) == 1) for form, found in pairs.items() if found}


_Scripts = tuple[str, str]


def _entry_pairs(entry: CedictEntry, places: dict[str, set[_Scripts]]) -> Iterator[tuple[_Scripts, _Scripts]]:
    headword = entry.simplified, entry.traditional
    for gloss in entry.glosses:
        if stated := _STANDS_FOR.search(gloss):
            if full_form := _reference(stated[1]) or _named_place(gloss, places):
                yield full_form, headword
        elif (stated := _SHORTENED_TO.search(gloss)) and (short := _reference(stated[1])):
            yield headword, short


def _reference(text: str) -> _Scripts | None:
    found = _REFERENCE.match(text)
    if (
        not found
        or _OF_SOMETHING_ELSE.search(text[: found.start(1)])
        or _ONE_OF_SEVERAL.search(text, found.end())
    ):
        return None
    return found[2] or found[1], found[1]


def _named_place(gloss: str, places: dict[str, set[_Scripts]]) -> _Scripts | None:
    """Find the place in a gloss that names it only in English, as in "short name for Shanghai"."""
    name = _PLACE.search(gloss)
    named = places.get(name[1], set()) if name and not has_chinese(gloss) else set()
    return next(iter(named)) if len(named) == 1 else None


def _places_by_name(entries: Sequence[CedictEntry]) -> dict[str, set[_Scripts]]:
    places = defaultdict(set)
    for entry in entries:
        name = re.sub(r"[\d ]", "", entry.pinyin)
        if name.istitle() and entry.glosses[0].startswith(name):
            places[name].add((entry.simplified, entry.traditional))
    return places
