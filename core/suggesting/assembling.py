"""The list of sources. To add one, write a module with its `Source`, and add it here."""

from collections.abc import Mapping

from core.documents.corpus import Corpus
from core.models.base import Model, Predictor
from core.models.kinds import DEFAULT_KIND
from core.models.model_file import ModelFile
from core.models.starters import BUNDLED, load_starter
from core.models.tagging.base_model import BatchedModel
from core.segmentation.base import Segmenter
from core.suggesting.documents import DocumentSource
from core.suggesting.labels import Labels
from core.suggesting.language_model import LanguageModelSource
from core.suggesting.source import Source
from core.suggesting.starter import StarterSource
from core.suggesting.suggester import Suggester
from core.suggesting.tagger import TaggerSource
from core.suggesting.trained import TrainedSource
from core.terms import Answer


def assemble(
    starter: Model | None,
    segmenter: Segmenter,
    trained: Model | None = None,
    trained_title: str = "",
    corpus: Corpus | None = None,
) -> Suggester:
    """Return the suggester for whichever of these a project has, before it has learned from any label."""
    sources: list[Source] = [StarterSource(starter)] if isinstance(starter, BatchedModel) else []
    sources.append(TaggerSource(segmenter))
    if isinstance(trained, BatchedModel):
        sources.append(TrainedSource(trained, trained_title))
    if corpus:
        sources.append(DocumentSource(corpus))
    return Suggester.of(sources, segmenter)


def with_replies(untaught: Suggester, replies: Mapping[str, Mapping[str, Answer]]) -> Suggester:
    """Add a source for each language model, given its title and its answers. No model is loaded again."""
    asked = [LanguageModelSource(title, answers) for title, answers in replies.items()]
    return Suggester.of([*untaught.sources, *asked], untaught.segmenter)


def predictor_of_file(file: ModelFile, model: Model) -> Predictor:
    """Return what predicts for a model file.

    One of the paper's systems predicts alone. The default kind suggests as in a project, with the file's
    labels.
    """
    if file.kind != DEFAULT_KIND or not file.label_count:
        return model
    starter = load_starter(file.starter) if file.starter in BUNDLED else None
    labels = [example for split in file.labels.values() for example in split]
    return assemble(starter, model.segmenter, model).taught(Labels().after(labels))
