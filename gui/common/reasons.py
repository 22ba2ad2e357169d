"""A model's evidence as text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from core.i18n import _

if TYPE_CHECKING:
    from core.models.base import Evidence


def show_reasons(evidence: Sequence["Evidence"]) -> str:
    groups = {
        _("For"): [each.text for each in evidence if each.weight >= 0],
        _("Against"): [each.text for each in evidence if each.weight < 0],
    }
    shown = ["\n• ".join([title, *texts]) for title, texts in groups.items() if texts]
    return "\n".join(shown) or _("The model gives no reasons.")
