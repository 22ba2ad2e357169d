"""The commands `model export` and `model import`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from cli import options
from cli.output import progress_printer, tell
from core.i18n import _

if TYPE_CHECKING:
    from db.learning.model_files import Travelled


def register(commands: options.Commands) -> None:
    summary = _("move a model between projects, as one file")
    actions = commands.add_parser("model", help=summary, description=summary).add_subparsers(
        metavar="ACTION", required=True
    )
    parser = options.add_command(
        actions, "export", _("write the active model and its labels to a file"), export_file
    )
    parser.add_argument("out", type=Path, metavar="OUT")
    options.add_force_option(parser)
    parser = options.add_command(actions, "import", _("make a model file the active model"), import_file)
    parser.add_argument("file", type=Path, metavar="FILE")


def export_file(arguments: argparse.Namespace) -> None:
    from db.learning.model_files import contents_notice, export_model

    with options.opened(arguments) as project:
        outcome = export_model(project, arguments.out, arguments.force, progress_printer())
        tell(contents_notice(project))
    text = _("Wrote model {name} to {path}. Labelled terms in it: {count:,}")
    _print(
        arguments, outcome, text.format(name=outcome.model.title, path=arguments.out, count=outcome.labels)
    )


def import_file(arguments: argparse.Namespace) -> None:
    from core.models.model_file import open_model_file
    from db.learning.model_files import imported_notice, keep_model

    # The file is read first, so that a bad one leaves no empty project behind.
    file, _model = open_model_file(arguments.file, progress_printer())
    with options.opened_for_change(arguments.project) as project:
        outcome = keep_model(project, file, arguments.file.name)
    _print(arguments, outcome, imported_notice(outcome))


def _print(arguments: argparse.Namespace, outcome: "Travelled", text: str) -> None:
    info = outcome.model
    as_json = {"id": info.id, "model": info.kind, "starter": info.starter, "labels": outcome.labels}
    options.print_result(arguments, as_json, text)
