"""The manual's links lead somewhere, and its reference keeps up with the program."""

import argparse
import re
from pathlib import Path

from cli.app import _parser_and_commands

ROOT = Path(__file__).parent.parent
PAGES = sorted((ROOT / "docs").glob("*.md"))


def anchors(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in [*ROOT.glob("*.md"), *PAGES]:
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
            name, _mark, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, link))
    assert broken == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES if f"(docs/{page.name})" not in readme] == []


def commands_and_options(parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from commands_and_options(command)
        elif not action.option_strings:
            yield "`" + parser.prog.removeprefix("jiancheng ")
        else:
            yield action.option_strings[-1]


def test_every_command_and_option_is_in_the_reference():
    reference = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("commands.md", "segmenter.md"))
    wanted = set(commands_and_options(_parser_and_commands()[0]))
    assert {"`glossary add", "--count-column"} <= wanted
    assert [each for each in wanted if not re.search(re.escape(each) + r"(?![\w-])", reference)] == []
