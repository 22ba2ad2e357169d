"""Making a project look as if a release with other features had written it."""

from dataclasses import replace

from db.learning.stored_models import list_models, read_weights
from db.learning.weights import set_weights
from db.store.schema import models


def _outdated(artefact):
    parts = {name: _outdated(part) if name == "starter" else part for name, part in artefact.parts.items()}
    # With no arrays left, nothing of the old model can be run.
    return replace(artefact, meta={**artefact.meta, "format": 999}, arrays={}, parts=parts)


def outdate_models(project):
    """As in format 1, the models have no recipes either."""
    for info in list_models(project):
        artefact = _outdated(read_weights(project, info))
        with project.write() as connection:
            set_weights(connection, info.id, artefact)
            connection.execute(models.update().values(recipe="{}"))
