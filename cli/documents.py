"""`documents`, `mine` and `concordance`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from cli import options
from cli.output import progress_printer, tell
from cli.table_options import add_encoding_option
from core.errors import UserError
from core.i18n import _

if TYPE_CHECKING:
    from core.documents.readers.catalogue import Refusal
    from core.documents.readers.source import Columns


def register(commands: options.Commands) -> None:
    summary = _("add, list and remove documents")
    group = commands.add_parser("documents", help=summary, description=summary)
    actions = group.add_subparsers(metavar="ACTION", required=True)
    _add_paths(options.add_command(actions, "add", _("add files, or folders with all under them"), add))
    options.add_command(actions, "list", _("list the documents"), list_all)
    parser = options.add_command(actions, "remove", _("remove documents"), remove)
    parser.add_argument("names", nargs="+", metavar="DOCUMENT", help=_("a path, a file name or a number"))
    options.add_command(actions, "terms", _("list frequent noun phrases that are not yet terms"), new_terms)

    parser = options.add_command(commands, "mine", _("find the pairs that files define"), mine, project=False)
    _add_paths(parser)
    parser.add_argument("--cover-terms", action="store_true", help=_("also list names for lists and clauses"))

    parser = options.add_command(commands, "concordance", _("show a text's uses in context"), concordance)
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument(
        "--sort", choices=("document", "left", "right"), default="document", help=_("the order of the lines")
    )
    parser.add_argument("--out", type=Path, metavar="OUT", help=_("write a table instead: xlsx, CSV or TSV"))
    options.add_force_option(parser)


def _add_paths(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    add_encoding_option(parser)
    parser.add_argument(
        "--column", type=options.positive, metavar="N", help=_("a sheet's column of text, from 1")
    )
    parser.add_argument(
        "--count-column", type=options.positive, metavar="N", help=_("a sheet's column of counts, from 1")
    )


def _columns(arguments: argparse.Namespace) -> "Columns":
    from core.documents.readers.source import Columns

    if arguments.count_column and not arguments.column:
        raise UserError(_("Give --column as well as --count-column."))
    return Columns(*(number and number - 1 for number in (arguments.column, arguments.count_column)))


def _tell_refusal(refusal: "Refusal") -> None:
    tell(f"{refusal.document}: {refusal.reason}")


def add(arguments: argparse.Namespace) -> int:
    from db.documents.library import add_documents

    columns, paths = _columns(arguments), [path.absolute() for path in arguments.paths]
    if not any(path.exists() for path in paths):
        paths[0].stat()  # Raises, so that a mistyped name leaves no empty project behind.
    with options.opened_for_change(arguments.project) as project:
        report = add_documents(project, paths, columns, progress_printer(), arguments.encoding)
    for refusal in report.refused:
        _tell_refusal(refusal)
    as_json = vars(report) | {"refused": [each._asdict() for each in report.refused]}
    options.print_result(arguments, as_json, report.summary())
    return int(not report.added + report.duplicates)


def list_all(arguments: argparse.Namespace) -> None:
    from db.documents.library import list_documents

    with options.opened(arguments) as project:
        for each in list_documents(project):
            as_json = {
                "id": each.id,
                "document": each.name,
                "characters": each.characters,
                "pairs": each.pairs,
            }
            options.print_result(arguments, as_json, "\t".join(map(str, each)))


def remove(arguments: argparse.Namespace) -> None:
    from db.documents.library import documents_named, remove_documents

    with options.opened(arguments) as project:
        count = remove_documents(project, documents_named(project, arguments.names))
    options.print_result(arguments, {"removed": count}, _("Documents removed: {count:,}").format(count=count))


def new_terms(arguments: argparse.Namespace) -> None:
    from db.documents.review import find_new_terms

    with options.opened(arguments) as project:
        for each in find_new_terms(project, progress_printer()):
            as_json = {"full_form": each.full_form, "count": each.times, "sentence": each.sentence}
            options.print_result(arguments, as_json, f"{each.full_form}\t{each.times}")


def mine(arguments: argparse.Namespace) -> int:
    from core.documents.definitions.finder import mine_document
    from core.documents.readers.catalogue import Refusal, read_documents

    read, found = 0, []
    for document in read_documents(
        arguments.paths, _columns(arguments), progress_printer(), arguments.encoding
    ):
        if isinstance(document, Refusal):
            _tell_refusal(document)
        else:
            read += 1
            defined, gaps = mine_document(document)
            found += [(document.name, document.layout.page_at(each.position), each) for each in defined]
            for gap in gaps:
                _tell_refusal(Refusal(document.name, gap))
    for name, page, each in sorted(found, key=lambda row: -row[2].confidence):
        if arguments.cover_terms or not each.is_cover:
            full_form = "" if each.is_cover else each.full_form
            as_json = {"full_form": full_form, "abbreviation": each.abbreviation, "document": name}
            details = {"sentence": each.sentence, "confidence": each.confidence, "cover_term": each.is_cover}
            as_text = f"{full_form}\t{each.abbreviation}\t{each.confidence:.2f}\t{name}"
            details |= {"local": each.is_local, "page": page}
            options.print_result(arguments, as_json | details, as_text + "\tlocal" * each.is_local)
    if not read:
        raise UserError(_("No document could be read."))
    return 0


def concordance(arguments: argparse.Namespace) -> None:
    from core.documents.concordance import Concordance, LineOrder
    from db.documents.library import load_corpus

    with options.opened(arguments) as project:
        found = Concordance(load_corpus(project), arguments.text, LineOrder(arguments.sort))
    if not found.corpus.documents:
        tell(_("The project has no documents. Add some with: documents add"))
    elif not len(found):
        tell(_("“{text}” is in no document.").format(text=found.text))
    elif arguments.out:
        found.write(arguments.out, arguments.force)
    else:
        for line in found:
            as_json = dict(zip(("document", "left", "match", "right", "start", "count"), line, strict=True))
            options.print_result(arguments, as_json, "\t".join(line[:4]))
