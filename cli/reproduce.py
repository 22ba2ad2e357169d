"""The `reproduce` command, which repeats the experiment in the PKU corpus's paper."""

import argparse
from pathlib import Path

from cli import options
from cli.output import progress_printer
from core.i18n import _
from core.models.taggers.paper import PAPER_SCORES


def register(commands: options.Commands) -> None:
    summary = _("train and score the paper's five systems")
    parser = options.add_command(commands, "reproduce", summary, reproduce, project=False)
    parser.add_argument("folder", type=Path, metavar="PKU_FOLDER")


def reproduce(arguments: argparse.Namespace) -> None:
    from core.models import reproduce as experiment

    scored = experiment.reproduce(arguments.folder, progress_printer())
    results = {kind: {**scores.summary(), "paper": PAPER_SCORES[kind]} for kind, scores in scored.items()}
    options.print_result(arguments, results, _table(results))


def _table(results: dict[str, dict]) -> str:
    from core.models.scoring import metric_titles

    titles = metric_titles()
    # Our key, the paper's key, and the heading.
    columns = [(key, key, titles[key]) for key in ("discriminate", "all", "char")]
    columns.append(("char_n_as_s", "char", _("Char-Acc, N as S")))
    rows = max(result["rows"] for result in results.values())
    lines = [_("Scores on the test set's {count:,} rows, with the paper's in brackets.").format(count=rows)]
    lines.append(" " * 10 + "".join(f"{heading:>18}" for _ours, _theirs, heading in columns))
    for kind, result in results.items():
        cells = (f"{result[ours]:.2f} ({result['paper'][theirs]:.2f})" for ours, theirs, _heading in columns)
        lines.append(f"{kind:10}" + "".join(f"{cell:>18}" for cell in cells))
    return "\n".join(lines)
