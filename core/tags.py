"""P (produce), S (skip) and N (no abbreviation): one tag for each character of a full form."""

from collections.abc import Iterable

from core.terms import Answer

PRODUCE, SKIP, NULL = "P", "S", "N"
TAGS = PRODUCE + SKIP + NULL


def is_valid(tags: str) -> bool:
    return set(tags) in ({NULL}, {PRODUCE, SKIP})


def answer_of(text: str, tags: str) -> Answer:
    if NULL in tags:
        return None
    return "".join(character for character, tag in zip(text, tags, strict=True) if tag == PRODUCE)


def gives(text: str, tags: str, answer: Answer) -> bool:
    return len(tags) == len(text) and is_valid(tags) and answer_of(text, tags) == answer


def is_subsequence(part: str, whole: str) -> bool:
    """Say whether the part's characters all occur in the whole, in order."""
    after = 0
    for character in part:
        after = whole.find(character, after) + 1
        if not after:
            return False
    return True


def tags_of(text: str, answer: Answer, own: Iterable[str] = ()) -> str | None:
    """Return the tagging that gives the answer: one of an annotator's `own`, or else the leftmost.

    None if the answer is irregular (上海, 沪).
    """
    for tagging in own:
        if gives(text, tagging, answer):
            return tagging
    if answer is None:
        return NULL * len(text)
    if not 0 < len(answer) < len(text):
        return None
    tags = [SKIP] * len(text)
    position = -1
    for character in answer:
        position = text.find(character, position + 1)
        if position < 0:
            return None
        tags[position] = PRODUCE
    return "".join(tags)
