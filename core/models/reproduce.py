"""The paper's experiment: its five systems and features, on the corpus's own words and parts of speech."""

from pathlib import Path

from core.errors import UserError
from core.formats.pku import read_examples
from core.i18n import _
from core.models.base import TrainingJob
from core.models.kinds import kind_title
from core.models.scoring import Scores, evaluate
from core.models.taggers.paper import PAPER_SCORES
from core.models.training import train_model
from core.progress import Progress, Reporter, silent
from core.terms import Example, Split


def reproduce(folder: Path, report: Reporter = silent) -> dict[str, Scores]:
    """Train the paper's five systems, and return each one's scores on the test set."""
    train, dev, test = (_read_split(folder, split) for split in (Split.TRAIN, Split.DEV, Split.TEST))
    scores = {}
    for kind in PAPER_SCORES:
        job = TrainingJob(train, dev, report=_titled(report, kind_title(kind)))
        scores[kind] = evaluate(train_model(kind, job, feature_set="paper"), test)
    return scores


def _titled(report: Reporter, title: str) -> Reporter:
    return lambda progress: report(Progress(title, progress.fraction, progress.loss))


def _read_split(folder: Path, split: Split) -> list[Example]:
    path = folder / f"{split}_set.txt"
    try:
        examples = read_examples(path, corpus_words=True)
    except (OSError, UnicodeDecodeError):
        examples = []
    if not examples:
        raise UserError(
            _(
                "{path} is missing or is not in the PKU format. "
                "Give the folder that holds train_set.txt, dev_set.txt and test_set.txt."
            ).format(path=path)
        )
    return examples
