"""Telling when two terms are one, written in two ways."""

import re
import unicodedata

from core.chinese import folded, ordinary, simplified
from core.i18n import _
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
    """Return the key that look-alikes share. It ignores brackets, spaces, and the kind of dash or dot."""
    return _SIGN.sub(_plain_sign, folded_text) or folded_text


def has_oddities(text: str) -> bool:
    """Say whether the text has radicals, full-width letters or digits, or invisible characters."""
    return any(
        (ordinary(each) != each and ordinary(each).isalnum()) or (each != " " and not trim(each))
        for each in text
    )


def differences(first: str, second: str) -> list[str]:
    """Name the ways in which two look-alikes differ, such as width or script."""
    odd = set(first) ^ set(second)
    letters = {each for each in odd if ordinary(each).isalnum()}
    is_radical = {each: unicodedata.category(each) == "So" or "\uf900" <= each <= "\ufaff" for each in odd}
    found = {
        _("radicals"): any(is_radical[each] for each in letters),
        _("width"): any(unicodedata.east_asian_width(each) in "FH" and ordinary(each) in odd for each in odd),
        _("script"): any(simplified(each) != each for each in letters),
        _("letter case"): any(each.isupper() and each.lower() in odd for each in letters),
        _("brackets, spaces or signs"): folded(first) != folded(second),
    }
    return [name for name, differs in found.items() if differs]
