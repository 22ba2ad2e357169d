"""The commands `segmenter generate`, `train`, `dictionary`, `apply` and `score`."""

import argparse
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from cli import options
from cli.output import print_json, progress_printer, tell
from core.i18n import _
from core.segmentation.recipe import DATA, KINDS, MAX_LINES, ParallelCorpus, Recipe

_SKIPPED_ROWS_TOLD = 20


def register(commands: options.Commands) -> None:
    summary = _("make and use word segmenters")
    group = commands.add_parser("segmenter", help=summary, description=summary)
    actions = group.add_subparsers(metavar="ACTION", required=True)

    def add(name: str, summary: str, run: Callable[[argparse.Namespace], None]) -> argparse.ArgumentParser:
        return options.add_command(actions, name, summary, run, project=False)

    parser = add("generate", _("segment the Chinese side of parallel text"), generate)
    parser.add_argument("parallel", type=Path, metavar="PARALLEL", help=_("a table, a TMX file or a PO file"))
    parser.add_argument("out", type=Path, metavar="OUT", help=_("the segmented file to write"))
    options.add_force_option(parser)
    parser.add_argument(
        "--english", type=Path, metavar="F", help=_("the English side, if it is a file of its own")
    )
    parser.add_argument(
        "--data",
        type=str.lower,
        choices=DATA,
        default="a",
        help=_("a: the segmentations that the English supports; b: all of them"),
    )
    _add_files(parser, "--lexicon", _("a general word list"))
    _add_files(parser, "--professional", _("a word list of the field, whose words win ties"))
    _add_files(parser, "--dictionary", _("an English-Chinese glossary"))
    _add_files(parser, "--synonyms", _("groups of Chinese near-synonyms"))
    parser.add_argument("--tie-break", action="store_true", help=_("settle ties by word counts"))
    parser.add_argument("--discover", action="store_true", help=_("add frequent unknown words"))
    parser.add_argument(
        "--split-compounds", action="store_true", help=_("write long dictionary words as their parts")
    )
    parser.add_argument("--no-cedict", action="store_true", help=_("use your own lexicons alone"))
    parser.add_argument(
        "--max-lines",
        type=options.positive,
        default=MAX_LINES,
        metavar="N",
        help=_("the most segmentations to write for one sentence"),
    )

    parser = add("train", _("train a segmenter on a segmented file"), train)
    parser.add_argument("segmented", type=Path, metavar="SEGMENTED", help=_("words separated by spaces"))
    parser.add_argument("model", type=Path, metavar="MODEL", help=_("the segmenter file to write"))
    options.add_force_option(parser)
    parser.add_argument(
        "--kind", type=str.lower, choices=KINDS, default="crf", help=_("a CRF or a character language model")
    )
    _add_files(parser, "--lexicon", _("a general word list"))

    parser = add("dictionary", _("make a segmenter of jieba and your word lists"), dictionary)
    parser.add_argument("word_lists", type=Path, nargs="+", metavar="WORDS", help=_("words to keep whole"))
    parser.add_argument("model", type=Path, metavar="MODEL", help=_("the segmenter file to write"))
    options.add_force_option(parser)

    parser = add("apply", _("print each line of a file segmented"), apply)
    parser.add_argument("model", type=Path, metavar="MODEL", help=_("a segmenter file"))
    parser.add_argument("file", type=Path, metavar="FILE", help=_("a text file"))

    parser = add("score", _("score a segmenter on a gold file, beside jieba"), score)
    parser.add_argument("model", type=Path, metavar="MODEL", help=_("a segmenter file"))
    parser.add_argument("gold", type=Path, metavar="GOLD", help=_("words separated by spaces"))


def _add_files(parser: argparse.ArgumentParser, option: str, summary: str) -> None:
    parser.add_argument(option, type=Path, action="append", default=[], metavar="F", help=summary)


def generate(arguments: argparse.Namespace) -> None:
    from core.segmentation import workflow

    recipe = Recipe(
        corpora=[ParallelCorpus(arguments.parallel, arguments.english)],
        data=arguments.data,
        general_words=arguments.lexicon,
        professional_words=arguments.professional,
        glossaries=arguments.dictionary,
        synonyms=arguments.synonyms,
        tie_break=arguments.tie_break,
        discover=arguments.discover,
        use_cedict=not arguments.no_cedict,
        split_compounds=arguments.split_compounds,
        max_lines=arguments.max_lines,
    )
    result = workflow.generate(recipe, arguments.out, arguments.force, report=progress_printer())
    if not arguments.json:
        for skipped in result.skipped[:_SKIPPED_ROWS_TOLD]:
            tell(skipped.describe())
        if result.skipped_count > _SKIPPED_ROWS_TOLD:
            tell(_("More rows were skipped; --json lists them."))
    options.print_result(arguments, asdict(result), result.summary())


def train(arguments: argparse.Namespace) -> None:
    from core.segmentation import workflow

    with workflow.saving(arguments.model, [arguments.segmented, *arguments.lexicon], arguments.force) as save:
        artefact = workflow.train_segmenter(
            arguments.segmented, arguments.kind, arguments.lexicon, report=progress_printer()
        )
        save(artefact)
    _print_saved(arguments, artefact.checksum)


def dictionary(arguments: argparse.Namespace) -> None:
    from core.segmentation import workflow

    with workflow.saving(arguments.model, arguments.word_lists, arguments.force) as save:
        artefact = workflow.dictionary_segmenter(arguments.word_lists)
        save(artefact)
    _print_saved(arguments, artefact.checksum)


def _print_saved(arguments: argparse.Namespace, checksum: str) -> None:
    options.print_result(
        arguments,
        {"model": arguments.model, "checksum": checksum},
        _("Wrote the segmenter {path}").format(path=arguments.model),
    )


def apply(arguments: argparse.Namespace) -> None:
    from core.segmentation import workflow

    for words in workflow.apply(workflow.read_segmenter(arguments.model), arguments.file):
        options.print_result(arguments, {"words": words}, " ".join(words))


def score(arguments: argparse.Namespace) -> None:
    from core.segmentation import workflow

    scores = {
        name: workflow.score(artefact, arguments.gold, report=progress_printer())
        for name, artefact in (("segmenter", workflow.read_segmenter(arguments.model)), ("jieba", None))
    }
    if arguments.json:
        print_json({name: each.summary() for name, each in scores.items()})
        return
    line = _("{name}: precision {precision:.1f}, recall {recall:.1f}, F1 {f1:.1f}")
    for name, each in zip((arguments.model.name, "jieba"), scores.values(), strict=True):
        print(line.format(name=name, **each.summary()))
