"""Replacing and dropping a model's weights. Its record and scores stay for good."""

from typing import TYPE_CHECKING

from sqlalchemy import Connection, exists

from db.learning.stored_models import models_in, models_that_matter, store_blobs
from db.store.schema import blobs, models

if TYPE_CHECKING:
    from core.artefact import Artefact

RECENT_RETRAINS_KEPT = 3


def set_weights(connection: Connection, model_id: int, artefact: "Artefact | None") -> None:
    [before] = models_in(connection, models.c.id == model_id)
    if artefact:
        store_blobs(connection, artefact.blobs())
    checksum = artefact.checksum if artefact else None
    connection.execute(models.update().where(models.c.id == model_id).values(weights=checksum))
    # A starter is part of other models, so it stays. So do weights that another model shares.
    if not before.is_starter:
        shared = exists().where(models.c.weights == before.weights)
        connection.execute(blobs.delete().where(blobs.c.checksum == before.weights, ~shared))


def prune_weights(connection: Connection) -> None:
    """Drop the weights of older automatic retrains. Models that the user asked for keep theirs."""
    automatic = [info for info in models_in(connection) if info.recipe.automatic]
    needed = {info.id for info in models_that_matter(connection)}
    for info in automatic[:-RECENT_RETRAINS_KEPT]:
        if info.weights and info.id not in needed:
            set_weights(connection, info.id, None)
