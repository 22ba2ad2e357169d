"""Translation of the interface and its messages. Source strings are English."""

import polib

import resources

LANGUAGES = {"zh_CN": "简体中文", "en": "English"}

_language = "en"
_messages: dict[str, str] = {}


def set_language(code: str) -> None:
    global _language, _messages
    _language, _messages = code, {}
    if code != "en":
        catalogue = polib.pofile(str(resources.FOLDER / "translations" / f"{code}.po"), encoding="utf-8")
        # Chinese has one form for every number.
        _messages = {
            entry.msgid: entry.msgstr or entry.msgstr_plural[0] for entry in catalogue.translated_entries()
        }


def language() -> str:
    return _language


def _(message: str) -> str:
    return _messages.get(message, message)


def ngettext(singular: str, plural: str, n: int) -> str:
    return _messages.get(singular, singular if n == 1 else plural)
