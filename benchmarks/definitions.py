"""The definition finder, cross-validated by document. With --save, it also writes the bundled weights."""

import json
import sys
from collections import Counter
from collections.abc import Mapping

from benchmarks.common import corpora
from benchmarks.document_data import labelled_documents, written_sentences
from core.documents.definitions.finder import WEIGHTS_PATH, Definition, find_definitions
from core.documents.definitions.training import Labelled, choices_in, fit
from core.terms import fingerprint

FOLDS = 5


def cross_validate(documents: Mapping[str, Labelled]) -> dict[str, list[Definition]]:
    written = [choice for each in written_sentences() for choice in choices_in(each)]
    choices = {name: list(choices_in(document)) for name, document in documents.items()}
    found = {}
    for fold in range(FOLDS):
        held_out = {name for name in documents if fingerprint(name) % FOLDS == fold}
        weights = fit(
            written + [each for name in documents if name not in held_out for each in choices[name]]
        )
        found |= {name: find_definitions(documents[name].text, weights) for name in held_out}
    return found


def tally(document: Labelled, found: list[Definition]) -> Counter[str]:
    wanted = {pair for pair in document.pairs if pair[0]}
    covers = {short for full_form, short in document.pairs if not full_form}
    pairs = {each[:2] for each in found if not each.is_cover}
    return Counter(
        wanted=len(wanted),
        right=len(pairs & wanted),
        offered=len(pairs),
        covers=len(covers),
        covers_as_pairs=sum(pair not in wanted and pair[1] in covers for pair in pairs),
        covers_told=len(covers & {each.abbreviation for each in found if each.is_cover}),
    )


def describe(counts: Counter[str]) -> str:
    return (
        f"{counts['wanted']} pairs, recall {counts['right'] / counts['wanted']:.1%}, "
        f"precision {counts['right'] / (counts['offered'] - counts['covers_as_pairs']):.1%} "
        f"({counts['right'] / counts['offered']:.1%} if cover terms offered as pairs count as wrong), "
        f"{counts['covers_told']} of {counts['covers']} cover terms told apart"
    )


def main() -> None:
    documents = labelled_documents(corpora())
    found = cross_validate(documents)
    for part in ("laws", "wikipedia"):
        tallies = (tally(documents[name], found[name]) for name in documents if name.startswith(part))
        print(f"{part}: {describe(sum(tallies, Counter()))}")
    if "--save" in sys.argv:
        weights = fit(
            [each for one in (*documents.values(), *written_sentences()) for each in choices_in(one)]
        )
        WEIGHTS_PATH.write_text(json.dumps(weights, ensure_ascii=False, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
