"""`predict` and `evaluate`."""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice, tee
from pathlib import Path

from cli import options
from cli.output import print_json, tell
from cli.table_options import add_table_options, chosen_table
from core.errors import UserError
from core.i18n import _
from core.known.answers import KnownAnswer, known_answers
from core.terms import Form, checked_text

BATCH = 10_000


def register(commands: options.Commands) -> None:
    parser = options.add_command(commands, "predict", _("suggest abbreviations"), predict, project=False)
    parser.add_argument("terms", nargs="*", metavar="TERM")
    parser.add_argument("--input", type=Path, metavar="FILE", help=_("a list or spreadsheet of terms"))
    parser.add_argument(
        "--top", type=options.positive, default=5, metavar="K", help=_("candidates for each term")
    )
    options.add_model_options(parser)
    add_table_options(parser)

    parser = options.add_command(
        commands, "evaluate", _("score a model on a labelled file"), evaluate, project=False
    )
    parser.add_argument("file", type=Path, metavar="FILE")
    options.add_model_options(parser)
    add_table_options(parser)


@contextmanager
def _known_finder(
    arguments: argparse.Namespace,
) -> Iterator[Callable[[Sequence[str]], list[list[KnownAnswer]]]]:
    if arguments.project is None:
        from core.chinese import folded
        from core.known.bundled import bundled_statements

        yield lambda texts: known_answers(texts, bundled_statements(set(map(folded, texts))))
    else:
        from db.known.sources import known_for_texts

        with options.opened(arguments) as project:
            yield partial(known_for_texts, project)


def predict(arguments: argparse.Namespace) -> int:
    from core.formats.answers import NULL_TEXT
    from core.models.bulk import predict_many

    if not arguments.terms and arguments.input is None:
        raise UserError(_("Give some terms, or a file with --input."))
    typed = [checked_text(term) for term in arguments.terms]
    rows = chosen_table(arguments, arguments.input, terms_only=True).all_rows() if arguments.input else ()
    model = options.chosen_model(arguments)
    rejected = 0

    def texts() -> Iterator[str]:
        nonlocal rejected
        yield from typed
        for row in rows:
            rejected += bool(row.problem)
            if row.term:
                yield row.term
            elif row.may_be_lost_term:
                tell(row.describe())

    remaining, ahead = tee(texts())
    predicted = predict_many(model, map(Form, ahead), arguments.top)
    with _known_finder(arguments) as find_known, closing(predicted):
        while batch := list(islice(remaining, BATCH)):
            for text, known, candidates in zip(batch, find_known(batch), predicted, strict=False):
                if arguments.json:
                    listed = [
                        {"abbreviation": a, "tags": tags, "probability": p} for a, tags, p in candidates
                    ]
                    print_json(
                        {"full_form": text, "known": [each._asdict() for each in known], "candidates": listed}
                    )
                else:
                    cells = [f"{answer or NULL_TEXT} {p:.2f}" for answer, _tags, p in candidates]
                    # After the candidates, so that those keep their columns.
                    cells += [f"= {each.abbreviation or NULL_TEXT} ({each.source})" for each in known]
                    sys.stdout.write("\t".join([text, *cells]) + "\n")
    return int(rejected > 0)


def evaluate(arguments: argparse.Namespace) -> None:
    from core.formats.term_lists.table import describe_row
    from core.models import scoring

    rows = list(chosen_table(arguments, arguments.file).good_rows())
    for row in rows:
        if row.unclear:
            tell(describe_row(row.number, row.text, _("The answer is unclear, so the row is not scored.")))
    if guesses := sum(bool(row.unchecked) or row.in_bulk for row in rows):
        tell(_("Not scored, being unchecked or accepted in bulk: {count:,}").format(count=guesses))
    examples = [row.example for row in rows if row.answers and not row.in_bulk]
    if not examples:
        raise UserError(_("{name} holds no answers to score against.").format(name=arguments.file.name))
    scores = scoring.evaluate(options.chosen_model(arguments), examples)
    lines = [_("Rows: {count:,}").format(count=len(examples))]
    lines += [f"{title}: {scores.described()[key]}" for key, title in scoring.metric_titles().items()]
    options.print_result(arguments, scores.summary(), "\n".join(lines))
