"""Telling annotators apart, even when they have the same name.

An annotator is stored as a key. Someone who labels under their own settings has their name and, after a tab,
their installation's random mark. Someone whom another person named, as on a work package, has the name alone.
"""

from collections import Counter
from collections.abc import Iterable

from core.terms import checked_name

_MARK_SHOWN = 4


def annotator_key(name: str, mark: str) -> str:
    return f"{name}\t{mark}" if mark else name


def checked_annotator(key: str) -> str:
    name, tab, mark = key.partition("\t")
    return annotator_key(checked_name(name), checked_name(mark) if tab else "")


def name_of(key: str) -> str:
    return key.partition("\t")[0]


def own_keys(key: str) -> tuple[str, ...]:
    """Return the keys whose work counts as this annotator's. Format 1 stored only the bare name."""
    return tuple(dict.fromkeys((key, name_of(key))))


def shown_names(keys: Iterable[str]) -> dict[str, str]:
    """Return the name to show for each key, sorted. Namesakes show their marks: Administrator (3f2a)."""
    parts = {key: key.partition("\t") for key in sorted(set(keys))}
    bearers = Counter(name for name, _tab, _mark in parts.values())
    return {
        key: f"{name} ({mark[:_MARK_SHOWN]})" if mark and bearers[name] > 1 else name
        for key, (name, _tab, mark) in parts.items()
    }
