"""`train`, `check`, `backup`, `restore` and `copy`."""

import argparse
from pathlib import Path

from cli import options
from cli.output import progress_printer, tell
from core.i18n import _


def register(commands: options.Commands) -> None:
    parser = options.add_command(commands, "train", _("train a model on the project's labels"), train)
    options.add_model_options(parser, project=False)
    parser.add_argument(
        "--activate", action="store_true", help=_("use the new model whatever the dev terms show")
    )
    options.add_command(commands, "check", _("verify a project"), check)
    options.add_command(commands, "backup", _("back a project up now"), backup)
    parser = options.add_command(commands, "restore", _("list the backups, or go back to one"), restore)
    parser.add_argument("backup", type=Path, nargs="?", metavar="BACKUP")
    parser = options.add_command(
        commands, "copy", _("save a snapshot of a project, in a file or on a server"), copy
    )
    parser.add_argument("target", metavar="TARGET", help=_("a new file, or the URL of an empty database"))
    parser.add_argument("--whole", action="store_true", help=_("keep everything, as a backup does"))
    parser.add_argument("--with-documents", action="store_true", help=_("include the documents' whole text"))


def train(arguments: argparse.Namespace) -> None:
    from db.learning.stored_models import activate_model
    from db.learning.training import retrain

    with options.opened(arguments) as project:
        outcome = retrain(project, arguments.model, arguments.starter, progress_printer())
        if arguments.activate:
            activate_model(project, outcome.model)
            outcome = outcome._replace(activated=True)
    info = outcome.model
    described = {"id": info.id, "model": info.kind, "starter": info.starter, "trained_on": info.trained_on}
    scores = {split: counts.summary() for split, counts in info.scores.items()}
    options.print_result(arguments, described | scores | {"active": outcome.activated}, outcome.summary())


def check(arguments: argparse.Namespace) -> int:
    from db.lifecycle.checking import check_project

    with options.opened(arguments) as project:
        problems = check_project(project, progress_printer())
    text = "\n".join(problems) or _("The project is sound.")
    options.print_result(arguments, {"ok": not problems, "problems": problems}, text)
    return int(bool(problems))


def backup(arguments: argparse.Namespace) -> None:
    from db.lifecycle.backups import back_up

    with options.opened(arguments) as project:
        path = back_up(project, report=progress_printer())
    options.print_result(arguments, {"backup": str(path)}, str(path))


def restore(arguments: argparse.Namespace) -> None:
    from db.lifecycle import restoring
    from db.lifecycle.backups import list_backups

    if arguments.backup is None:
        backups = list_backups(arguments.project)
        for each in backups:
            options.print_result(arguments, {"backup": str(each.path), "reason": each.reason}, str(each.path))
        tell(
            _("To restore one, give its path after the project.")
            if backups
            else _("There are no backups yet.")
        )
        return
    saved = restoring.restore(arguments.project, arguments.backup)
    options.print_result(arguments, {"saved": saved and str(saved)}, restoring.describe(saved))


def copy(arguments: argparse.Namespace) -> None:
    from db.documents.confidentiality import sharing_notice
    from db.lifecycle.sharing import save_copy
    from db.store.location import shown

    with options.opened(arguments) as project:
        if not (arguments.whole or arguments.with_documents) and (notice := sharing_notice(project)):
            tell(notice)
        save_copy(project, arguments.target, arguments.whole, progress_printer(), arguments.with_documents)
    target = shown(arguments.target)
    options.print_result(arguments, {"copy": target}, _("Copied to {name}").format(name=target))
