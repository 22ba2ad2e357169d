"""Labels that a model which never saw them strongly disputes."""

from core.errors import UserError
from core.i18n import _
from core.models.kinds import DEFAULT_KIND
from core.progress import Progress, Reporter, silent
from core.tags import tags_of
from core.terms import Answer, Split
from db.history.terms import finished_terms
from db.learning.stored_models import starter_of
from db.store.project import Project
from db.store.settings import read_settings

FOLDS = 4
MIN_LABELS = 20
# Another answer must be this many times likelier than the label. Odds, unlike a fixed confidence,
# also work in a field where the model is never sure.
LEAST_ODDS = 40
# Counted for every label, since a small probability is a rough one.
BENEFIT_OF_DOUBT = 0.005


def likely_mistakes(project: Project, report: Reporter = silent) -> dict[int, tuple[Answer, float]]:
    """By term, most disputed first: what an out-of-fold model would answer, and how surely."""
    from core.models.base import TrainingJob
    from core.models.catalogue import train

    # No tagger can give an irregular answer, so it would dispute every one.
    labelled = [
        term for term in finished_terms(project) if any(tags_of(term.text, each) for each in term.answers)
    ]
    if len(labelled) < MIN_LABELS:
        raise UserError(
            _("Label at least {count} terms before looking for mistakes.").format(count=MIN_LABELS)
        )
    starter = starter_of(project, read_settings(project).starter)
    disputes = []
    for fold in range(FOLDS):
        report(Progress(_("Looking for likely mistakes"), fold / FOLDS))
        checked = labelled[fold::FOLDS]
        others = [
            term for index, term in enumerate(labelled) if index % FOLDS != fold and term.split == Split.TRAIN
        ]
        model = train(DEFAULT_KIND, TrainingJob([term.example for term in others], starter=starter))
        for term, candidates in zip(checked, model.predict([term.form for term in checked], 20), strict=True):
            support = sum(each.probability for each in candidates if each.abbreviation in term.answers)
            best = candidates[0]
            if (odds := best.probability / (support + BENEFIT_OF_DOUBT)) >= LEAST_ODDS:
                disputes.append((-odds, term.id, (best.abbreviation, float(best.probability))))
    return {term_id: dispute for _odds, term_id, dispute in sorted(disputes)}
