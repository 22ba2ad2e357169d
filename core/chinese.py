"""Look-up keys for Chinese text. Users always get their own characters back."""

import unicodedata
from functools import cache
from typing import Any


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


class _SimplifiedCharacters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        converted = _converter().convert(chr(code)) if 0x2E80 <= code < 0xD800 or code >= 0xF900 else ""
        self[code] = converted if len(converted) == 1 else chr(code)
        return self[code]


_SIMPLIFIED = _SimplifiedCharacters()


def simplified(text: str) -> str:
    """Convert character by character, so that lengths and positions stay as they are."""
    return text.translate(_SIMPLIFIED)


def folded(text: str) -> str:
    """A key under which script, letter case and character width make no difference."""
    return simplified(unicodedata.normalize("NFKC", text).casefold())
