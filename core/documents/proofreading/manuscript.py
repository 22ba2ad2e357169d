"""A manuscript with its definitions, and its mentions of the names that it or a list knows."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property

from core.chinese import has_chinese
from core.documents.definitions.acronyms import is_acronym
from core.documents.definitions.finder import Definition, scan
from core.documents.definitions.local_names import is_local
from core.documents.document import Document, search_key
from core.documents.mentions import (
    Mention,
    Regions,
    addresses,
    check_text,
    find_mentions,
    is_in_longer_name,
    is_whole_title,
    name_key,
    prose,
    quotations,
)
from core.i18n import _
from core.known.bundled import bundled_pairs
from core.progress import Reporter, silent
from core.terms import Answer

# A full form and one of its answers.
Pair = tuple[str, Answer]
_SURE = 0.5
# The built-in lists also have 环保 and 研发, which are ordinary words that nobody defines.
_IS_INSTITUTION = re.compile(
    "^中华人民共和国.+法$|(?:委员会|交易所|银行|大学|学院|研究院|局|组织|协会|联合会|..部|总署)$"
).search


@cache
def _institutions() -> list[tuple[str, str]]:
    return [
        (name_key(full), name_key(short))
        for full, short in bundled_pairs()
        if short and len(short) > 1 and has_chinese(short) and _IS_INSTITUTION(name_key(full))
    ]


class Lexicon:
    """Pairs from outside the manuscript, by `name_key`. Each value is spelled as the source has it."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        self.full_forms: dict[str, list[str]] = {}
        # The list is empty for a term that is said to have no abbreviation.
        self.short_forms: dict[str, list[str]] = {}
        for full, short in dict.fromkeys(pairs):
            if short is None:
                self.short_forms.setdefault(name_key(full), [])
            elif name_key(short) != name_key(full) and not is_local(full, short):
                self.short_forms.setdefault(name_key(full), []).append(short)
                self.full_forms.setdefault(name_key(short), []).append(full)


class Manuscript:
    """A manuscript with its definitions and uses. Names are `name_key`s, and positions are in its text."""

    def __init__(self, document: Document, glossary: Iterable[Pair] = (), report: Reporter = silent) -> None:
        check_text(document.text)
        self.document, self.key = document, search_key(document.text)
        self.glossary, self.built_in = Lexicon(glossary), Lexicon(_institutions())
        found, stopped_at = scan(document.text)
        self.gaps = list(document.gaps)
        if stopped_at is not None:
            self.gaps.append(_("It has too many definitions to check them all. Split it up."))
        self.definitions: dict[str, list[Definition]] = {}
        self._defined_together: dict[int, list[Definition]] = defaultdict(list)
        for each in found:
            self.definitions.setdefault(name_key(each.abbreviation), []).append(each)
            self._defined_together[each.position].append(each)
        shorts = {*self.definitions, *self.glossary.full_forms, *self.built_in.full_forms}
        fulls = {name_key(each.full_form) for each in found if not each.is_cover}
        fulls |= {*self.glossary.short_forms, *self.built_in.short_forms}
        defining = Regions(
            (each.short_position, each.short_position + len(each.abbreviation)) for each in found
        )
        self.defined_names = Regions(
            (each.position, each.position + len(each.full_form)) for each in found if not each.is_cover
        )
        self.addresses = addresses(self.key)
        self.mentions: dict[str, list[Mention]] = defaultdict(list)
        for mention in find_mentions(self.key, shorts, fulls, report):
            if mention.start not in defining and mention.start not in self.addresses:
                self.mentions[mention.name].append(mention)

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self.key)]

    def place_of(self, position: int) -> str:
        """Return the page if the file has pages, and otherwise the paragraph."""
        if page := self.document.layout.page_at(position):
            return _("page {number}").format(number=page)
        return _("paragraph {number}").format(number=bisect(self._line_ends, position) + 1)

    @cached_property
    def prose(self) -> Regions:
        return prose(self.key, set(self.document.layout.headings))

    @cached_property
    def _quotations(self) -> Regions:
        return quotations(self.key)

    def is_own_wording(self, mention: Mention) -> bool:
        """Say whether the name stands in the author's own sentence, outside any title or longer name."""
        return (
            mention.start in self.prose
            and mention.start not in self.defined_names
            and (
                is_whole_title(self.key, mention)
                or not (mention.start in self._quotations or is_in_longer_name(self.key, mention))
            )
        )

    def first_own_wording(self, name: str) -> Mention | None:
        return next(filter(self.is_own_wording, self.mentions.get(name, ())), None)

    def aliases(self, definition: Definition) -> list[str]:
        """Return the short forms that one definition gives together, its own among them."""
        return [name_key(each.abbreviation) for each in self._defined_together[definition.position]]

    def is_sure(self, definition: Definition) -> bool:
        """Say whether a finding may rest on it. 青禾乳业（SS） tags a short form, and O/GX/09-7 is a code."""
        short = definition.abbreviation
        is_tag = (
            is_acronym(short)
            and not definition.in_table
            and name_key(definition.full_form) in self.definitions
        )
        return definition.confidence >= _SURE and not is_tag and not re.search(r"/.*\d", short)

    def pairs(self) -> list[Definition]:
        """Return the sure definitions that give a real abbreviation its full form, in the text's order."""
        return [
            each
            for together in self._defined_together.values()
            for each in together
            if self.is_sure(each) and not each.is_cover and not each.is_local
        ]
