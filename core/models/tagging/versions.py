"""What a saved model needs from the program: its kind's features, and perhaps the lexicon."""

import re
from typing import Any

from core import artefact_fields
from core.artefact import Artefact, DamagedModel, OutdatedModel
from core.models import lexicon
from core.models.kinds import KINDS


def requirements(kind: str) -> dict[str, Any]:
    """Return the versions that a newly trained model of this kind records in its artefact."""
    version = {"format": KINDS[kind].version}
    return {**version, "lexicon": lexicon.checksum()} if KINDS[kind].uses_lexicon else version


def require_current(artefact: Artefact) -> None:
    """Raise `OutdatedModel` if a saved model needs other features or another lexicon than the program has.

    Only the stated versions are read, since an outdated model's arrays may have any layout.
    """
    if artefact.kind not in KINDS or not isinstance(artefact.meta, dict):
        raise DamagedModel
    kind = KINDS[artefact.kind]
    if artefact_fields.number(artefact, "format", 1, 1e6) != kind.version:
        raise OutdatedModel
    if kind.uses_lexicon and artefact.meta.get("lexicon") != lexicon.checksum():
        is_checksum = re.fullmatch("[0-9a-f]{64}", str(artefact.meta.get("lexicon")))
        raise OutdatedModel if is_checksum else DamagedModel
