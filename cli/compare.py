"""The `compare` command, which scores a project's models side by side, or two of them term by term."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from cli import options
from cli.output import print_json, progress_printer, tell
from core.errors import UserError
from core.i18n import _
from core.models.kinds import KINDS

if TYPE_CHECKING:
    from core.analysis.charts import TableChart
    from core.analysis.error_analysis import Trial, Tried
    from core.analysis.paired import Pair
    from db.learning.comparisons import Comparison, Key
    from db.store.project import Project


def register(commands: options.Commands) -> None:
    parser = options.add_command(commands, "compare", _("score a project's models, or compare two"), compare)
    parser.add_argument(
        "models",
        nargs="*",
        metavar="MODEL",
        help=_("a model's number or kind, or a name that the command lists when it is given none"),
    )
    parser.add_argument("--out", type=Path, metavar="OUT", help=_("write the two models' errors to a sheet"))
    options.add_force_option(parser)


def compare(arguments: argparse.Namespace) -> None:
    from db.learning.comparisons import compare_models
    from db.learning.rebuilding import rebuild_active

    if len(arguments.models) != 2 and (arguments.models or arguments.out):
        raise UserError(_("Name two models to compare, such as crf and blstm."))
    with options.opened(arguments) as project:
        rebuild_active(project, progress_printer())
        keys = [_ready(project, name) for name in arguments.models]
        if len(set(keys)) < len(keys):
            raise UserError(_("Both names mean the same model."))
        comparison = compare_models(project, progress_printer(), wanted=keys, wanted_only=bool(keys))
        if not comparison.test_terms:
            raise UserError(_("No test term is labelled that the models can be scored on."))
        if not keys:
            _list_scores(arguments, comparison)
            return
        for name, key in zip(arguments.models, keys, strict=True):
            if key not in comparison.tried:
                text = _(
                    "Nothing called {name} answers the test terms. Leave the names out to list them all."
                )
                raise UserError(text.format(name=name))
        pair = comparison.pair((keys[0], keys[1]))
        if not pair.terms:
            raise UserError(_("No test term is answered by both."))
        if arguments.out:
            _write_errors(project, pair, arguments.out, arguments.force)
    _print_pair(arguments, keys, pair)


def _ready(project: "Project", name: str) -> "Key":
    """Return the key that a name stands for. A stored model is rebuilt if it needs to be."""
    from db.learning.rebuilding import rebuild
    from db.learning.stored_models import choose_model, list_models, load_model

    name = name.lower().removeprefix("#")
    info = next((each for each in list_models(project) if str(each.id) == name), None)
    if name in KINDS:
        info = choose_model(project, name)
    if info is None:
        return name
    if rebuild(project, info, progress_printer()):
        raise UserError(_("Choose another model, or train a new one."))
    load_model(project, info)  # Raises the right error if the model is damaged.
    return info.id


def _scores(key: "Key", tried: "Tried") -> dict[str, object]:
    from core.analysis.error_analysis import scores_of

    return {"name": str(key), "title": tried.title, **scores_of(tried.trials).summary()}


def _list_scores(arguments: argparse.Namespace, comparison: "Comparison") -> None:
    from core.analysis.error_analysis import scores_of

    if not comparison.tried:
        raise UserError(_("This project has no model yet. Label some terms, then train."))
    for key, tried in comparison.tried.items():
        text = f"{key}\t{tried.title}\t{scores_of(tried.trials).described()['all']}"
        options.print_result(arguments, _scores(key, tried), text)


def _write_errors(project: "Project", pair: "Pair", path: Path, force: bool) -> None:
    from core.analysis.pair_charts import error_sheet
    from core.formats.writing.spreadsheet import SHEET_FORMATS, write_cells
    from db.transfer.exporting import output_of

    kind = path.suffix.lower()[1:]
    if kind not in SHEET_FORMATS:
        raise UserError(
            _("Give the file one of these endings: {endings}").format(endings=", ".join(SHEET_FORMATS))
        )
    with output_of(project, path, force).writing() as temporary:
        write_cells(temporary, kind, error_sheet(pair))
    tell(_("Saved {name}").format(name=path.name))


def _print_pair(arguments: argparse.Namespace, keys: list["Key"], pair: "Pair") -> None:
    from core.analysis.pair_charts import breakdown, outcomes

    if not arguments.json:
        print(*map(_as_text, (outcomes(pair), breakdown(pair))), sep="\n\n")
        return
    first, second = (_scores(key, each) | _errors(each) for key, each in zip(keys, pair, strict=True))
    print_json(
        {
            "terms": pair.terms,
            "first": first,
            "second": second,
            "both_right": len(pair.where(True, True)),
            "both_wrong": len(pair.where(False, False)),
            "only_first": [_answers(*both) for both in pair.where(True, False)],
            "only_second": [_answers(*both) for both in pair.where(False, True)],
            "p_value": pair.p_value,
        }
    )


def _errors(tried: "Tried") -> dict[str, object]:
    from core.analysis.error_analysis import errors_by_kind, groupings

    by_group = {
        f"errors_by_{name}": [
            {"group": bar.label, "errors": bar.count, "terms": bar.total} for bar in each.errors(tried.trials)
        ]
        for name, each in groupings().items()
    }
    return {"errors": {kind: len(ids) for kind, ids in errors_by_kind(tried.trials).items()}, **by_group}


def _answers(first: "Trial", second: "Trial") -> dict[str, object]:
    return {
        "full_form": first.example.form.text,
        "answers": first.example.answers,
        "first": first.candidates[0].abbreviation,
        "second": second.candidates[0].abbreviation,
    }


def _as_text(chart: "TableChart") -> str:
    rows = [chart.header, *([figure.text for figure in row] for row in chart.rows)]
    return "\n".join([chart.note, *map("\t".join, rows)])
