"""Telling when two terms are one, written in two ways."""

import re
import unicodedata

from core.chinese import ordinary
from core.terms import trim

# Spaces, invisible characters, and opening and closing brackets and quotes.
_IGNORED_CATEGORIES = frozenset({"Zs", "Cf", "Ps", "Pe", "Pi", "Pf"})
_SIGN = re.compile(r"\W")


def _plain_sign(match: re.Match[str]) -> str:
    sign = match[0]
    if sign in '<>"' or unicodedata.category(sign) in _IGNORED_CATEGORIES:
        return ""
    return "·" if sign in "•‧・∙" else "-" if unicodedata.category(sign) == "Pd" else sign


def look_alike_key(folded_text: str) -> str:
    """Beyond what folding hides, brackets, spaces and the kind of dash or dot make no difference."""
    return _SIGN.sub(_plain_sign, folded_text) or folded_text


def has_oddities(text: str) -> bool:
    """Radicals, full-width letters or digits, or invisible characters. Full-width brackets are usual."""
    return any(
        (ordinary(each) != each and ordinary(each).isalnum()) or (each != " " and not trim(each))
        for each in text
    )
