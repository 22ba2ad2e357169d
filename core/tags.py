"""P (produce), S (skip) and N (no abbreviation): one tag for each character of a full form."""

from core.terms import Answer

PRODUCE, SKIP, NULL = "P", "S", "N"
TAGS = PRODUCE + SKIP + NULL


def is_valid(tags: str) -> bool:
    return set(tags) in ({NULL}, {PRODUCE, SKIP})


def answer_of(text: str, tags: str) -> Answer:
    if NULL in tags:
        return None
    return "".join(character for character, tag in zip(text, tags, strict=True) if tag == PRODUCE)


def tags_of(text: str, answer: Answer) -> str | None:
    """The leftmost tagging that gives the answer, or None if it is irregular (上海, 沪)."""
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
