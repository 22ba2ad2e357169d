"""The definition finder, cross-validated by document. With --save, it also writes the bundled weights."""

import json
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from benchmarks.common import corpora
from benchmarks.document_data import Scored, labelled_documents, written_sentences
from benchmarks.name_boundaries import made_examples
from core.documents.definitions.finder import WEIGHTS_PATH, Definition, find_definitions
from core.documents.definitions.training import Labelled, TrainingCase, choices_in, comparable, fit
from core.terms import fingerprint

FOLDS = 5
GENRES = ("filings", "filings_pdf", "news", "science", "science_pdf")


def may_train(name: str) -> bool:
    """Say whether a document may be trained on. The annual reports' licence allows scoring only."""
    return "annual_" not in name


def was_unread(name: str) -> bool:
    """Say whether the document was kept unread while the finder was designed."""
    return name.endswith(".txt") and zlib.crc32(name.encode()) % 6 == 0


def all_choices(examples: Iterable[Labelled]) -> list[TrainingCase]:
    return [choice for each in examples for choice in choices_in(each)]


def cross_validate(
    documents: Mapping[str, Scored], always: Sequence[TrainingCase]
) -> dict[str, list[Definition]]:
    """Find each document's definitions with weights fitted to the other folds and to `always`."""
    choices = {name: all_choices([each.labelled]) for name, each in documents.items() if may_train(name)}
    found = {}
    for fold in range(FOLDS):
        held_out = {name for name in documents if fingerprint(name) % FOLDS == fold}
        weights = fit(
            [*always, *(each for name in choices if name not in held_out for each in choices[name])]
        )
        found |= {name: find_definitions(documents[name].text, weights) for name in held_out}
    return found


def tally(document: Scored, found: list[Definition]) -> Counter[str]:
    """Count a document's labelled, found and right pairs. A name that is marked local is not a pair."""

    def labelled(kind: str) -> set[tuple[str, str]]:
        return {
            (comparable(full), comparable(short)) for each, full, short in document.labels if each == kind
        }

    def pairs_of(definitions: Iterable[Definition]) -> set[tuple[str, str]]:
        return {(comparable(each.full_form), comparable(each.abbreviation)) for each in definitions}

    wanted = labelled("abbr")
    covers, roles = ({short for _full, short in labelled(kind)} for kind in ("cover", "role"))
    pairs = pairs_of(each for each in found if not each.is_cover and not each.is_local)
    local = pairs_of(each for each in found if each.is_local)
    return Counter(
        wanted=len(wanted),
        right=len(pairs & wanted),
        offered=len(pairs),
        covers=len(covers),
        covers_as_pairs=sum(pair not in wanted and pair[1] in covers for pair in pairs),
        covers_told=len(
            covers & {short for _full, short in pairs_of(each for each in found if each.is_cover)}
        ),
        roles=len(roles),
        roles_told=len(roles & {short for _full, short in local}),
        wanted_as_local=len(wanted & local),
    )


def totals(documents: Mapping[str, Scored], found: Mapping[str, list[Definition]], part: str) -> Counter[str]:
    names = (name for name in documents if name.startswith(f"{part}/"))
    return sum((tally(documents[name], found[name]) for name in names), Counter())


def describe(counts: Counter[str]) -> str:
    return (
        f"{counts['wanted']} pairs, recall {counts['right'] / counts['wanted']:.1%}, "
        f"precision {counts['right'] / counts['offered']:.1%} "
        f"({counts['right'] / (counts['offered'] - counts['covers_as_pairs']):.1%} without cover terms), "
        f"{counts['covers_told']} of {counts['covers']} cover terms and "
        f"{counts['roles_told']} of {counts['roles']} local names told apart, "
        f"{counts['wanted_as_local']} more pairs found but marked local"
    )


def report(documents: Mapping[str, Scored], found: Mapping[str, list[Definition]]) -> None:
    counts = {part: totals(documents, found, part) for part in ("laws", "wikipedia", *GENRES)}
    for part, each in counts.items():
        print(f"{part}: {describe(each)}")
    recall, precision = (
        sum(counts[part]["right"] / counts[part][whole] for part in GENRES) / len(GENRES)
        for whole in ("wanted", "offered")
    )
    print(f"mean of the five genres: recall {recall:.1%}, precision {precision:.1%}")
    unread = {name: each for name, each in documents.items() if was_unread(name)}
    for part in GENRES:
        if each := totals(unread, found, part):
            print(f"unread {part}: {describe(each)}")
    print(f"unread, pooled: {describe(sum((totals(unread, found, part) for part in GENRES), Counter()))}")


def main() -> None:
    documents = labelled_documents(corpora()) | labelled_documents(corpora(), "genres")
    always = all_choices([*written_sentences(), *made_examples(corpora())])
    report(documents, cross_validate(documents, always))
    if "--save" in sys.argv:
        weights = fit(
            always + all_choices(each.labelled for name, each in documents.items() if may_train(name))
        )
        WEIGHTS_PATH.write_text(json.dumps(weights, ensure_ascii=False, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
