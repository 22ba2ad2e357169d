"""`import` and `export`."""

import argparse
from dataclasses import asdict
from pathlib import Path

from cli import options
from cli.output import print_json, progress_printer, tell
from core.errors import UserError
from core.i18n import _
from core.models.kinds import STARTERS
from core.terms import checked_name

FORMATS = ("xlsx", "csv", "tsv", "jsonl", "pku", "tags", "synonyms")


def register(commands: options.Commands) -> None:
    parser = options.add_command(commands, "import", _("add terms and answers from a file"), import_file)
    parser.add_argument("file", type=Path, metavar="FILE", help=_("a file, or the folder of the PKU corpus"))
    parser.add_argument("--annotator", metavar="NAME", help=_("count the answers as this person's votes"))
    parser.add_argument("--starter", choices=STARTERS, help=_("the starter, if the project is new"))
    options.add_table_options(parser)

    parser = options.add_command(commands, "export", _("write the terms to a file"), export_file)
    parser.add_argument("out", type=Path, metavar="OUT", help=_("its extension picks the format"))
    parser.add_argument("--format", choices=FORMATS, help=_("the format, whatever the extension"))
    parser.add_argument("--predictions", action="store_true", help=_("add the model's predictions"))
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--finished", action="store_true", help=_("only terms that have an answer"))
    which.add_argument(
        "--own-sheet",
        nargs="?",
        const="",
        metavar="NAME",
        help=_("fill in an imported file; the latest by default"),
    )


def import_file(arguments: argparse.Namespace) -> None:
    from core.formats.table import describe_problem
    from db.transfer.importing import import_pku_corpus, import_table, pku_tables

    annotator = None if arguments.annotator is None else checked_name(arguments.annotator)
    # The file is read first, so that a bad one leaves no empty project behind.
    if arguments.file.is_dir():
        tables = pku_tables(arguments.file)
        with options.opened_for_change(arguments.project, arguments.starter) as project:
            report = import_pku_corpus(project, tables, progress_printer())
    else:
        table = options.chosen_table(arguments, arguments.file)
        next(table.rows(), None)
        with options.opened_for_change(arguments.project, arguments.starter) as project:
            report = import_table(project, table, annotator, report=progress_printer())
    if not arguments.json:
        for rejection in report.rejected:
            tell(describe_problem(*rejection))
    rejected = [rejection._asdict() for rejection in report.rejected]
    options.print_result(arguments, vars(report) | {"rejected": rejected}, report.summary())


def export_file(arguments: argparse.Namespace) -> None:
    from db.transfer.exporting import EVERYTHING, ONLY_FINISHED, export_own_sheet, export_terms
    from db.transfer.sheets import list_sheets

    with options.opened(arguments) as project:
        if arguments.own_sheet is None:
            wanted = ONLY_FINISHED if arguments.finished else EVERYTHING
            report = export_terms(
                project, arguments.out, wanted, arguments.format, arguments.predictions, progress_printer()
            )
        else:
            sheets = [
                sheet for sheet in list_sheets(project) if Path(arguments.own_sheet).name in ("", sheet.name)
            ]
            if not sheets:
                raise UserError(_("No such file was imported into this project."))
            report = export_own_sheet(
                project, arguments.out, sheets[-1], arguments.predictions, progress_printer()
            )
    tell(report.summary())
    if arguments.json:
        print_json(asdict(report))
