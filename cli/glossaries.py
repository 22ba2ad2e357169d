"""`glossary add`, `glossary list` and `glossary remove`."""

import argparse
from pathlib import Path

from cli import options
from cli.output import tell
from cli.table_options import add_table_options, chosen_table
from core.i18n import _
from db.store.location import EXTENSION, is_server


def register(commands: options.Commands) -> None:
    summary = _("attach glossaries, whose answers are shown as known")
    group = commands.add_parser("glossary", help=summary, description=summary)
    actions = group.add_subparsers(title=_("commands"), metavar="COMMAND", required=True)
    parser = options.add_command(actions, "add", _("attach a file or another project"), add)
    parser.add_argument("source", metavar="FILE", help=_("a file that import reads, or another project"))
    add_table_options(parser)
    options.add_command(actions, "list", _("list the attached glossaries"), show)
    parser = options.add_command(actions, "remove", _("detach a glossary"), remove)
    parser.add_argument("name", metavar="NAME", help=_("its name, as listed"))


def add(arguments: argparse.Namespace) -> None:
    from db.known.glossaries import attach_table
    from db.lifecycle.project_glossary import attach_project

    source = arguments.source
    with options.opened(arguments) as project:
        if is_server(source) or source.lower().endswith(EXTENSION):
            attached = attach_project(project, source)
        else:
            attached = attach_table(project, chosen_table(arguments, Path(source)))
    for row in attached.left_out:
        tell(row.describe() if row.problem else f"{row.number}: {row.text}")
    counts = {"replaced": attached.replaced, "left_out": [row.number for row in attached.left_out]}
    options.print_result(arguments, attached.glossary._asdict() | counts, attached.summary())


def show(arguments: argparse.Namespace) -> None:
    from db.known.glossaries import list_glossaries

    with options.opened(arguments) as project:
        for each in list_glossaries(project):
            options.print_result(arguments, each._asdict(), f"{each.name}\t{each.terms}")


def remove(arguments: argparse.Namespace) -> None:
    from db.known.glossaries import detach_glossary

    with options.opened(arguments) as project:
        detach_glossary(project, arguments.name)
    message = _("Detached {name}.").format(name=arguments.name)
    options.print_result(arguments, {"name": arguments.name}, message)
