"""The commands `glossary add`, `list`, `remove` and `restore`."""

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
    parser = options.add_command(actions, "list", _("list the attached glossaries"), show)
    parser.add_argument("--detached", action="store_true", help=_("list those that can be restored instead"))
    parser = options.add_command(actions, "remove", _("detach a glossary"), remove)
    parser.add_argument("name", metavar="NAME", help=_("its name, as listed"))
    parser = options.add_command(actions, "restore", _("bring back a detached or replaced glossary"), restore)
    parser.add_argument("name", metavar="NAME", help=_("its name, as listed"))
    parser.add_argument(
        "--number", type=options.positive, metavar="N", help=_("its number, if not the newest of that name")
    )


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
    from db.known.glossaries import list_versions

    with options.opened(arguments) as project:
        found = [each for each in list_versions(project) if each.attached != arguments.detached]
    for each in found:
        row: dict[str, object] = {"name": each.name, "terms": each.terms}
        if arguments.detached:
            row |= {"number": each.number, "added": each.added}
        options.print_result(arguments, row, "\t".join(map(str, row.values())))


def remove(arguments: argparse.Namespace) -> None:
    from db.known.glossaries import detach_glossary

    with options.opened(arguments) as project:
        detach_glossary(project, arguments.name)
    message = _("Detached {name}.").format(name=arguments.name)
    options.print_result(arguments, {"name": arguments.name}, message)


def restore(arguments: argparse.Namespace) -> None:
    from db.known.glossaries import restore_glossary

    with options.opened(arguments) as project:
        attached = restore_glossary(project, arguments.name, arguments.number)
    described = attached.glossary._asdict() | {"replaced": attached.replaced}
    options.print_result(arguments, described, attached.summary())
