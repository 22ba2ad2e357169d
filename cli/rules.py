"""The commands `rules` and `replace`."""

import argparse
from dataclasses import replace
from typing import Any

from cli import options
from cli.output import tell
from core.i18n import _
from core.rules import WORD_LISTS, Rules, split_words


def register(commands: options.Commands) -> None:
    summary = _("set the list's rules, and list the answers that break them")
    parser = options.add_command(commands, "rules", summary, set_rules)
    parser.add_argument("--longest", type=int, metavar="N", help=_("at most N characters; 0 for no limit"))
    parser.add_argument(
        "--unique", action=argparse.BooleanOptionalAction, help=_("each abbreviation for one term only")
    )
    for option, name, text in (
        ("--drop-endings", "dropped_endings", _("endings that are always dropped")),
        ("--drop-words", "dropped_words", _("words that are always dropped")),
        ("--keep-endings", "kept_endings", _("endings that are always kept")),
        ("--keep-words", "kept_words", _("words that are always kept")),
        ("--forbid", "forbidden", _("abbreviations that must not be used")),
    ):
        parser.add_argument(option, dest=name, action="extend", type=split_words, metavar="LIST", help=text)
    parser.add_argument("--clear", action="store_true", help=_("remove the rules that are not given here"))

    parser = options.add_command(commands, "replace", _("find and replace text in the answers"), replace_text)
    parser.add_argument("old", metavar="FIND")
    parser.add_argument("new", metavar="REPLACEMENT")
    parser.add_argument(
        "--where",
        choices=("anywhere", "start", "end", "whole"),
        default="anywhere",
        help=_("where in an answer"),
    )
    parser.add_argument("--preview", action="store_true", help=_("list the changes without making them"))


def set_rules(arguments: argparse.Namespace) -> None:
    from db.queries.breaches import count_line, flagged_terms
    from db.queries.rule_offers import offered_rules
    from db.store.settings import change_rules, read_settings

    given: dict[str, Any] = {
        name: tuple(value) if name in WORD_LISTS else value
        for name in ("longest", "unique", *WORD_LISTS)
        if (value := getattr(arguments, name)) is not None
    }
    with options.opened(arguments) as project:
        rules = read_settings(project).rules
        if given or arguments.clear:
            rules = change_rules(project, replace(Rules() if arguments.clear else rules, **given))
        flagged, offers = flagged_terms(project), offered_rules(project)
    for term in flagged:
        for each in term.breaches:
            row = {"full_form": term.text, "abbreviation": each.abbreviation, "rule": each.rule.value}
            details = {"detail": each.detail, "unchecked": term.is_unchecked}
            options.print_result(arguments, row | details, "\t".join([*row.values(), each.text]))
    tell("\n".join([*rules.described(), count_line(flagged)]) if rules else _("This list has no rules."))
    for offer in offers:
        tell(_("A rule to consider: {rule} ({reason})").format(rule=offer.title, reason=offer.reason))


def replace_text(arguments: argparse.Namespace) -> None:
    from core.formats.answers import show_answers
    from db.labelling.replacing import Where, apply_replacements, plan_replacements
    from db.queries.breaches import breaches_of

    with options.opened(arguments) as project:
        planned = plan_replacements(project, arguments.old, arguments.new, Where(arguments.where))
        changes = [each for each in planned if not each.problem]
        breaches = breaches_of(project, {each.term.text: each.after for each in changes})
        count = len(changes) if arguments.preview else apply_replacements(project, changes)
    for each in planned:
        if each.problem:
            tell(f"{each.term.text}: {each.problem}")
            continue
        broken = breaches.get(each.term.text, [])
        row = {"full_form": each.term.text, "before": each.before, "after": each.after}
        cells = [
            each.term.text,
            show_answers(each.before),
            show_answers(each.after),
            *(b.text for b in broken),
        ]
        options.print_result(arguments, row | {"breaks": [b.rule.value for b in broken]}, "\t".join(cells))
    done = _("Terms to change: {count:,}") if arguments.preview else _("Terms changed: {count:,}")
    tell(done.format(count=count))
