"""Running a project's models on its test terms as they are now, all on the same terms."""

from dataclasses import dataclass, field

from core.analysis.error_analysis import Trial
from core.artefact import DamagedModel, OutdatedModel
from core.formats.pku import is_papers_test_set
from core.i18n import _
from core.progress import Progress, Reporter, silent
from core.terms import Split
from db.history.terms import finished_terms
from db.learning.stored_models import ModelInfo, load_model, models_that_matter
from db.learning.training import held_out
from db.store.project import Project
from db.store.sql import chunks

MOST_COMPARED = 8


@dataclass
class Comparison:
    # The active model comes first.
    trials: list[tuple[ModelInfo, list[Trial]]] = field(default_factory=list)
    test_terms: int = 0
    is_papers_test_set: bool = False


def shortlist(project: Project) -> list[ModelInfo]:
    with project.read() as connection:
        return models_that_matter(connection)[:MOST_COMPARED]


def compare_models(project: Project, report: Reporter = silent) -> Comparison:
    test = finished_terms(project, Split.TEST)
    comparison = Comparison(is_papers_test_set=is_papers_test_set([term.text for term in test]))
    loaded = []
    for info in shortlist(project) if test else []:
        report(Progress(_("Scoring the models")))
        try:
            loaded.append((info, load_model(project, info)))
        except (DamagedModel, OutdatedModel):
            continue
    test = held_out(test, *(model for _info, model in loaded))
    comparison.test_terms = len(test)
    for done, (info, model) in enumerate(loaded):
        trials = []
        for batch in chunks(test, 250):
            report(Progress(_("Scoring the models"), done / len(loaded)))
            predicted = zip(batch, model.predict([term.form for term in batch]), strict=True)
            trials += [Trial(term.id, term.example, candidates) for term, candidates in predicted]
        comparison.trials.append((info, trials))
    return comparison
