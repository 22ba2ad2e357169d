"""What proofreading reports, and how it is worded."""

from enum import StrEnum
from typing import NamedTuple

from core.documents.document import Document
from core.i18n import _


class FindingKind(StrEnum):
    UNDEFINED = "undefined"
    USED_BEFORE_DEFINITION = "used_before_definition"
    DEFINED_TWICE = "defined_twice"
    UNUSED = "unused"
    FULL_FORM_AGAIN = "full_form_again"
    TWO_SHORT_FORMS = "two_short_forms"
    DIFFERS_FROM_GLOSSARY = "differs_from_glossary"

    @property
    def caption(self) -> str:
        return {
            FindingKind.UNDEFINED: _("Not defined"),
            FindingKind.USED_BEFORE_DEFINITION: _("Used before its definition"),
            FindingKind.DEFINED_TWICE: _("Defined twice"),
            FindingKind.UNUSED: _("Never used"),
            FindingKind.FULL_FORM_AGAIN: _("Full form again"),
            FindingKind.TWO_SHORT_FORMS: _("Two short forms"),
            FindingKind.DIFFERS_FROM_GLOSSARY: _("Differs from the glossary"),
        }[self]


class Finding(NamedTuple):
    kind: FindingKind
    abbreviation: str
    # Empty if it is not known.
    full_form: str
    # The words at fault, in code points of the document's text.
    start: int
    end: int
    # The page or the paragraph, in words.
    place: str
    sentence: str
    message: str
    # The other place that the finding is about, such as the first definition.
    related: tuple[int, int] | None = None


class Abbreviation(NamedTuple):
    """A line of the manuscript's list of abbreviations."""

    abbreviation: str
    full_form: str
    # Where the short form is first defined, if it is.
    defined_at: int | None
    place: str
    # Where it is used, apart from its definitions.
    uses: tuple[int, ...]
    is_local: bool = False


class Proofs(NamedTuple):
    document: Document
    findings: list[Finding]
    abbreviations: list[Abbreviation]
    # A message for each part of the file that was not checked.
    gaps: list[str]
