"""Retraining a project's model. The window runs this in a child process; `train` runs it directly."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import Connection, func, select

from core.formats import pku
from core.i18n import _
from core.models.kinds import KINDS
from core.models.scoring import evaluate
from core.progress import Progress, Reporter, silent
from core.standing import LATER, Subject
from core.terms import Split, fingerprint
from db.history.terms import Term, finished_terms
from db.learning import stored_models as store
from db.learning.activation import FEWEST_TO_COMPARE, Contest
from db.learning.rebuilding import MAX_DEV, rebuild_active
from db.learning.weights import prune_weights
from db.store.project import Project
from db.store.schema import judgements, models
from db.store.settings import change_settings_in, read_settings, settings_in
from db.store.sql import encode, next_id, read_meta, write_meta

if TYPE_CHECKING:
    from core.models.base import Predictor

MAX_SCORED = 5000


class Outcome(NamedTuple):
    model: store.ModelInfo
    activated: bool
    contest: Contest

    def summary(self) -> str:
        rows, both_right, wins, losses = self.contest
        if self.activated:
            text = _("Model {name} is trained and in use.")
        elif rows < FEWEST_TO_COMPARE and not self.contest.clearly_lost:
            text = _(
                "Model {name} is kept but not in use: there are too few dev terms to show that it is as good."
            )
        else:
            text = _(
                "Model {name} is kept but not in use: it got {right} of {rows} dev terms right, "
                "and the active model got {before}."
            )
        return text.format(
            name=self.model.title, right=both_right + wins, rows=rows, before=both_right + losses
        )

    def score_lines(self) -> list[str]:
        """Describe the new model's All-Acc on the dev and the test terms, if there are any."""
        titles = {"dev": _("All-Acc on dev terms: {score}"), "test": _("All-Acc on test terms: {score}")}
        return [
            titles[split].format(score=scores.described()["all"])
            for split, scores in self.model.scores.items()
            if scores.rows
        ]


def held_out(labelled: Sequence[Term], *scored: "Predictor") -> list[Term]:
    """Return the terms that none of the models was trained on: a project may hold a starter's own rows."""
    for model in scored:
        seen = model.has_seen([term.text for term in labelled])
        labelled = [term for term, was_seen in zip(labelled, seen, strict=True) if not was_seen]
    return sorted(labelled, key=lambda term: fingerprint(term.text))[:MAX_SCORED]


def retrain_automatically(project: Project, report: Reporter = silent) -> Outcome:
    return retrain(project, report=report, automatic=True)


def retrain(
    project: Project,
    kind: str | None = None,
    starter: str | None = None,
    report: Reporter = silent,
    automatic: bool = False,
) -> Outcome:
    """Train and store a model, and make it active if it scores better. Test terms are never trained on."""
    from core.models.base import TrainingJob
    from core.models.catalogue import train

    # The new model has to match the active one, and not a stand-in for it.
    rebuild_active(project, report)
    report(Progress(_("Reading labels"), 0))
    settings = read_settings(project)
    kind, starter = kind or settings.kind, starter or settings.starter
    built_on = starter if kind in KINDS and KINDS[kind].uses_starter else store.NO_STARTER
    with project.read() as connection:
        last_judgement = next_id(connection, judgements) - 1
    labelled = finished_terms(project)
    # A suggestion that was accepted in bulk may train a model, but it neither chooses nor scores one.
    by_split = {
        split: [
            term for term in labelled if term.split == split and (split == Split.TRAIN or not term.in_bulk)
        ]
        for split in Split
    }
    losses: list[float] = []

    def watch(progress: Progress) -> None:
        if progress.loss is not None:
            losses.append(progress.loss)
        report(progress)

    job = TrainingJob(
        [term.example for term in by_split[Split.TRAIN]],
        [term.example for term in by_split[Split.DEV][:MAX_DEV]],
        store.starter_of(project, built_on),
        store.load_project_segmenter(project, settings.segmenter) if settings.segmenter else None,
        watch,
    )
    model = train(kind, job)

    report(Progress(_("Scoring the new model"), 1))
    scores = {
        split.value: evaluate(model, [term.example for term in held_out(by_split[split], model)])
        for split in (Split.DEV, Split.TEST)
    }
    contest, activated = Contest(), True
    active = store.active_model(project)
    # The starter stays a source beside a trained model, so only an earlier trained model has to be beaten.
    # The first-character rule learns nothing, and has to beat the starter too.
    if (
        active
        and (active.trained_on or kind == "heuristic")
        and (incumbent := store.load_working_model(project)[1])
    ):
        dev = [term.example for term in held_out(by_split[Split.DEV], model, incumbent)]
        contest = Contest.of(model, incumbent, dev)
        # An imported model, or a work package's, learnt from labels that the new one lacks.
        is_foreign = bool(active.trained_on) and not active.last_judgement
        activated = contest.favours_new(usual_kind=kind in (settings.kind, incumbent.kind) and not is_foreign)

    segmenter_name = store.list_segmenters(project).get(settings.segmenter or 0, "")
    packed = model.artefact.packed()  # Before the lock is taken.
    with project.write() as connection:
        if starter != settings.starter:
            store.use_starter(connection, starter)
        model_id = store.add_model(
            connection,
            packed,
            kind,
            built_on,
            segmenter=segmenter_name,
            trained_on=len(job.train),
            last_judgement=last_judgement,
            scores=scores,
            losses=losses,
            automatic=automatic,
        )
        if activated:
            change_settings_in(connection, active_model=model_id)
        prune_weights(connection)
        [info] = store.models_in(connection, models.c.id == model_id)
    return Outcome(info, activated, contest)


def retrain_due(project: Project, last_attempt: int = 0) -> int | None:
    """Return the newest judgement's id, if enough labels came since the last model and the last attempt."""
    with project.read() as connection:
        if not _enough_labels(connection, last_attempt):
            return None
        newest = next_id(connection, judgements) - 1
    if project.is_server:
        # Every window of the team sees the same labels, and only one should train on them.
        with project.write(None) as connection:
            if not _enough_labels(connection, read_meta(connection, "retrain_claim") or 0):
                return None
            write_meta(connection, "retrain_claim", newest)
    return newest


def _enough_labels(connection: Connection, last_attempt: int) -> bool:
    needed = settings_in(connection).retrain_after
    since = max(last_attempt, connection.scalar(select(func.max(models.c.last_judgement))) or 0)
    fresh = select(judgements.c.id).where(
        judgements.c.id > since,
        (judgements.c.subject + "").in_([Subject.LABEL.value, Subject.RULING.value]),
        judgements.c.undo_count % 2 == 0,
        judgements.c.annotator != pku.ANNOTATOR,  # Loading the corpus is no request to train on it.
        judgements.c.value.not_in([encode(LATER), "[]"]),
    )
    return 0 < needed == len(connection.execute(fresh.limit(needed)).all())
