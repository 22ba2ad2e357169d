"""The checks of a manuscript's abbreviations, and its list of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from core.chinese import has_chinese
from core.documents.definitions.finder import Definition
from core.documents.document import Document, sentence_span
from core.documents.mentions import Mention, name_key
from core.documents.proofreading.findings import Abbreviation, Finding, FindingKind, Proofs
from core.documents.proofreading.manuscript import Manuscript, Pair
from core.documents.proofreading.undefined import Undefined, find_undefined
from core.i18n import _
from core.progress import Reporter, silent

_ABSTRACT = re.compile(r"(?mi)^\W*(?:(?:内容|中文)?[摘提]\s*要|abstract)(?:\W*\n|[\W]).*")
# After these words the name itself is the point, so it must stand in full.
_NAMING = re.compile("(?:[更改定命]名为?|名称(?:变更)?[为是:]|全称[为是:]?|原名)$").search
_LINE_WITHOUT_CELLS = re.compile(r"\n[^\t\n]+\n")


def proofread(document: Document, glossary: Iterable[Pair] = (), report: Reporter = silent) -> Proofs:
    """Check the document's abbreviations against its own definitions, and against a glossary if given."""
    manuscript = Manuscript(document, glossary, report)
    undefined = list(find_undefined(manuscript))
    names = _short_forms_by_name(manuscript, undefined)
    findings = [
        *_undefined(manuscript, undefined),
        *_used_before_definition(manuscript),
        *_defined_twice(manuscript),
        *_unused(manuscript),
        *_full_form_again(manuscript),
        *_two_short_forms(manuscript, names),
        *_differs_from_glossary(manuscript),
    ]
    findings.sort(key=lambda each: each.start)
    return Proofs(document, findings, _listed(manuscript, undefined), manuscript.gaps)


def _finding(
    manuscript: Manuscript,
    kind: FindingKind,
    pair: tuple[str, str],
    at: Mention,
    template: str,
    related: Mention | None = None,
    **details: str,
) -> Finding:
    """Build a finding about a pair of a full and a short form.

    The template may name them, and the related place.
    """
    full, short = pair
    document = manuscript.document
    place = "" if related is None else manuscript.place_of(related.start)
    sentence = document.text[slice(*sentence_span(document.text, at.start, at.end))]
    message = template.format(short=short, full=full, place=place, **details)
    return Finding(
        kind,
        short,
        full,
        at.start,
        at.end,
        manuscript.place_of(at.start),
        sentence,
        message,
        related and (related.start, related.end),
    )


def _pair(definition: Definition) -> tuple[str, str]:
    return "" if definition.is_cover else definition.full_form, definition.abbreviation


def _short_form_in(definition: Definition) -> Mention:
    return Mention(definition.short_position, definition.abbreviation)


def _written(manuscript: Manuscript, mention: Mention) -> str:
    return manuscript.document.text[mention.start : mention.end]


def _is_same_name(first: str, second: str) -> bool:
    """Say whether two full forms agree but for their starts, which are only the finder's guess."""
    shorter, longer = sorted((re.sub(r"\W", "", name_key(each)).lower() for each in (first, second)), key=len)
    return longer.endswith(shorter)


def _undefined(manuscript: Manuscript, undefined: list[Undefined]) -> Iterator[Finding]:
    defined = {(name_key(each.full_form), each.abbreviation.isascii()) for each in manuscript.pairs()}
    for first, _uses, full_forms in undefined:
        # A second short form for a defined name should be replaced, not defined.
        if any((name_key(each), first.name.isascii()) in defined for each in full_forms):
            continue
        template = (
            _("“{short}” is never defined. It may stand for {choices}.")
            if full_forms
            else _("“{short}” is never defined.")
        )
        pair = full_forms[0] if len(full_forms) == 1 else "", _written(manuscript, first)
        yield _finding(
            manuscript, FindingKind.UNDEFINED, pair, first, template, choices="、".join(full_forms[:5])
        )


def _used_before_definition(manuscript: Manuscript) -> Iterator[Finding]:
    template = _("“{short}” is used here, but is not defined until {place}.")
    for name, definitions in manuscript.definitions.items():
        first = definitions[0]
        # A table of definitions holds for the whole document, and 公司 is also an ordinary word.
        if any(each.in_table for each in definitions) or first.is_local or first.is_cover:
            continue
        use = manuscript.first_own_wording(name) if manuscript.is_sure(first) else None
        if use and use.start < min(first.position, first.short_position):
            kind = FindingKind.USED_BEFORE_DEFINITION
            yield _finding(manuscript, kind, _pair(first), use, template, _short_form_in(first))


def _defined_twice(manuscript: Manuscript) -> Iterator[Finding]:
    # An abstract is read alone, so the body defines its abbreviations again.
    abstract = _ABSTRACT.search(manuscript.key, 0, 5000)
    for definitions in manuscript.definitions.values():
        sure = [
            each
            for each in filter(manuscript.is_sure, definitions)
            if not (abstract and abstract.start() <= each.position < abstract.end())
        ]
        for previous, again in pairwise(sure):
            first = sure[0]
            is_changed = not (
                first.is_cover
                or again.is_cover
                or bool(has_chinese(first.full_form)) != bool(has_chinese(again.full_form))
                or _is_same_name(first.full_form, again.full_form)
            )
            if _is_repetition(manuscript, previous, again, is_changed):
                template = (
                    _("“{short}” stands for {full} here, but for {other} at {place}.")
                    if is_changed
                    else _("“{short}” was already defined at {place}.")
                )
                yield _finding(
                    manuscript,
                    FindingKind.DEFINED_TWICE,
                    _pair(again),
                    _short_form_in(again),
                    template,
                    _short_form_in(first),
                    other=first.full_form,
                )


def _is_repetition(manuscript: Manuscript, previous: Definition, again: Definition, is_changed: bool) -> bool:
    """Say whether the second definition is one too many. A table may list what the text also defines."""
    between = manuscript.key[previous.short_position : again.short_position]
    if previous.in_table and again.in_table:
        return is_changed or not _LINE_WITHOUT_CELLS.search(between)
    if previous.in_table or again.in_table:
        # A table's own rows often explain a term twice over, in other words.
        is_in_prose = (again if previous.in_table else previous).short_position in manuscript.prose
        return is_in_prose and (is_changed or (previous.in_table and not again.is_local))
    # A table is read by itself, so its header may spell an abbreviation out again.
    line = between.rpartition("\n")[2] + manuscript.key[again.short_position :][:200].partition("\n")[0]
    return is_changed or "\t" not in line.strip()


def _unused(manuscript: Manuscript) -> Iterator[Finding]:
    template = _("“{short}” is defined here, but never used.")
    unspaced = re.sub("[ \n]", "", manuscript.key)

    def is_used(name: str) -> bool:
        """Say whether the name is used, even with a PDF's stray space or line break, as in 解释16 号."""
        return name in manuscript.mentions or (
            len(name) > 2 and unspaced.count(name.replace(" ", "")) > manuscript.key.count(name)
        )

    for definitions in manuscript.definitions.values():
        first, aliases = definitions[0], {name for each in definitions for name in manuscript.aliases(each)}
        # One that is spelled out again at each use is reported as defined twice.
        is_repeated = len({each.sentence for each in definitions if each.position in manuscript.prose}) > 2
        if manuscript.is_sure(first) and not is_repeated and not any(map(is_used, aliases)):
            yield _finding(manuscript, FindingKind.UNUSED, _pair(first), _short_form_in(first), template)


def _full_form_again(manuscript: Manuscript) -> Iterator[Finding]:
    template = _("{full} was shortened to “{short}” at {place}. Use the short form here.")
    firsts: dict[str, Definition] = {}
    for each in manuscript.pairs():
        # A table that explains an acronym makes no promise to use it in place of the Chinese.
        is_gloss = each.in_table and not has_chinese(each.abbreviation)
        if len(each.full_form) > len(each.abbreviation) and not is_gloss:
            firsts.setdefault(name_key(each.full_form), each)
    for name, first in firsts.items():
        for mention in manuscript.mentions.get(name, ()) if name not in manuscript.definitions else ():
            is_naming = _NAMING(manuscript.key[max(mention.start - 6, 0) : mention.start])
            if mention.start > first.short_position and not is_naming and manuscript.is_own_wording(mention):
                kind = FindingKind.FULL_FORM_AGAIN
                yield _finding(manuscript, kind, _pair(first), mention, template, _short_form_in(first))


def _short_forms_by_name(
    manuscript: Manuscript, undefined: list[Undefined]
) -> dict[tuple[str, bool], dict[str, tuple[str, Mention]]]:
    """Group the short forms by full form and script, each with its full form as written and first place.

    Short forms that one definition gives together count as one, since the author chose to have both.
    """
    names: dict[tuple[str, bool], dict[str, tuple[str, Mention]]] = defaultdict(dict)
    declared: dict[str, set[str]] = defaultdict(set)
    for each in manuscript.pairs():
        full, short = name_key(each.full_form), name_key(each.abbreviation)
        if declared[full].isdisjoint(manuscript.aliases(each)):
            names[full, short.isascii()][short] = each.full_form, _short_form_in(each)
        declared[full].update(manuscript.aliases(each))
    for first, _uses, full_forms in undefined:
        if len(full_forms) == 1:
            names[name_key(full_forms[0]), first.name.isascii()][first.name] = full_forms[0], first
    return names


def _two_short_forms(
    manuscript: Manuscript, names: dict[tuple[str, bool], dict[str, tuple[str, Mention]]]
) -> Iterator[Finding]:
    """Report a full form's other short forms, beside the glossary's or else the first that is defined."""
    template = _("{full} is shortened to “{short}” here, but to “{other}” at {place}.")
    for (name, _is_latin), shorts in names.items():
        approved = set(map(name_key, manuscript.glossary.short_forms.get(name, ())))
        kept, *others = sorted(shorts, key=lambda each: each not in approved)
        kept_at = shorts[kept][1]
        for full, at in map(shorts.__getitem__, others):
            pair, other = (full, _written(manuscript, at)), _written(manuscript, kept_at)
            yield _finding(manuscript, FindingKind.TWO_SHORT_FORMS, pair, at, template, kept_at, other=other)


def _differs_from_glossary(manuscript: Manuscript) -> Iterator[Finding]:
    glossary, seen = manuscript.glossary, set()
    for each in manuscript.pairs():
        full, short = name_key(each.full_form), name_key(each.abbreviation)
        meanings = glossary.full_forms.get(short, [])
        if (full, short) in seen or any(_is_same_name(full, meaning) for meaning in meanings):
            continue
        seen.add((full, short))
        listed = glossary.short_forms.get(full)
        # An acronym does not contradict a Chinese short form, nor an English name a Chinese one.
        rivals = [other for other in listed or () if other.isascii() == short.isascii()]
        meanings = [other for other in meanings if other.isascii() == full.isascii()]
        if rivals and set(map(name_key, rivals)).isdisjoint(manuscript.aliases(each)):
            template, others = _("The glossary shortens {full} to “{other}”, not “{short}”."), rivals
        elif meanings:
            template, others = _("In the glossary, “{short}” stands for {other}, not {full}."), meanings
        elif listed == []:
            template, others = _("The glossary says that {full} has no abbreviation."), []
        else:
            continue
        kind, other = FindingKind.DIFFERS_FROM_GLOSSARY, "、".join(others[:5])
        yield _finding(manuscript, kind, _pair(each), _short_form_in(each), template, other=other)


def _listed(manuscript: Manuscript, undefined: list[Undefined]) -> list[Abbreviation]:
    """Return the defined short forms in the text's order, and then the undefined ones."""
    listed = []
    for name, definitions in manuscript.definitions.items():
        first = next(filter(manuscript.is_sure, definitions), definitions[0])
        uses = tuple(each.start for each in manuscript.mentions.get(name, ()))
        full = _pair(first)[0] if manuscript.is_sure(first) else ""
        at = first.short_position
        listed.append(
            Abbreviation(first.abbreviation, full, at, manuscript.place_of(at), uses, first.is_local)
        )
    for use, mentions, full_forms in sorted(undefined):
        uses = tuple(each.start for each in mentions)
        listed.append(
            Abbreviation(_written(manuscript, use), "、".join(full_forms[:5]), None, _("Not defined"), uses)
        )
    return listed
