"""The `ask` command, which asks a language model about the waiting terms."""

import argparse
import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cli import options
from cli.output import progress_printer, tell
from core.errors import UserError
from core.i18n import _

if TYPE_CHECKING:
    from db.asking.questions import Request
    from db.store.project import Project


def register(commands: options.Commands) -> None:
    parser = options.add_command(commands, "ask", _("ask a language model about the waiting terms"), ask)
    route = parser.add_mutually_exclusive_group(required=True)
    route.add_argument("--url", help=_("a server's base address, such as http://127.0.0.1:11434/v1"))
    route.add_argument(
        "--question", type=Path, metavar="OUT", help=_("write a question for a chat assistant")
    )
    route.add_argument("--reply", type=Path, metavar="FILE", help=_("read a chat assistant's reply"))
    route.add_argument("--forget", action="store_true", help=_("delete the model's stored replies"))
    parser.add_argument("--model", default="", metavar="NAME", help=_("the language model's name"))
    parser.add_argument("--limit", type=options.positive, metavar="N", help=_("ask about this many terms"))
    parser.add_argument(
        "--column", action="append", default=[], metavar="NAME", help=_("also send this column of yours")
    )
    parser.add_argument("--notes", action="store_true", help=_("also send the terms' notes"))
    parser.add_argument(
        "--sentences", action="store_true", help=_("also send a sentence from the documents for each term")
    )
    parser.add_argument(
        "--timeout", type=options.positive, metavar="SECONDS", help=_("how long the server may stay silent")
    )
    options.add_force_option(parser)


def ask(arguments: argparse.Namespace) -> None:
    from db.asking.questions import Request
    from db.queries.own_columns import column_names

    with options.opened(arguments) as project:
        names = column_names(project)
        for name in set(arguments.column).difference(names):
            raise UserError(
                _("“{value}” is not one of: {choices}.").format(value=name, choices=", ".join(names))
            )
        request = Request(
            arguments.model.strip(),
            columns=arguments.column,
            with_notes=arguments.notes,
            with_sentences=arguments.sentences,
        )
        if arguments.question:
            _write_question(arguments, project, request)
        elif arguments.reply:
            _read_reply(arguments, project, request)
        elif arguments.forget:
            _forget(arguments, project, request)
        else:
            _ask_server(arguments, project, request)


def _write_question(arguments: argparse.Namespace, project: "Project", request: "Request") -> None:
    from core.outputs import Output
    from db.asking.pasting import PASTED_TERMS, next_question, record_question

    question = next_question(project, request, arguments.limit or PASTED_TERMS)
    if not question.terms:
        summary = dict.fromkeys(("asked", "measuring", "examples"), 0)
        options.print_result(arguments, summary, _("No waiting term is left to ask about."))
        return
    with Output(arguments.question, arguments.force, project.shown).writing() as temporary:
        temporary.write_text(question.text, encoding="utf-8")
        record_question(project, question)
    summary = {
        "asked": len(question.terms),
        "measuring": len(question.probes),
        "examples": len(question.examples),
    }
    options.print_result(arguments, summary, question.describe())


def _read_reply(arguments: argparse.Namespace, project: "Project", request: "Request") -> None:
    from core.asking.reply import MAX_REPLY_LENGTH
    from core.formats.decoding import Text
    from db.asking.pasting import take_reply

    # No encoding takes more than four bytes for a character.
    if arguments.reply.stat().st_size > 4 * MAX_REPLY_LENGTH:
        raise UserError(_("The reply has over {limit:,} characters.").format(limit=MAX_REPLY_LENGTH))
    text = "".join(Text(partial(arguments.reply.open, "rb")).settled().blocks())
    report = take_reply(project, request.model, text)
    options.print_result(arguments, report._asdict(), report.describe())


def _forget(arguments: argparse.Namespace, project: "Project", request: "Request") -> None:
    from db.learning.replies import forget_replies

    count = forget_replies(project, request.model)
    options.print_result(arguments, {"forgotten": count}, _("Replies deleted: {count:,}").format(count=count))


def _ask_server(arguments: argparse.Namespace, project: "Project", request: "Request") -> None:
    from core.asking.addresses import checked_address, describe_destination, saved_key
    from core.asking.server import PATIENCE, Server
    from db.asking.running import Run

    if not request.model:
        raise UserError(_("Give the model's name with --model."))
    address = checked_address(arguments.url)
    key = os.environ.get("JIANCHENG_API_KEY", "").strip() or saved_key(address)
    server, run = Server(address, key, arguments.timeout or PATIENCE), Run(project, request, arguments.limit)
    if first := run.next_question():
        tell(first.describe())
        tell(describe_destination(address))
    try:
        run.ask(server, progress_printer(), first=first)
    except (UserError, KeyboardInterrupt):
        if run.answered or run.tokens_sent:
            tell(run.describe())
        raise
    summary = {
        "asked": len(run.tries),
        "answered": len(run.answered),
        "skipped": run.skipped,
        "invented": run.invented,
        "tokens_sent": run.tokens_sent,
        "tokens_received": run.tokens_received,
    }
    options.print_result(arguments, summary, run.describe())
