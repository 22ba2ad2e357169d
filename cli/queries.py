"""`search` and `patterns`."""

import argparse

from cli import options
from cli.output import progress_printer
from core.i18n import _


def register(commands: options.Commands) -> None:
    parser = options.add_command(commands, "search", _("find terms by text or pinyin"), search)
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument("--reverse", action="store_true", help=_("find what an abbreviation may stand for"))
    parser = options.add_command(commands, "patterns", _("count the tag patterns"), patterns)
    parser.add_argument("--length", type=options.positive, metavar="N", help=_("only terms of N characters"))
    parser.add_argument("--predictions", action="store_true", help=_("count predictions instead of labels"))


def search(arguments: argparse.Namespace) -> None:
    from core.formats.answers import show_answers
    from core.formats.writing.json_lines import record_json
    from db.queries.browse import Filter, find_terms
    from db.transfer.exporting import records

    with options.opened(arguments) as project:
        for record in records(project, find_terms(project, Filter(arguments.text, arguments.reverse))):
            options.print_result(
                arguments, record_json(record), f"{record.text}\t{show_answers(record.answers)}"
            )


def patterns(arguments: argparse.Namespace) -> None:
    from core.analysis.patterns import tag_patterns
    from db.learning.predictions import refresh_suggestions
    from db.queries.patterns import label_entries, prediction_entries

    with options.opened(arguments) as project:
        if arguments.predictions:
            refresh_suggestions(project, progress_printer())
        entries = (prediction_entries if arguments.predictions else label_entries)(project)
    for bar in tag_patterns(entries, arguments.length):
        as_json = {"pattern": bar.label, "count": bar.count, "of": bar.total}
        options.print_result(arguments, as_json, f"{bar.label}\t{bar.count}")
