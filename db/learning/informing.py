"""Giving a model the project's documents to rank by."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from core.documents.corpus import Corpus
from core.models.kinds import DEFAULT_KIND
from core.terms import Example
from db.documents.library import has_documents, load_corpus
from db.learning.latest_labels import labels_to_adapt_to
from db.store.project import Project

if TYPE_CHECKING:
    from core.models.base import Model


def informed(model: "Model", corpus: Corpus | None, labels: Sequence[Example] = ()) -> "Model":
    """The paper's systems stay as they were published."""
    if corpus is None or model.kind != DEFAULT_KIND:
        return model
    from core.documents.ranking.usage import Usage
    from core.models.informed import Informed

    return Informed(model, Usage.of(corpus, labels))


def with_documents(project: Project, model: "Model") -> "Model":
    """Its first prediction builds the documents' index, which takes seconds if they are large."""
    if model.kind != DEFAULT_KIND or not has_documents(project):
        return model
    return informed(model, load_corpus(project), [term.example for term in labels_to_adapt_to(project)])
