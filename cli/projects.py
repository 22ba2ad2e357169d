"""The commands `train`, `check`, `backup`, `restore` and `copy`."""

import argparse
from pathlib import Path

from cli import options
from cli.output import progress_printer, tell
from cli.sharing import add_sharing_options, print_contents, tell_contents
from core.errors import UserError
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
    add_sharing_options(parser)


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
    text = "\n".join([outcome.summary(), *outcome.score_lines()])
    options.print_result(arguments, described | scores | {"active": outcome.activated}, text)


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
    from db.lifecycle.contents import copy_contents
    from db.lifecycle.new_store import refuse_existing
    from db.lifecycle.sharing import save_copy
    from db.store.location import is_server, shown

    if arguments.no_examples and (arguments.whole or arguments.with_documents):
        raise UserError(
            _("--no-examples cannot go with --whole or --with-documents, which keep the documents.")
        )
    with options.opened(arguments) as project:
        refuse_existing(arguments.target)
        sentences = None
        if arguments.whole and arguments.preview:
            options.print_result(arguments, {"whole": True}, _("Everything, as in a backup."))
            return
        if not arguments.whole:
            with_sentences = not (arguments.no_examples or arguments.with_documents)
            contents = copy_contents(project, with_sentences, is_server(arguments.target))
            contents = contents.carrying(with_sentences, arguments.with_documents)
            if arguments.preview:
                print_contents(arguments, contents)
                return
            tell_contents(contents)
            sentences = contents.sentences
        save_copy(
            project,
            arguments.target,
            arguments.whole,
            progress_printer(),
            arguments.with_documents,
            sentences,
        )
    target = shown(arguments.target)
    options.print_result(arguments, {"copy": target}, _("Copied to {name}").format(name=target))
