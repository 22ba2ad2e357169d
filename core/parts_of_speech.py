"""Names for the part-of-speech tags of jieba and the PKU corpus."""

from core.i18n import _


def part_of_speech_name(tag: str) -> str:
    """Return a tag's translated name. An unlisted tag goes by its first letters: nrt is a kind of nr."""
    names = {
        "a": _("adjective"),
        "b": _("attributive"),
        "c": _("conjunction"),
        "d": _("adverb"),
        "e": _("interjection"),
        "eng": _("Latin letters"),
        "f": _("direction word"),
        "g": _("morpheme"),
        "h": _("prefix"),
        "i": _("idiom"),
        "j": _("short form"),
        "k": _("suffix"),
        "l": _("set phrase"),
        "m": _("numeral"),
        "n": _("noun"),
        "nr": _("personal name"),
        "ns": _("place name"),
        "nt": _("organisation name"),
        "nz": _("proper noun"),
        "o": _("onomatopoeia"),
        "p": _("preposition"),
        "q": _("measure word"),
        "r": _("pronoun"),
        "s": _("place word"),
        "t": _("time word"),
        "u": _("particle"),
        "v": _("verb"),
        "vn": _("verbal noun"),
        "w": _("punctuation"),
        "x": _("symbol"),
        "y": _("particle"),
        "z": _("descriptive word"),
    }
    tag = tag.lower()
    return names.get(tag) or names.get(tag[:2]) or names.get(tag[:1]) or _("unknown part of speech")
