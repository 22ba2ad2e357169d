"""Arguments that several commands share. Heavy imports wait until a command runs."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from cli.output import print_json, progress_printer, tell
from core.errors import UserError
from core.i18n import _
from core.models.kinds import DEFAULT_KIND, DEFAULT_STARTER, KINDS, STARTERS
from db.learning.preloading import preload_model

if TYPE_CHECKING:
    from core.models.base import Predictor
    from db.store.project import Project

Commands = argparse._SubParsersAction


def add_command(
    commands: Commands,
    name: str,
    summary: str,
    run: Callable[[argparse.Namespace], int | None],
    project: bool = True,
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    if project:
        parser.add_argument("project", metavar="PROJECT", help=_("a project file or a postgresql:// URL"))
    parser.add_argument("--json", action="store_true", help=_("print JSON"))
    parser.set_defaults(run=run)
    return parser


def print_result(arguments: argparse.Namespace, as_json: object, as_text: str) -> None:
    if arguments.json:
        print_json(as_json)
    else:
        print(as_text)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(_("give a whole number from 1 up"))
    return int(text)


def opened(arguments: argparse.Namespace) -> "Project":
    from db.lifecycle.opening import open_project

    return open_project(arguments.project, report=progress_printer())


def opened_for_change(location: str, starter: str | None = None) -> "Project":
    """Open a project to change it: create it if it is missing, and back it up if that is due."""
    from db.lifecycle.backups import back_up_if_due
    from db.lifecycle.format_version import exists
    from db.lifecycle.opening import create_project, open_project

    if not exists(location):
        project = create_project(location, starter or DEFAULT_STARTER)
        tell(_("Created the project {name}").format(name=project.shown))
        return project
    project = open_project(location, report=progress_printer())
    back_up_if_due(project)
    return project


def add_model_options(parser: argparse.ArgumentParser, project: bool = True) -> None:
    if project:
        parser.add_argument(
            "--project",
            help=_("use this project's suggestions, or with --model its newest model of that kind"),
        )
        parser.add_argument(
            "--model-file", type=Path, metavar="FILE", help=_("use a model that was exported")
        )
    parser.add_argument("--model", choices=KINDS, help=_("the kind of model"))
    parser.add_argument("--starter", choices=STARTERS, help=_("the bundled model to start from"))


def chosen_model(arguments: argparse.Namespace) -> "Predictor":
    """Return the model that is named, alone, or else the suggester of the project or of the model file."""
    if arguments.model_file:
        from core.models.model_file import open_model_file
        from core.suggesting.assembling import predictor_of_file

        if arguments.model or arguments.starter:
            raise UserError(_("--model-file names the model, so leave out --model and --starter."))
        return predictor_of_file(*open_model_file(arguments.model_file, progress_printer()))
    if arguments.project is None:
        from core.models.starters import load_starter

        return load_starter(arguments.starter or DEFAULT_STARTER, arguments.model or DEFAULT_KIND)
    if arguments.starter:
        raise UserError(_("Give --project or --starter, not both."))
    if not arguments.model:
        preload_model(arguments.project)
    from db.learning.rebuilding import rebuild
    from db.learning.stored_models import choose_model, load_model
    from db.learning.suggesting import current_suggester

    with opened(arguments) as project:
        if not arguments.model:
            return current_suggester(project, progress_printer())
        info = choose_model(project, arguments.model)
        if rebuild(project, info, progress_printer()):
            raise UserError(_("Choose another model, or train a new one."))
        return load_model(project, info)


def add_force_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help=_("replace the output file, whatever it holds"))
