"""Terms as synonyms for Solr and Elasticsearch."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from core.chinese import folded
from core.formats.grids.synonyms import LAYOUT_COMMENT, MOST_MEMBERS, UNCHECKED_COMMENT, entries_of
from core.formats.writing.records import Export, Format, usable_answers
from core.i18n import _

# Each full form's abbreviations.
Abbreviations = dict[str, list[str]]
_MOST_NAMED = 5


def shared_abbreviations(abbreviations: Abbreviations) -> dict[str, list[str]]:
    """Return the abbreviations that lead to several terms, with the terms. One may be a term itself.

    Engines fold letter case, width and often script, so spellings that differ only in those are one.
    """
    owners: dict[str, dict[str, None]] = defaultdict(dict)
    spellings: dict[str, str] = {}
    for term, answers in abbreviations.items():
        for answer in answers:
            owners[folded(answer)][term] = None
            spellings.setdefault(folded(answer), answer)
    for term, answers in abbreviations.items():
        if answers and folded(term) in owners:
            owners[folded(term)][term] = None
    return {spellings[key]: list(terms) for key, terms in owners.items() if len(terms) > 1}


def _exported(export: Export) -> tuple[Abbreviations, Abbreviations]:
    """Return the labels to write, and the unchecked answers."""
    labels: Abbreviations = {}
    unchecked: Abbreviations = {}
    report, omitted = export.report, 0
    local: list[str] = []
    for record in export.records:
        given = [answer for answer in usable_answers(record, report) if answer not in (None, record.text)]
        wanted = [each for each in given if each and (record.text, each) not in export.synonyms.omitted]
        omitted += len(given) - len(wanted)
        # As a synonym, 公司 would make every search for a company find this one.
        local += (own_local := [each for each in wanted if export.is_local(record.text, each)])
        wanted = [each for each in wanted if each not in own_local]
        # An engine refuses the whole file if its analyser leaves nothing of one member.
        searchable = [each for each in wanted if _has_letters(each) and _has_letters(record.text)]
        if record.answers and not given:
            report.leave_out(_("terms with no abbreviation"))
        elif searchable != wanted:
            report.leave_out(_("text with no letter or digit"))
        if searchable:
            (unchecked if record.is_unchecked else labels)[record.text] = searchable
            report.count(record)
    if omitted:
        report.remarks.append(_("Answers that you left out: {count:,}").format(count=omitted))
    if local:
        remark = _("Names that mean something only inside one document, left out: {count:,} ({names})")
        report.remarks.append(remark.format(count=len(local), names=_some_of(local)))
    return labels, unchecked


def _some_of(names: Iterable[str]) -> str:
    listed = list(dict.fromkeys(names))
    return "、".join(listed[:_MOST_NAMED]) + "…" * (len(listed) > _MOST_NAMED)


def _has_letters(text: str) -> bool:
    return any(map(str.isalnum, text))


def _rules(abbreviations: Abbreviations, one_way: set[str]) -> Iterator[tuple[str, Abbreviations]]:
    """Yield each line, and what it says. `one_way` holds folded abbreviations."""
    leads_to = defaultdict(list)
    for term, answers in abbreviations.items():
        if mutual := [each for each in answers if folded(each) not in one_way]:
            yield _listed([term, *mutual]), {term: mutual}
        for answer in answers:
            if answer not in mutual:
                leads_to[answer].append(term)
    for answer, terms in leads_to.items():
        # An engine adds up the rules for one word. Without itself on the right, the word would be replaced.
        for start in range(0, len(terms), MOST_MEMBERS - 1):
            some = terms[start : start + MOST_MEMBERS - 1]
            yield f"{_listed([answer])} => {_listed([answer, *some])}", {term: [answer] for term in some}


def _listed(members: Iterable[str]) -> str:
    return ", ".join(re.sub(r"([\\,=#])", r"\\\1", text) for text in members)


def _write(path: Path, export: Export) -> None:
    labels, unchecked = _exported(export)
    abbreviations, report = labels | unchecked, export.report
    report.shared = shared_abbreviations(abbreviations)
    every = (each for answers in abbreviations.values() for each in answers)
    one_way = set(map(folded, every if export.synonyms.one_way else report.shared))
    rules, unchecked_rules = (dict(_rules(each, one_way)) for each in (labels, unchecked))
    # With the first comment, the second is found under any file name.
    is_plain = not unchecked and all(entries_of(line) == said for line, said in rules.items())
    lines = [
        *[LAYOUT_COMMENT] * (not is_plain),
        *rules,
        *[UNCHECKED_COMMENT] * bool(unchecked),
        *unchecked_rules,
    ]
    path.write_text("".join(line + "\n" for line in lines), "utf-8", newline="\n")
    if report.shared:
        remark = _("Abbreviations that several terms share, written one way: {count:,} ({names})")
        report.remarks.append(remark.format(count=len(report.shared), names=_some_of(report.shared)))


SYNONYMS = Format(lambda: _("Synonyms for Solr and Elasticsearch"), (".synonyms", "synonyms.txt"), _write)
