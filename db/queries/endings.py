"""The ending that the terms of a list share, such as 股份有限公司."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import func, select

from db.history.terms import IS_SHOWN
from db.store.project import Project
from db.store.schema import terms

_SAMPLE, _FEWEST_TERMS, _LEAST_SHARE, _SHORTEST = 200, 10, 2 / 3, 2


def shared_ending(project: Project) -> str:
    """Return the longest ending that two thirds of an evenly spread sample of the terms have, or ""."""
    with project.read() as connection:
        last = connection.scalar(select(func.max(terms.c.id))) or 0
        sample = terms.c.id.in_(range(last, 0, -(last // _SAMPLE + 1)))
        return _common_ending(list(connection.scalars(select(terms.c.text).where(sample, IS_SHOWN))))


def _common_ending(texts: Sequence[str]) -> str:
    if len(texts) < _FEWEST_TERMS:
        return ""
    counts = Counter(text[-length:] for text in texts for length in range(_SHORTEST, len(text)))
    shared = (ending for ending, count in counts.items() if count >= _LEAST_SHARE * len(texts))
    return max(shared, key=len, default="")
