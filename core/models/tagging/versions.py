"""What a saved model needs from the program: its kind's features, and perhaps the lexicon."""

import re
from typing import Any

from core import artefact_fields
from core.artefact import Artefact, DamagedModel, OutdatedModel
from core.models import lexicon
from core.models.kinds import KINDS

# Release 0.1.0 had this one, and its models name none.
_FIRST_LEXICON = "d9fe224a9f5acc837e47ed194bf6358869e6d56f6bad2be96b0f871a74e9ea07"


def requirements(kind: str) -> dict[str, Any]:
    """What a model that is trained now states in its artefact."""
    version = {"format": KINDS[kind].version}
    return {**version, "lexicon": lexicon.checksum()} if KINDS[kind].uses_lexicon else version


def require_current(artefact: Artefact) -> None:
    """Reads nothing but the stated requirements, since an outdated model's arrays may have any layout."""
    if artefact.kind not in KINDS or not isinstance(artefact.meta, dict):
        raise DamagedModel
    stated = {
        "format": artefact_fields.number(artefact, "format", 1, 1e6),
        "lexicon": artefact.meta.get("lexicon", _FIRST_LEXICON),
    }
    if not re.fullmatch("[0-9a-f]{64}", str(stated["lexicon"])):
        raise DamagedModel
    if not requirements(artefact.kind).items() <= stated.items():
        raise OutdatedModel
