"""The `lookup` command, which finds what short forms stand for."""

import argparse
import sys
from pathlib import Path

from cli import options
from cli.output import print_json, progress_printer, tell
from cli.table_options import add_table_options, chosen_table
from core.errors import UserError
from core.formats.term_lists.choices import Choices
from core.i18n import _
from core.terms import checked_text


def register(commands: options.Commands) -> None:
    summary = _("find what short forms stand for")
    parser = options.add_command(commands, "lookup", summary, lookup, project=False)
    parser.add_argument("short_forms", nargs="*", metavar="SHORT")
    parser.add_argument("--input", type=Path, metavar="FILE", help=_("a list or spreadsheet of short forms"))
    parser.add_argument("--project", help=_("look in this project's labels, glossaries, documents and terms"))
    parser.add_argument("--among", type=Path, metavar="FILE", help=_("look in this list of full forms"))
    parser.add_argument("--among-sheet", metavar="SHEET", help=_("the sheet of that list"))
    parser.add_argument(
        "--top", type=options.positive, default=5, metavar="K", help=_("matches for each short form")
    )
    parser.add_argument("--out", type=Path, help=_("write the input with the matches beside it"))
    options.add_force_option(parser)
    add_table_options(parser, _("the column of short forms, from 1"))


def lookup(arguments: argparse.Namespace) -> int:
    from core.formats.term_lists.reading import read_term_list
    from core.lookup import sheets
    from core.lookup.matching import look_up
    from core.outputs import Output
    from db.known.full_forms import full_forms

    if not arguments.short_forms and arguments.input is None:
        raise UserError(_("Give some short forms, or a file with --input."))
    if arguments.out and (arguments.input is None or arguments.short_forms):
        raise UserError(_("--out writes the input sheet, so give the short forms with --input alone."))
    shorts = [checked_text(each) for each in arguments.short_forms]
    table = arguments.input and chosen_table(arguments, arguments.input, reading=sheets.as_short_forms)
    in_file, lost = sheets.short_forms_in(table) if table else ([], [])
    shorts += in_file
    for row in lost:
        tell(row.describe())
    among = arguments.among and read_term_list(arguments.among, Choices(arguments.among_sheet))
    listed = list(sheets.statements_in(among.terms_only())) if among else []
    if arguments.project:
        with options.opened(arguments) as project:
            own = full_forms(project, listed)
    else:
        own = full_forms(None, listed)
    found = look_up(shorts, own, arguments.top, progress_printer())
    if arguments.out:
        outcomes = dict(zip(shorts, map(sheets.outcome_of, found), strict=True))
        for remark in sheets.write_matches(Output(arguments.out, arguments.force), table, outcomes):
            tell(remark)
        tell(f"{arguments.out.name}: {sheets.summary(outcomes)}")
    for short, matches in zip(shorts, found, strict=True):
        if arguments.json:
            print_json({"abbreviation": short, "matches": [each._asdict() for each in matches]})
        elif not arguments.out:
            cells = [f"{each.full_form} {each.probability:.2f} ({each.source})" for each in matches]
            sys.stdout.write("\t".join([short, *(cells or [_("No match")])]) + "\n")
    return int(any(row.problem for row in lost))
