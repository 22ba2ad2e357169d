"""Bringing a term's candidates within the list's rules, apart from uniqueness, which is in `claims`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, islice

from core.chinese import folded, ordinary
from core.models.base import Candidate
from core.models.tagging.base_model import candidate_of
from core.models.tagging.well_formed import repaired_mask
from core.rules import TermRules
from core.tags import PRODUCE

# Of the probability of an answer that is ruled out, these shares go to its nearest allowed forms and to
# "none of these". The rest is shared by all that remain.
_TO_REPAIRS, TO_NONE = 0.3, 0.15
_MOST_REPAIRED = 4
SPARE_PROBABILITY = 1e-5
_MOST_SPARES_TRIED = 400
# NULL never comes first if it is less likely than this, even when the rules leave little else.
LEAST_NULL = 0.1


def obeying(rules: TermRules, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Replace the candidates that break a rule by their nearest allowed forms. Return all, best first."""
    allowed, broken = dict[str, Candidate](), list[Candidate]()
    for each in candidates:
        if rules.allows(each.abbreviation):
            allowed[folded(each.abbreviation or "")] = each
        else:
            broken.append(each)
    if not broken:
        return list(candidates)
    for each in broken[:_MOST_REPAIRED]:
        for rank, repair in enumerate(_spelled(rules, _repairs(rules, _places(each))), 1):
            found = allowed.setdefault(
                key := folded(repair.abbreviation or ""), repair._replace(probability=0)
            )
            allowed[key] = found._replace(
                probability=found.probability + each.probability * _TO_REPAIRS / 2**rank
            )
    elsewhere = unproposed(candidates) + TO_NONE * sum(each.probability for each in broken)
    return rescaled(allowed.values(), elsewhere)


def unproposed(candidates: Iterable[Candidate]) -> float:
    """Return the probability of "none of these"."""
    return max(1 - sum(each.probability for each in candidates), 0)


def rescaled(candidates: Iterable[Candidate], elsewhere: float) -> list[Candidate]:
    """Sort the candidates, and make them add up to one with `elsewhere`. NULL keeps its probability."""
    candidates = list(candidates)
    null = sum(each.probability for each in candidates if each.abbreviation is None)
    total = elsewhere + sum(each.probability for each in candidates if each.abbreviation)
    scale = (1 - null) / total if total else 1
    scaled = (
        each._replace(probability=each.probability * scale) if each.abbreviation else each
        for each in candidates
    )
    return sorted(scaled, key=lambda each: -each.probability)


def led_by(first: Candidate, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Put one candidate first. No other is shown as likelier."""
    others = (each for each in candidates if each.abbreviation != first.abbreviation)
    return [first, *(each._replace(probability=min(each.probability, first.probability)) for each in others)]


def spares(rules: TermRules, candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    """Yield more allowed abbreviations than these, beginning with those nearest to the best of them."""
    free = _free_places(rules)
    best = next(
        (_places(each) - rules.kept_places for each in candidates if PRODUCE in each.tags), set(free[:2])
    )
    lengths = sorted(range(len(free) + 1), key=lambda length: (abs(length - len(best)), -length))
    room = (rules.rules.longest or len(rules.term)) - len(rules.kept_places)
    fewest = min(2 - len(rules.kept_places), room, len(free))
    ways = chain(
        (best | {at} for at in free),
        ((best - {max(best, default=0)}) | {at} for at in free),
        (each for length in lengths if fewest <= length <= room for each in combinations(free, length)),
    )
    listed = {folded(each.abbreviation or "") for each in candidates}
    places = (rules.kept_places.union(each) for each in islice(ways, _MOST_SPARES_TRIED))
    yield from (each for each in _spelled(rules, places) if folded(each.abbreviation or "") not in listed)


def _places(candidate: Candidate) -> set[int]:
    return {at for at, tag in enumerate(candidate.tags) if tag == PRODUCE}


def _free_places(rules: TermRules) -> list[int]:
    return sorted(set(range(len(rules.term))) - rules.dropped_places - rules.kept_places)


def _repairs(rules: TermRules, places: set[int]) -> Iterator[set[int]]:
    """Yield the nearest taggings that drop and keep the right words, and are short enough."""
    chosen, kept = sorted(places - rules.dropped_places - rules.kept_places), rules.kept_places
    room = (rules.rules.longest or len(rules.term)) - len(kept)
    if len(chosen) > room > 0:
        yield kept.union(chosen[:room])
        yield kept.union(chosen[: room - room // 2], chosen[len(chosen) - room // 2 :])
        yield kept.union(chosen[-room:])
    elif len(chosen) > room:
        yield kept
    elif places and len(chosen) + len(kept) > 1:
        yield kept.union(chosen)
    elif places:
        yield kept.union(chosen, _free_places(rules)[: 2 - len(kept)])


def _spelled(rules: TermRules, ways: Iterable[set[int]]) -> Iterator[Candidate]:
    """Yield each well-formed, allowed abbreviation that these sets of places give, once."""
    text, seen = ordinary(rules.term), {"", folded(rules.term)}
    for places in ways:
        mask = repaired_mask(text, sum(1 << at for at in places))
        candidate = candidate_of(rules.term, mask, SPARE_PROBABILITY)
        if (key := folded(candidate.abbreviation or "")) not in seen and rules.allows(candidate.abbreviation):
            seen.add(key)
            yield candidate
