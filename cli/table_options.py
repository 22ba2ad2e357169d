"""The options that say how to read a list of terms, and the error that asks for them."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from cli.options import positive
from cli.output import tell
from core.errors import UserError
from core.formats.term_lists.choices import Choices, LayoutQuestion
from core.i18n import _

if TYPE_CHECKING:
    from core.formats.term_lists.reading import TermList

_SEPARATOR_WORDS = {"none": "", "tab": "\t", "space": " "}


def add_encoding_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", help=_("the encoding of a text file, such as gb18030 or big5"))


def add_table_options(parser: argparse.ArgumentParser, term_help: str = "") -> None:
    parser.add_argument("--sheet", help=_("the sheet of a workbook"))
    add_encoding_option(parser)
    parser.add_argument(
        "--separator", metavar="MARK", help=_("what divides the cells; also tab, space or none")
    )
    parser.add_argument(
        "--header-row",
        type=_count,
        metavar="N",
        help=_("the last row that is a title or the header; 0 for none"),
    )
    parser.add_argument(
        "--term-column", type=positive, metavar="N", help=term_help or _("the column of full forms, from 1")
    )
    parser.add_argument(
        "--answer-column",
        type=_count,
        action="append",
        metavar="N",
        help=_("a column of abbreviations, from 1; 0 for none"),
    )
    parser.add_argument(
        "--every-cell", action="store_true", default=None, help=_("read every cell as a term")
    )


def _count(text: str) -> int:
    return 0 if text == "0" else positive(text)


def chosen_table(
    arguments: argparse.Namespace,
    path: Path,
    terms_only: bool = False,
    reading: "Callable[[TermList], TermList] | None" = None,
) -> "TermList":
    """Read a list of terms as the options say.

    If the file can still be read in two ways, raise a UserError that names the options that would settle it.
    `reading` may first read the table again in its own way.
    """
    from core.formats.term_lists.reading import read_term_list

    answers = arguments.answer_column
    choices = Choices(
        arguments.sheet,
        arguments.encoding,
        _SEPARATOR_WORDS.get(arguments.separator, arguments.separator),
        arguments.header_row,
        arguments.term_column and arguments.term_column - 1,
        answers and tuple(column - 1 for column in answers if column),
        arguments.every_cell,
    )
    try:
        table = read_term_list(path, choices)
    except UserError as error:
        raise UserError(_("{name}: {problem}").format(name=path.name, problem=error)) from error
    table = reading(table) if reading else table
    table = table.terms_only() if terms_only else table
    if table.questions:
        raise UserError(
            _("{name}: {problem}").format(name=path.name, problem=_with_options(table.questions[0]))
        )
    if len(table.sheet_names) > 1 and not arguments.sheet:
        others = ", ".join(name for name in table.sheet_names if name != table.sheet)
        tell(
            _("Reading the sheet “{name}”. Choose another with --sheet: {others}").format(
                name=table.sheet, others=others
            )
        )
    return table


def _with_options(question: LayoutQuestion) -> str:
    lines = (f"  {_as_options(choices)}\n      {title}" for title, choices in question.options.items())
    return "\n".join([question.text, _("Run the command again with one of these:"), *lines])


def _as_options(choices: Choices) -> str:
    words = {value: word for word, value in _SEPARATOR_WORDS.items()}
    given = [
        ("--sheet", choices.sheet),
        ("--encoding", choices.encoding),
        (
            "--separator",
            choices.separator
            if choices.separator is None
            else words.get(choices.separator, choices.separator),
        ),
        ("--header-row", choices.header_row),
        ("--term-column", None if choices.term_column is None else choices.term_column + 1),
    ]
    if choices.answer_columns is not None:
        given += [("--answer-column", column + 1) for column in choices.answer_columns or (-1,)]
    options = [f"{option} {_quoted(str(value))}" for option, value in given if value is not None]
    return " ".join(options + ["--every-cell"] * bool(choices.every_cell))


def _quoted(value: str) -> str:
    return value if value.replace("_", "").isalnum() else f'"{value}"'
