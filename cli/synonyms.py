"""The `shared` command, and the options of a synonym export."""

import argparse
from typing import TYPE_CHECKING

from cli import options
from core.errors import UserError
from core.formats.writing.records import SynonymChoices
from core.i18n import _

if TYPE_CHECKING:
    from db.store.project import Project


def register(commands: options.Commands) -> None:
    options.add_command(commands, "shared", _("list abbreviations that several terms share"), shared)


def shared(arguments: argparse.Namespace) -> None:
    from core.formats.writing.synonyms import shared_abbreviations
    from db.transfer.exporting import ONLY_FINISHED
    from db.transfer.synonyms import abbreviations_of

    with options.opened(arguments) as project:
        found = shared_abbreviations(abbreviations_of(project, ONLY_FINISHED, with_local_names=True))
    for abbreviation, terms in found.items():
        as_json = {"abbreviation": abbreviation, "full_forms": terms}
        options.print_result(arguments, as_json, "\t".join([abbreviation, *terms]))


def add_synonym_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--one-way", action="store_true", help=_("in synonyms, let only abbreviations find their full forms")
    )
    parser.add_argument(
        "--leave-out",
        action="append",
        default=[],
        metavar="[TERM=]ANSWER",
        help=_("leave an answer out of the synonyms; may be repeated"),
    )


def chosen_synonyms(arguments: argparse.Namespace, project: "Project") -> SynonymChoices:
    from db.transfer.exporting import ONLY_FINISHED
    from db.transfer.synonyms import abbreviations_of

    omitted: set[tuple[str, str]] = set()
    abbreviations = (
        abbreviations_of(project, ONLY_FINISHED, with_local_names=True) if arguments.leave_out else {}
    )
    for typed in arguments.leave_out:
        pairs = {
            (term, answer)
            for term, answers in abbreviations.items()
            for answer in answers
            if typed in (answer, f"{term}={answer}")
        }
        if not pairs:
            raise UserError(
                _("“{text}” is no answer in this project. Write ANSWER or TERM=ANSWER.").format(text=typed)
            )
        omitted |= pairs
    return SynonymChoices(arguments.one_way, frozenset(omitted))
