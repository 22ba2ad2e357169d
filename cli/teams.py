"""`split`, `merge` and `agreement`."""

import argparse
from pathlib import Path

from cli import options
from cli.output import progress_printer, tell
from core.i18n import _


def register(commands: options.Commands) -> None:
    parser = options.add_command(commands, "split", _("share unlabelled terms out as work packages"), split)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("annotators", nargs="+", metavar="NAME")
    parser.add_argument(
        "--overlap", type=float, default=10, metavar="PERCENT", help=_("terms that everyone gets")
    )
    parser = options.add_command(commands, "merge", _("merge other projects in"), merge)
    parser.add_argument("others", nargs="+", metavar="OTHER")
    parser.add_argument("--preview", action="store_true", help=_("report, and change nothing"))
    options.add_command(commands, "agreement", _("measure agreement between annotators"), agreement)


def split(arguments: argparse.Namespace) -> None:
    from db.documents.confidentiality import sharing_notice
    from db.team.packages import make_packages

    with options.opened(arguments) as project:
        if notice := sharing_notice(project):
            tell(notice)
        packages = make_packages(
            project, arguments.folder, arguments.annotators, arguments.overlap, progress_printer()
        )
    for path, count in packages.items():
        options.print_result(arguments, {"package": str(path), "terms": count}, f"{path}\t{count}")


def merge(arguments: argparse.Namespace) -> None:
    from db.lifecycle.backups import back_up_if_due
    from db.team import merging
    from db.team.incoming import read_incoming

    sources = [read_incoming(other) for other in arguments.others]
    with options.opened(arguments) as project:
        if not arguments.preview:
            back_up_if_due(project)
        report = merging.merge(project, sources, arguments.preview, progress_printer())
    options.print_result(arguments, vars(report), report.summary())


def agreement(arguments: argparse.Namespace) -> None:
    from core.analysis import agreement as measures
    from core.percentages import show_percent
    from db.queries.activity import shared_votes

    with options.opened(arguments) as project:
        votes = shared_votes(project)
    as_json, lines = [], []
    for title, view in measures.views().items():
        found = measures.agreement(votes, view)
        as_json.append(found._asdict() | {"pairs": [pair._asdict() for pair in found.pairs]})
        lines.append(f"{title}: {measures.describe(found)}")
        lines += [
            f"  {pair.first} / {pair.second}: n={pair.terms}, {show_percent(pair.observed)}, "
            f"κ {measures.show_coefficient(pair.kappa, pair.kappa_interval)}"
            for pair in found.pairs
        ]
    exact, null_or_not = as_json
    options.print_result(arguments, exact | {"null_or_not": null_or_not}, "\n".join(lines))
