"""How well the suggester uses a language model's replies, before and after labels measure them.

Each list starts as a project with the ten labels that the model was shown. With `--made-up`, the replies are
made up, at several accuracies and over other lists. Tune core/suggesting/trust.py on those alone.
"""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from statistics import mean

from benchmarks import datasets
from benchmarks.accuracy import unseen_by
from benchmarks.adaptation import at_random
from benchmarks.driving import scratch_home
from core.formats.term_lists.reading import pasted_term_list
from core.models.scoring import evaluate
from core.models.starters import load_starter
from core.terms import Answer, Example, Form
from db.asking.pasting import take_reply
from db.learning.suggesting import current_suggester
from db.lifecycle.opening import create_project
from db.store.project import Project
from db.transfer.importing import import_table

LISTS = ("taiwan_companies", "funds", "taiwan_clinics", "taiwan_laws")
DRAWS, MORE_LABELS = 5, 30
COLUMNS = ("Replies", "Offline", "Together", "Replies", "Offline", "Together", "Random")

Replies = Mapping[str, Answer]


def add(project: Project, examples: Sequence[Example], labelled: bool) -> None:
    rows = (f"{each.form.text}\t{(each.answers[0] or 'NULL') * labelled}\n" for each in examples)
    import_table(project, pasted_term_list("全称\t简称\n" + "".join(rows)))


def score(
    folder: Path, shown: Sequence[Example], asked: Sequence[Example], replies: Replies, labels: int
) -> tuple[float, float]:
    """Read the replies and label some terms. Return the accuracy on the rest, and confidence minus that."""
    path = folder / "project.jiancheng"
    path.unlink(missing_ok=True)
    with create_project(path) as project:
        add(project, shown, True)
        add(project, asked, False)
        if replies:
            take_reply(project, "", "".join(f"{text} → {each or 'NULL'}\n" for text, each in replies.items()))
        if labels:
            add(project, asked[:labels], True)
        scores = evaluate(current_suggester(project), asked[labels:])
    stated = sum(confidence for _rows, _right, confidence in scores.bins)
    return 100 * scores.right / scores.rows, 100 * (stated - scores.right) / scores.rows


def alone(asked: Sequence[Example], replies: Replies) -> tuple[float, float]:
    return 100 * mean(replies[each.form.text] in each.answers for each in asked), 0


def measure(
    folder: Path, shown: Sequence[Example], asked: Sequence[Example], replies: Replies, draws: int
) -> list[tuple[float, float]]:
    at_once = [alone(asked, replies), *(score(folder, shown, asked, each, 0) for each in ({}, replies))]
    later = []
    for random in map(Random, range(draws)):
        order = random.sample(asked, len(asked))
        nonsense = {each.form.text: at_random(each, random).answers[0] for each in asked}
        scores = (score(folder, shown, order, each, MORE_LABELS) for each in ({}, replies, nonsense))
        later.append([alone(order[MORE_LABELS:], replies), *scores])
    return at_once + averaged(later)


def averaged(rows: Sequence[Sequence[tuple[float, float]]]) -> list[tuple[float, float]]:
    return [tuple(map(mean, zip(*cells, strict=True))) for cells in zip(*rows, strict=True)]


def show(title: str, cells: Sequence[tuple[float, float]]) -> None:
    print(f"{title:24}", *(f"{right:6.1f} ({gap:+5.1f})" for right, gap in cells), flush=True)


def real(folder: Path) -> None:
    by_list = []
    for name in LISTS:
        truth = {each.form.text: each for each in datasets.real_list(name)}
        rows = datasets.rows(f"replies/{name}.tsv")
        shown = [Example(Form(text), (answer,)) for kind, text, answer in rows if kind == "example"]
        replies = {text: answer for kind, text, answer in rows if kind == "reply"}
        by_list.append(measure(folder, shown, [truth[text] for text in replies], replies, DRAWS))
        show(name, by_list[-1])
    show("Mean", averaged(by_list))


def made_up(folder: Path) -> None:
    """Score made-up replies of three accuracies.

    A wrong reply is one of the starter's likelier wrong answers, as a real model's usually is.
    """
    lists = [datasets.real_list(name) for name in ("official_terms", "football_clubs")]
    lists = [unseen_by("general", each) for each in (*lists, datasets.names("dev"), datasets.cedict_pairs())]
    starter = load_starter("general")
    for accuracy in (0.3, 0.6, 0.85):
        by_list = []
        for examples in lists:
            random = Random(1)
            sample = random.sample([each for each in examples if len(each.form.text) > 2], 130)
            shown, asked, replies = sample[:10], sample[10:], {}
            for each, ranked in zip(asked, starter.predict([each.form for each in asked], 6), strict=True):
                wrong = [rival.abbreviation for rival in ranked if rival.abbreviation not in each.answers]
                replies[each.form.text] = random.choice(each.answers if random.random() < accuracy else wrong)
            by_list.append(measure(folder, shown, asked, replies, 1))
        show(f"{accuracy:.0%} right", averaged(by_list))


if __name__ == "__main__":
    print(f"{'':25}{'Straight after reading':45}After {MORE_LABELS} more labels")
    print(f"{'Right (confidence gap)':24}", *(f"{title:>14}" for title in COLUMNS))
    with scratch_home() as home:
        (made_up if "--made-up" in sys.argv else real)(home)
