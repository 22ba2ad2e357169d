"""Translation of the interface and its messages. Source strings are English."""

import json
import os
import re
import sys
from functools import cache, reduce

import resources

LANGUAGES = {"zh_CN": "简体中文", "en": "English"}
_ENTRY = re.compile(r'^msgid (".*")\nmsgstr (".*")$', re.MULTILINE)

_language = "en"
_messages: dict[str, str] = {}


def system_language() -> str:
    if sys.platform == "win32":
        import ctypes

        chinese = ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF == 0x04
    else:
        chosen = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
        chinese = next(filter(None, chosen), "").startswith("zh")
    return "zh_CN" if chinese else "en"


def set_language(code: str) -> None:
    """Switch the language. Any code that is not in LANGUAGES means the system's."""
    global _language, _messages
    code = code if code in LANGUAGES else system_language()
    _language, _messages = code, _catalogue(code)


@cache
def _catalogue(code: str) -> dict[str, str]:
    if code == "en":
        return {}
    text = (resources.FOLDER / "translations" / f"{code}.po").read_text("utf-8")
    # The catalogue's strings are valid JSON too, and polib would add a tenth of a second to every start.
    entries = _ENTRY.findall(text.replace('"\n"', ""))
    pairs = json.loads("{" + ",".join(f"{source}:{translated}" for source, translated in entries) + "}")
    return {source: translated for source, translated in pairs.items() if source and translated}


def in_any_language(text: str) -> set[str]:
    """Return every translation of a text that is in the present language."""
    return _translations(text, _language)


@cache
def _translations(text: str, code: str) -> set[str]:
    source = next((source for source, translated in _catalogue(code).items() if translated == text), text)
    return {_catalogue(each).get(source, source) for each in LANGUAGES}


def language() -> str:
    return _language


def _(message: str) -> str:
    return _messages.get(message, message)


def run_on(*parts: str) -> str:
    """Join sentences or remarks on one line. Full-width punctuation brings its own space."""
    return reduce(lambda text, part: text + ("" if _is_spaced(text, part) else " ") + part, parts)


def _is_spaced(before: str, after: str) -> bool:
    return before.endswith(("。", "！", "？", "）")) or after.startswith("（")
