"""The commands `split`, `progress`, `take-back`, `merge`, `agreement` and `votes`."""

import argparse
from pathlib import Path

from cli import options
from cli.output import progress_printer, tell
from cli.sharing import add_sharing_options, print_contents, tell_contents
from core.i18n import _


def register(commands: options.Commands) -> None:
    parser = options.add_command(commands, "split", _("share unlabelled terms out as work packages"), split)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("annotators", nargs="+", metavar="NAME")
    parser.add_argument(
        "--overlap", type=float, default=10, metavar="PERCENT", help=_("terms that everyone gets")
    )
    parser.add_argument(
        "--limit", type=options.positive, metavar="N", help=_("share out this many terms at most")
    )
    parser.add_argument(
        "--checks",
        type=options.positive,
        default=0,
        metavar="N",
        help=_("mix in this many labelled terms for each person"),
    )
    parser.add_argument(
        "--columns", nargs="*", metavar="COLUMN", help=_("your own columns that packages carry from now on")
    )
    add_sharing_options(parser)
    parser = options.add_command(commands, "progress", _("show how far each annotator is"), progress)
    parser.add_argument("--terms", action="store_true", help=_("list who got each term"))
    parser = options.add_command(commands, "take-back", _("free an annotator's unfinished terms"), take_back)
    parser.add_argument("annotator", metavar="NAME")
    parser = options.add_command(commands, "merge", _("merge other projects in"), merge)
    parser.add_argument("others", nargs="+", metavar="OTHER")
    parser.add_argument("--preview", action="store_true", help=_("report, and change nothing"))
    options.add_command(commands, "agreement", _("measure agreement between annotators"), agreement)
    parser = options.add_command(commands, "votes", _("write every vote to a file"), votes)
    parser.add_argument("out", type=Path, metavar="OUT", help=_("its extension picks the format"))
    options.add_force_option(parser)


def split(arguments: argparse.Namespace) -> None:
    from db.team.columns import choose_team_columns
    from db.team.packages import make_packages, plan_packages

    choices = {
        "annotators": arguments.annotators,
        "overlap": arguments.overlap,
        "report": progress_printer(),
        "checks": arguments.checks,
        "limit": arguments.limit,
        "with_sentences": not arguments.no_examples,
    }
    with options.opened(arguments) as project:
        if arguments.preview:
            print_contents(arguments, plan_packages(project, columns=arguments.columns, **choices).contents)
            return
        if arguments.columns is not None:
            choose_team_columns(project, arguments.columns)
        packages = make_packages(project, arguments.folder, announce=tell_contents, **choices)
    for path, count in packages.items():
        options.print_result(arguments, {"package": str(path), "terms": count}, f"{path}\t{count}")


def progress(arguments: argparse.Namespace) -> None:
    from db.team.assignments import list_assignments, workloads

    with options.opened(arguments) as project:
        if arguments.terms:
            for each in list_assignments(project):
                row = {
                    "annotator": each.annotator,
                    "package": each.package,
                    "full_form": each.term,
                    "state": each.state,
                }
                as_json = row | {"check": each.is_check, "right": each.is_right}
                options.print_result(arguments, as_json, "\t".join(row.values()))
            return
        found = workloads(project)
    if not found:
        tell(_("No work packages were made from this project."))
    for workload in found:
        counts = {"given": len(workload.given)} | {
            state.value: len(ids) for state, ids in workload.terms.items()
        }
        counts |= {"checks": len(workload.checks_answered), "checks_right": len(workload.checks_right)}
        line = _(
            "{name}: answered {answered:,} of {given:,}, deferred {deferred:,}, waiting {waiting:,}, "
            "taken back {taken_back:,}, checks right {checks_right:,} of {checks:,}"
        ).format(name=workload.annotator, **counts)
        options.print_result(
            arguments, {"annotator": workload.annotator, "packages": workload.packages, **counts}, line
        )


def take_back(arguments: argparse.Namespace) -> None:
    from db.team import assignments

    with options.opened(arguments) as project:
        count = assignments.take_back(project, arguments.annotator)
    options.print_result(
        arguments, {"taken_back": count}, _("Terms taken back: {count:,}").format(count=count)
    )


def votes(arguments: argparse.Namespace) -> None:
    from db.transfer.votes import export_votes

    with options.opened(arguments) as project:
        count = export_votes(project, arguments.out, arguments.force, progress_printer())
    options.print_result(arguments, {"written": count}, _("Votes written: {count:,}").format(count=count))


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
