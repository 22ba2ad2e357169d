"""The calls behind the Segmenter page and the `segmenter` commands.

Arguments and results are plain values, so each can run in a child process.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from core.artefact import Artefact, DamagedModel, read_artefact, write_artefact
from core.errors import UserError
from core.i18n import _
from core.outputs import Output
from core.progress import Progress, Reporter, silent
from core.segmentation import catalogue
from core.segmentation.readers.segmented import read_segmented
from core.segmentation.readers.text import text_lines
from core.segmentation.readers.word_lists import read_words
from core.segmentation.recipe import DATA, KINDS, Recipe
from core.segmentation.report import GenerationReport
from core.segmentation.word_scores import WordScores


def generate(recipe: Recipe, out: Path, force: bool = False, report: Reporter = silent) -> GenerationReport:
    """Write the Chinese side of the corpora segmented. `out` changes only if all goes well."""
    from core.segmentation.generation import write_segmented

    _check_choice(recipe.data, DATA)
    _check_output(out, recipe.files)
    with (
        Output(out, force).writing() as temporary,
        temporary.open("w", encoding="utf-8", newline="\n") as stream,
    ):
        return write_segmented(recipe, stream, report)


def train_segmenter(
    segmented: Path, kind: str = "crf", word_lists: Sequence[Path] = (), report: Reporter = silent
) -> Artefact:
    """Train a "crf" or "lm" segmenter. The words of `word_lists` join CC-CEDICT's in its lexicon."""
    _check_choice(kind, KINDS)
    if kind == "crf":
        from core.segmentation.crf_training import train_crf as train
    else:
        from core.segmentation.language_model import train_language_model as train

    words = read_words(word_lists)
    sentences = read_segmented(segmented, lambda _done: report(Progress(_("Reading the segmented text"))))
    return train(sentences, words, report)


def dictionary_segmenter(word_lists: Sequence[Path], report: Reporter = silent) -> Artefact:
    """Make a segmenter that is jieba with the words of these lists kept whole."""
    from core.segmentation.user_dictionary import dictionary_artefact

    report(Progress(_("Reading the lexicons")))
    return dictionary_artefact(read_words(word_lists))


def score(artefact: Artefact | None, gold: Path, report: Reporter = silent) -> WordScores:
    """Score a segmenter, or jieba for None, on a segmented file."""
    segmenter = catalogue.load_segmenter(artefact) if artefact else catalogue.default_segmenter()
    scores = WordScores()
    for words in read_segmented(gold, lambda done: report(Progress(_("Scoring the segmenter"), done))):
        scores.add_cut(words, segmenter.cut)
    return scores


def apply(artefact: Artefact, path: Path) -> Iterator[list[str]]:
    """Yield the words of each line of a text file."""
    segmenter = catalogue.load_segmenter(artefact)
    for line in text_lines(path):
        yield [piece for word in segmenter.cut(line) for piece in word.text.split()]


def read_segmenter(path: Path) -> Artefact:
    artefact = read_artefact(path)
    if artefact.kind not in catalogue.STORED_KINDS:
        raise DamagedModel(
            _("{name} is not a segmenter. Make one with “segmenter train”.").format(name=path.name)
        )
    return artefact


@contextmanager
def saving(path: Path, inputs: Iterable[Path], force: bool = False) -> Iterator[Callable[[Artefact], None]]:
    """Yield a function that saves a segmenter. A bad `path` is refused before the work, not after it."""
    _check_output(path, inputs)
    with Output(path, force).writing() as temporary:
        yield lambda artefact: write_artefact(artefact, temporary)


def _check_choice(value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise UserError(
            _("“{value}” is not one of: {choices}.").format(value=value, choices=", ".join(choices))
        )


def _check_output(out: Path, inputs: Iterable[Path]) -> None:
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise UserError(_("{name} is one of the inputs. Write to another file.").format(name=out.name))
