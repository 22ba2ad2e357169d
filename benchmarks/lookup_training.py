"""Fit the weights of the look-up on made-up lists, from the training data alone.

python -m benchmarks.lookup_training
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks import datasets
from core.lookup.index import Index, spelling
from core.lookup.pairs import TABLE_SIZE, Habits, align, describe
from core.lookup.scorer import ABSENT_SHARE, WEIGHTS_PATH, MatchScorer, habits_of
from core.softmax import Choices, minimum
from core.terms import Example

Pair = tuple[str, str]
# The corpora hold almost no short forms with a character that the full form lacks. Real sheets do.
REWORDED_SHARE = 0.1
DRAWS, UNITS, STEPS, PRECISION, LEAST_COUNT = 2, 16, 250, 6.0, 10


def pairs_of(examples: Sequence[Example]) -> list[Pair]:
    return [(each.form.text, answer) for each in examples for answer in each.answers if answer]


def character_counts(pairs: Sequence[Pair]) -> np.ndarray:
    seen: Counter[str] = Counter()
    kept: Counter[str] = Counter()
    for full, short in ((spelling(full), spelling(short)) for full, short in pairs):
        seen.update(full)
        kept.update(full[place] for place in set(align(short, full)) if place >= 0)
    common = [each for each in sorted(seen) if seen[each] >= LEAST_COUNT and ord(each) < TABLE_SIZE]
    return np.array([[ord(each), seen[each], kept[each]] for each in common])


def made_up_lists(
    names: list[Pair], terms: list[Pair], styles: list[list[Pair]], chance: random.Random
) -> Iterator[tuple[list[Pair], int]]:
    """Yield lists of many sizes and kinds, each with the number of short forms to look up in it."""
    for style in styles:
        yield style, len(style)
        yield chance.sample(style, chance.choice((3, 8, 20))), 10
    by_ending = defaultdict(list)
    for pair in names:
        by_ending[pair[0][-2:]].append(pair)
    for alike in sorted(by_ending.values(), key=len)[-40:]:
        yield alike, 80
    # Neighbours in alphabetical order begin alike, and so are hard to tell apart.
    for ordered in (sorted(names), sorted(terms)):
        for start in chance.sample(range(len(ordered) - 200), 15):
            yield ordered[start : start + 200], 50
    yield [pair for style in styles for pair in style], 1500
    yield names, 1000
    yield terms, 1000
    for size in (5, 30, 200, 1000) * 4:
        yield chance.sample(terms, size), 50


def reworded(short: str, pairs: Sequence[Pair], chance: random.Random) -> str:
    """Return the short form, now and then with a character or two of another one put in."""
    if len(short) < 3 or chance.random() > REWORDED_SHARE:
        return short
    count, other = chance.randint(1, 1 + len(short) // 6), chance.choice(pairs)[1]
    at, start = chance.randrange(len(short)), chance.randrange(len(other))
    return short[:at] + other[start : start + count] + short[at + chance.randint(0, count) :]


def choices_in(
    pairs: list[Pair], asked: int, habits: Habits, terms: list[Pair], chance: random.Random
) -> Iterator[tuple[np.ndarray, list[bool]]]:
    """Yield each short form's options and which are right, after some full forms have been taken out."""
    listed = [full for full in dict(pairs) if chance.random() > ABSENT_SHARE] or [pairs[0][0]]
    shorts = list(dict.fromkeys(short for _full, short in chance.sample(pairs, min(asked, len(pairs)))))
    typed = [reworded(each, terms, chance) for each in shorts]
    found, right = describe(Index(listed), typed, habits), set(pairs)
    for number in np.unique(found.shorts):
        own = found.shorts == number
        yield found.features[own], [(listed[form], shorts[number]) in right for form in found.forms[own]]


def fit(counts: np.ndarray, options: list[tuple[np.ndarray, list[bool]]]) -> MatchScorer:
    features = np.concatenate([each for each, _right in options])
    # Each choice ends with "not in the list", whose score is 0.
    right = np.concatenate([[*marks, not any(marks)] for _features, marks in options])
    is_form = np.concatenate([[True] * len(marks) + [False] for _features, marks in options])
    choices = Choices([len(marks) + 1 for _features, marks in options], right)
    size = features.shape[1] + 1

    def scorer_of(weights: np.ndarray) -> MatchScorer:
        linear, hidden, output = np.split(weights, [size, size * (UNITS + 1)])
        return MatchScorer(counts, mean, scale, linear, hidden.reshape(size, UNITS), output)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scorer = scorer_of(weights.astype(np.float32))
        units, scores = np.tanh(inputs @ scorer.hidden), np.zeros(len(right))
        scores[is_form] = inputs @ scorer.linear + units @ scorer.output
        value, errors = choices.loss(scores)
        errors = np.where(np.abs(errors) < 1e-9, 0, errors)[is_form].astype(np.float32)
        inner = errors[:, None] * scorer.output * (1 - units * units)
        gradient = np.concatenate([errors @ inputs, (inputs.T @ inner).ravel(), errors @ units])
        return value + PRECISION * weights @ weights / 2, gradient + PRECISION * weights

    mean, scale = features.mean(axis=0, dtype=float), features.std(axis=0, dtype=float)
    start = np.random.default_rng(0).normal(0, 0.1, size * (UNITS + 1) + UNITS)
    inputs = scorer_of(start).inputs(features).astype(np.float32)
    return scorer_of(minimum(loss, start, STEPS))


def main() -> None:
    chance = random.Random(0)
    names, terms = pairs_of(datasets.names("train")), pairs_of(datasets.pku("train"))
    styles = [pairs_of(each) for each in datasets.styles().values()]
    counts = character_counts(names + terms + [pair for style in styles for pair in style])
    habits = habits_of(counts)
    options = [
        choice
        for _draw in range(DRAWS)
        for pairs, asked in made_up_lists(names, terms, styles, chance)
        for choice in choices_in(pairs, asked, habits, terms, chance)
    ]
    fit(counts, options).save(WEIGHTS_PATH)
    print(f"Fitted on {len(options):,} short forms.")


if __name__ == "__main__":
    main()
