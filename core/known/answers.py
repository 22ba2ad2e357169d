"""What sources state about a full form, and the known answers that this gives a term."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from core.chinese import folded
from core.terms import Answer


class Statement(NamedTuple):
    """A source's answer for a full form, both as the source spells them."""

    full_form: str
    abbreviation: Answer
    # The kind of source, for scripts, and its name, for people.
    kind: str
    source: str


class KnownAnswer(NamedTuple):
    abbreviation: Answer
    kind: str
    source: str


def known_answers(texts: Sequence[str], statements: Iterable[Statement]) -> list[list[KnownAnswer]]:
    """Return what is stated about each text or a look-alike. An answer comes once, by its first source."""
    by_key = defaultdict(list)
    for statement in statements:
        by_key[folded(statement.full_form)].append(statement)
    return [_answers_for(text, by_key.get(folded(text), [])) for text in texts]


def _answers_for(text: str, statements: list[Statement]) -> list[KnownAnswer]:
    kinds = [each.kind for each in statements]
    found: dict[Answer, KnownAnswer] = {}
    # Within a kind of source, the term's own spelling goes before a look-alike's.
    for each in sorted(statements, key=lambda each: (kinds.index(each.kind), each.full_form != text)):
        answer = each.abbreviation and _respelled(each.abbreviation, each.full_form, text)
        found.setdefault(answer and folded(answer), KnownAnswer(answer, each.kind, each.source))
    found.pop(folded(text), None)
    return list(found.values())


def _respelled(abbreviation: str, full_form: str, text: str) -> str:
    """Spell an abbreviation in the characters of `text`: 台大 becomes 臺大 for 臺灣大學."""
    own = {folded(character): character for character in text}
    return "".join(
        own.get(folded(character), character)
        if character in full_form and character not in text
        else character
        for character in abbreviation
    )


def contradicts(known: Sequence[KnownAnswer], guess: Answer) -> bool:
    return bool(known) and all(each.abbreviation != guess for each in known)
