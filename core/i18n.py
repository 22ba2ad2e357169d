"""Translation of the interface and its messages. Source strings are English."""

import os
import sys

import resources

LANGUAGES = {"zh_CN": "简体中文", "en": "English"}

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
    """Any code that is not in LANGUAGES means the system's language."""
    global _language, _messages
    code = code if code in LANGUAGES else system_language()
    _language, _messages = code, {}
    if code != "en":
        import polib

        catalogue = polib.pofile(str(resources.FOLDER / "translations" / f"{code}.po"), encoding="utf-8")
        _messages = {entry.msgid: entry.msgstr for entry in catalogue.translated_entries()}


def language() -> str:
    return _language


def _(message: str) -> str:
    return _messages.get(message, message)
