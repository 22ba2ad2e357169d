"""Parsing the command line, and turning errors into one plain message."""

import argparse
import io
import os
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from cli.output import tell
from core.addresses import holds_password, refuse_address
from core.i18n import _, run_on, set_language
from core.logs import message_for
from core.outputs import WouldDestroy
from core.preferences import Preferences
from core.version import VERSION
from db.learning.preloading import preload_model
from db.store.location import is_server

# The arguments that name a project, which may be on a server.
_PROJECT_ARGUMENTS = ("project", "target", "others", "source")
# In the order of the help.
_COMMAND_MODULES = (
    "predict",
    "lookup",
    "compare",
    "ask",
    "fill",
    "files",
    "rules",
    "documents",
    "proofread",
    "glossaries",
    "models",
    "projects",
    "queries",
    "synonyms",
    "teams",
    "reproduce",
    "segmenter",
)


class _Misuse(Exception):
    """A command line that fits no command. Its arguments are the parser that found so, and its message."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise _Misuse(self, message)


def _parse(parser: _Parser, words: list[str]) -> argparse.Namespace:
    """Parse the words, and refuse a connection string anywhere but in a project's place."""
    try:
        arguments = parser.parse_args(words)
    except _Misuse as misuse:
        finder, message = misuse.args
        # argparse repeats what it did not understand, and the shell may have cut a password into words.
        if holds_password(" ".join(words)) or any(map(holds_password, words)):
            message = _("The arguments do not fit. They are not repeated here, as one holds a password.")
        argparse.ArgumentParser.error(finder, message)
    for name, given in vars(arguments).items():
        for value in given if isinstance(given, list) else [given]:
            if isinstance(value, str) and name in _PROJECT_ARGUMENTS:
                _check_location(value)
            elif isinstance(value, Path) or (isinstance(value, str) and holds_password(value)):
                refuse_address(value)
    return arguments


def _check_location(location: str) -> None:
    if not is_server(location):
        refuse_address(location)


def _parser_and_commands(wanted: str = "") -> tuple[_Parser, set[str]]:
    """Return the parser and the names of its commands: all of them, or those as far as the wanted one."""
    parser = _Parser(
        prog="jiancheng",
        usage="jiancheng [PROJECT] | jiancheng COMMAND ...",
        description=_("A workbench for Chinese abbreviations. With no command, it opens the window."),
    )
    parser.add_argument("--version", action="version", version=f"Jiancheng {VERSION}")
    commands = parser.add_subparsers(title=_("commands"), metavar="COMMAND", prog="jiancheng", required=True)
    for name in _COMMAND_MODULES:
        import_module(f"cli.{name}").register(commands)
        if wanted in commands.choices:
            break
    return parser, set(commands.choices)


def run(words: list[str], open_window: Callable[[str | None], int]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    set_language(Preferences.load().language)
    try:
        if not words:
            return open_window(None)
        if len(words) == 1 and _is_location(words[0]):
            _check_location(words[0])
            preload_model(words[0])
            return open_window(words[0])
        arguments = _parse(_parser_and_commands(words[0])[0], words)
        status = arguments.run(arguments) or 0
        if sys.stdout:
            sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except WouldDestroy as error:
        tell(run_on(str(error), _("Choose another name, or add --force.")))
        return 1
    except Exception as error:
        tell(message_for(error))
        return 1


def _is_location(word: str) -> bool:
    """Say whether a lone word names a project or a list, and not a command or an option."""
    if word.startswith("-") or (word.isalpha() and not Path(word).exists()):
        return False
    return bool(Path(word).suffix) or word not in _parser_and_commands(word)[1]
