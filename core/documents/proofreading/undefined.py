"""The abbreviations that a manuscript uses without defining them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from core.chinese import has_chinese
from core.documents.definitions.acronyms import is_acronym
from core.documents.mentions import Mention, name_key
from core.documents.proofreading.manuscript import Manuscript

# Capitals beside other Latin words or digits belong to an English name, a model or a standard (GB/T 1.1).
# Before 型 or 公司 they are a label or a name, and stand for nothing.
_ACRONYM = re.compile(
    r"(?<![A-Za-z\d&#*+./_-])(?<![A-Za-z\d.,] )[A-Z]{2,6}s?"
    r"(?![A-Za-z\d&+_]|[-/. ][A-Za-z\d]|, ?[A-Z]?[a-z]| ?(?:[型株牌级类座栋]|系列|公司|集团))"
)
_SHORT_LAW_TITLE = re.compile(r"(?<=《)(?!中华人民共和国)\w{2,8}(?<![办方算做疗语写])法(?=》)")
_STATE = "中华人民共和国"
_GLOSS = re.compile(r" ?(?:\(|[即指]|是指|表示|代表)").match
_AS_IN_FORMULA = re.compile(r"(?<=[;,:。\n])[A-Z]+ ?[为=]").match


class Undefined(NamedTuple):
    # The first use that the author could spell out.
    first: Mention
    uses: list[Mention]
    # Those that the glossary or else the built-in lists give. If the text has any of them, only those.
    full_forms: list[str]


def find_undefined(manuscript: Manuscript) -> Iterator[Undefined]:
    """Find the glossary's short forms, those of well-known bodies and laws, and acronyms."""
    listed = manuscript.built_in.full_forms | manuscript.glossary.full_forms
    uses = {name: manuscript.mentions[name] for name in listed if name in manuscript.mentions}
    for name, mentions in (_by_shape(manuscript) | uses).items():
        is_in_glossary = name in manuscript.glossary.full_forms
        if name in manuscript.definitions or len(name) < 2:
            continue
        full_forms = listed.get(name, [_STATE + name] if _STATE + name in manuscript.key else [])
        named = [each for each in full_forms if name_key(each) in manuscript.mentions]
        # Two characters are often an ordinary word, or short for something else.
        if len(name) == 2 and has_chinese(name) and not is_in_glossary and not named:
            continue
        first = next(filter(manuscript.is_own_wording, mentions), None)
        if first and not (name.isascii() and _is_explained(manuscript.key, first)):
            yield Undefined(first, mentions, named or full_forms)


def _by_shape(manuscript: Manuscript) -> dict[str, list[Mention]]:
    """Find acronyms and the short titles of laws, which need no list to be recognised."""
    found = defaultdict(list)
    for match in _ACRONYM.finditer(manuscript.key):
        if is_acronym(match[0]) and match.start() not in manuscript.addresses:
            found[match[0]].append(Mention(match.start(), match[0]))
    for match in _SHORT_LAW_TITLE.finditer(manuscript.key):
        found[match[0]].append(Mention(match.start(), match[0]))
    # ECO in the defined name ECO 认证 needs no definition of its own.
    parts = {part for name in manuscript.definitions for part in re.findall("[A-Za-z]+", name)}
    return {name: mentions for name, mentions in found.items() if name not in parts}


def _is_explained(key: str, acronym: Mention) -> bool:
    """Say whether the text explains it in some way, though no full form was recognised."""
    is_in_bracket = key[acronym.start - 1 : acronym.end + 1] == f"({acronym.name})"
    return is_in_bracket or bool(_GLOSS(key, acronym.end) or _AS_IN_FORMULA(key, acronym.start))
