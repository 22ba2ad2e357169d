"""Terms, their answers, and what gives a term its identity."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from core.errors import UserError
from core.i18n import _

MAX_TERM_LENGTH = 64

# An abbreviation, or None for NULL: the form has no abbreviation.
Answer = str | None
Answers = tuple[Answer, ...]


class Word(NamedTuple):
    text: str
    pos: str = ""


class Form(NamedTuple):
    """A full form. Given `words`, a model uses them in place of its own segmenter's."""

    text: str
    words: tuple[Word, ...] | None = None


class Example(NamedTuple):
    """A labelled form. Any of its answers is right; some may be irregular."""

    form: Form
    answers: Answers
    # The annotator's own taggings, which matter where several give the same answer.
    tags: tuple[str, ...] = ()


class Split(StrEnum):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"


_SPLITS = (Split.TEST, Split.DEV, *[Split.TRAIN] * 8)
_INVISIBLE = (
    "\x00\xad\u180e\u200b\u200c\u200d\u200e\u200f"
    "\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
)
_PADDING = _INVISIBLE + "".join(
    character
    for character in map(chr, range(0x3001))
    if character.isspace() or unicodedata.category(character) == "Cc"
)
_UNUSABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffd-\uffff]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def word_spans(words: Iterable[Word]) -> Iterator[tuple[Word, slice]]:
    """Yield each word, and where it lies among the term's characters or tags."""
    start = 0
    for word in words:
        yield word, slice(start, start + len(word.text))
        start += len(word.text)


def trim(text: str) -> str:
    """Drop the spaces and invisible characters around a text."""
    return text.strip(_PADDING)


def trimmed_texts(values: Iterable[object]) -> list[str]:
    return [str(value).strip(_PADDING) for value in values]


def is_storable(text: str) -> bool:
    """Say whether every database takes the text. PostgreSQL refuses NUL, and UTF-8 has no lone surrogates."""
    try:
        return b"\0" not in text.encode()
    except UnicodeEncodeError:
        return False


def storable(text: str) -> str:
    """Return the text without NUL, and with the replacement character for each lone surrogate."""
    return text if is_storable(text) else _SURROGATE.sub("\ufffd", text.replace("\0", ""))


def check_length(text: str) -> None:
    if len(text) > MAX_TERM_LENGTH:
        raise UserError(
            _("“{start}…” has {length} characters; the limit is {limit}.").format(
                start=text[:12], length=len(text), limit=MAX_TERM_LENGTH
            )
        )


def checked_text(text: str) -> str:
    """Return a term or an abbreviation trimmed, or say why it cannot be one."""
    text = trim(text)
    if not text:
        raise UserError(_("The full form is empty."))
    check_length(text)
    if _UNUSABLE.search(text):
        raise UserError(
            _("“{text}” holds a line break, a tab or an unreadable character. Retype it on one line.").format(
                text=_UNUSABLE.sub("□", text)
            )
        )
    return text


def fingerprint(text: str) -> int:
    """Return a 63-bit hash that is the same in every project and release."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "big") >> 1


def split_of(text: str) -> Split:
    """Return a term's split, from a hash of its text: eight terms in ten train, one tunes and one tests."""
    return _SPLITS[fingerprint(text) % 10]


def checked_name(name: str) -> str:
    """Return an annotator's name, trimmed."""
    name = trim(name)
    if not 0 < len(name) <= MAX_TERM_LENGTH or _UNUSABLE.search(name):
        raise UserError(
            _("An annotator needs a name of 1 to {limit} characters.").format(limit=MAX_TERM_LENGTH)
        )
    return name
