"""How near a fill's estimate is to the truth, and how often a sample's interval covers it.

Each draw imports a whole list with 100 of its labels into a new project. The estimate is scored with random
labels. The sample is scored on the sorted list with its first 100 labelled, where no estimate can be trusted.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import mean

from benchmarks import datasets
from benchmarks.accuracy import unseen_by
from benchmarks.driving import scratch_home
from core.analysis.audit import SAMPLE_SIZE, Fate, measure
from core.formats.term_lists.reading import pasted_term_list
from core.terms import Example
from db.history.terms import read_terms
from db.labelling.filling import Offer, make_offer
from db.lifecycle.opening import create_project
from db.store.project import Project
from db.transfer.importing import import_table

LABELS, DRAWS, SAMPLES = 100, 5, 2000
THRESHOLDS = (0, 0.5, 0.8)
TARGET_POINTS = 6


@contextmanager
def project_with(folder: Path, examples: Sequence[Example]) -> Iterator[Project]:
    """Yield a new project that has these terms in sorted order, with labels for the first that are given."""
    labels = {each.form.text: each.answers[0] for each in examples[:LABELS]}
    rows = (f"{text}\t{labels.get(text, '')}\n" for text in sorted(each.form.text for each in examples))
    path = folder / "project.jiancheng"
    path.unlink(missing_ok=True)
    with create_project(path) as project:
        import_table(project, pasted_term_list("全称\t简称\n" + "".join(rows)))
        yield project


def offer_and_truth(folder: Path, examples: Sequence[Example]) -> tuple[Offer, dict[int, bool]]:
    """Return the offer, and whether each of its suggestions is right."""
    answers = {each.form.text: each.answers for each in examples}
    with project_with(folder, examples) as project:
        offer = make_offer(project)
        found = read_terms(project, list(offer.suggested))
    return offer, {term.id: offer.suggested[term.id].abbreviation in answers[term.text] for term in found}


def show_estimates(draws: Sequence[tuple[Offer, Mapping[int, bool]]], least: float) -> None:
    prices, truths, gaps, covered = [], [], [], 0
    for offer, is_right in draws:
        price, right = offer.price(least), sum(is_right[each] for each in offer.chosen(least))
        if price.is_supported and price.expected_right is not None:
            prices.append(price)
            truths.append(100 * right / price.filled)
            gaps.append(price.expected_right - truths[-1])
            covered += price.expected.fewest <= price.filled - right <= price.expected.most
    if not gaps:
        print(f"  at least {least:.0%}: too few labels in every draw")
        return
    print(
        f"  at least {least:.0%}: fills {mean(each.filled for each in prices):,.0f},",
        f"{mean(truths):.1f}% right;",
        f"estimate {mean(gaps):+.1f} on average, worst {max(gaps, key=abs):+.1f};",
        f"within {TARGET_POINTS} points in {sum(abs(gap) <= TARGET_POINTS for gap in gaps)} of {len(gaps)},",
        f"its range covers in {covered}",
    )


def coverage(offer: Offer, is_right: Mapping[int, bool], done: int, least_sure: float = 0) -> float:
    """Return how often the interval covers, with `done` of the sample and a share of the rest checked."""
    term_ids, chance, covered = (
        sorted(is_right, key=lambda each: offer.suggested[each].confidence),
        Random(0),
        [],
    )
    chosen = set(term_ids[: int(least_sure * len(term_ids))])
    for _sample in range(SAMPLES):
        chance.shuffle(term_ids)
        checked = chosen.union(term_ids[:done])
        fates = [
            (Fate.RIGHT if is_right[each] else Fate.WRONG) if each in checked else Fate.UNCHECKED
            for each in term_ids
        ]
        wrong = sum(not is_right[each] for each in term_ids if each not in checked)
        measured = measure(fates, SAMPLE_SIZE)
        covered.append(measured is not None and measured.fewest_wrong <= wrong <= measured.most_wrong)
    return 100 * mean(covered)


def show_sample(offer: Offer, is_right: Mapping[int, bool]) -> None:
    # A short list must keep some answers unchecked, or there is nothing to measure.
    done = min(SAMPLE_SIZE, len(is_right) // 2)
    price = offer.price(0)
    print(
        f"  sorted: {100 * mean(is_right.values()):.1f}% right, {price.expected_right:.1f}% expected;",
        f"{price.filled - sum(is_right.values())} wrong,",
        f"{price.expected.fewest}-{price.expected.most} expected;",
        f"a sample of {done} covers {coverage(offer, is_right, done):.1f} times in 100,",
        f"{coverage(offer, is_right, max(done // 2, 10)):.1f} half done,",
        f"{coverage(offer, is_right, done, 0.2):.1f} with the least sure fifth checked too",
        flush=True,
    )


def main(folder: Path) -> None:
    for name in datasets.SCORING_LISTS:
        examples = unseen_by("general", datasets.real_list(name))
        print(f"{name} ({len(examples):,})")
        shuffled = (Random(seed + 1).sample(examples, len(examples)) for seed in range(DRAWS))
        draws = [offer_and_truth(folder, each) for each in shuffled]
        for least in THRESHOLDS:
            show_estimates(draws, least)
        show_sample(*offer_and_truth(folder, sorted(examples, key=lambda each: each.form.text)))


if __name__ == "__main__":
    with scratch_home() as home:
        main(home)
