"""Scoring a project's suggestions, each of their sources, and its stored models, on the same test terms."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from core.analysis.error_analysis import Trial, Tried
from core.analysis.paired import Pair
from core.analysis.scope import WHOLE_PROJECT, Scope
from core.artefact import DamagedModel, OutdatedModel
from core.i18n import _
from core.progress import Progress, Reporter, silent
from core.terms import Example, Form, Split
from db.history.terms import scorable_terms
from db.learning.corpus_test_set import corpus_test_rows
from db.learning.stored_models import ModelInfo, list_models, load_model, models_that_matter
from db.learning.suggesting import up_to_date
from db.learning.training import held_out
from db.store.project import Project
from db.store.sql import chunks

if TYPE_CHECKING:
    from core.models.base import Candidate, Predictor

MOST_COMPARED = 8
SUGGESTIONS = "suggestions"
_BATCH = 250

# A stored model's id, SUGGESTIONS, or the name of a source's module, such as "documents".
Key = int | str


class _Contender(NamedTuple):
    title: str
    predictor: "Predictor"
    # For a source: returns those of the given forms for which it has an answer.
    answered: Callable[[Sequence[Form]], list[Form]] | None = None


@dataclass
class Comparison:
    # The suggestions, the stored models with the active one first, then the suggestions' sources.
    tried: dict[Key, Tried] = field(default_factory=dict)
    test_terms: int = 0
    # How many test terms were not used, because a model was trained on them or they are past the limit.
    left_out: int = 0
    # The trials on the rows of the PKU corpus's test file, if the project holds it.
    on_corpus: list[Tried] = field(default_factory=list)

    def pair(self, keys: tuple[Key, Key]) -> Pair:
        """Return two contenders' trials on the terms that both answered."""
        first, second = (self.tried.get(key, Tried("", [])) for key in keys)
        return Pair.of(first, second)


def choose_two(comparisons: Sequence[Comparison], wanted: Sequence[Key] = ()) -> tuple[Key, Key] | None:
    """Choose two contenders to compare: those in `wanted` that were scored, and then the newest models."""
    scored = [key for each in comparisons for key in each.tried]
    newest = sorted((key for key in scored if isinstance(key, int)), reverse=True)
    keys = [key for key in dict.fromkeys([*wanted, *newest, *scored]) if key in scored]
    return (keys[0], keys[1]) if len(keys) > 1 else None


def shortlist(project: Project) -> list[ModelInfo]:
    with project.read() as connection:
        return models_that_matter(connection)[:MOST_COMPARED]


def compare_models(
    project: Project,
    report: Reporter = silent,
    scope: Scope = WHOLE_PROJECT,
    wanted: Collection[Key] = (),
    wanted_only: bool = False,
) -> Comparison:
    """Score the usual contenders and the stored models in `wanted`, on terms that none was trained on.

    `wanted_only` saves the time of scoring the others, and chooses the same terms.
    """
    test = [term for term in scorable_terms(project, Split.TEST) if term.id in scope]
    if not test:
        return Comparison()
    corpus = corpus_test_rows(project) if scope.term_ids is None and not wanted_only else []
    contenders = _suggestions_and_sources(project, report) | _stored_models(project, wanted, report)
    contenders = dict(sorted(contenders.items(), key=lambda pair: pair[1].answered is not None))
    whole = (each.predictor for each in contenders.values() if not each.answered)
    fair = [(term.id, term.example) for term in held_out(test, *whole)]
    comparison = Comparison(test_terms=len(fair), left_out=len(test) - len(fair))
    for done, (key, contender) in enumerate(contenders.items()):
        if key in wanted or not wanted_only:
            progress = partial(report, Progress(_("Scoring the models"), done / len(contenders)))
            on_test, on_corpus = _try_on([fair, [] if contender.answered else corpus], contender, progress)
            if on_test.trials:
                comparison.tried[key] = on_test
            if on_corpus.trials:
                comparison.on_corpus.append(on_corpus)
    return comparison


def _suggestions_and_sources(project: Project, report: Reporter) -> dict[Key, _Contender]:
    from core.suggesting.trained import TrainedSource

    suggester = up_to_date(project, report).suggester
    if not suggester.can_suggest:
        return {}
    found: dict[Key, _Contender] = {SUGGESTIONS: _Contender(_("Suggestions"), suggester)}
    for source in suggester.sources:
        # The active model is scored among the stored ones.
        if not isinstance(source, TrainedSource):
            name = type(source).__module__.rpartition(".")[2]
            found[f"{name}-{len(found)}" if name in found else name] = _Contender(
                _("Source: {source}").format(source=source.title),
                suggester.alone(source),
                partial(suggester.answered_by, source),
            )
    return found


def _stored_models(project: Project, wanted: Collection[Key], report: Reporter) -> dict[Key, _Contender]:
    asked_for = [info for info in list_models(project) if info.id in wanted]
    found: dict[Key, _Contender] = {}
    for info in {info.id: info for info in (*shortlist(project), *asked_for)}.values():
        report(Progress(_("Scoring the models")))
        try:
            found[info.id] = _Contender(info.full_title, load_model(project, info))
        except (DamagedModel, OutdatedModel):
            continue
    return found


def _try_on(
    sets: Sequence[Sequence[tuple[int, Example]]], contender: _Contender, progress: Callable[[], None]
) -> list[Tried]:
    """Run a contender on each set of rows. The sets overlap, and each form is predicted once."""
    predicted: dict[Form, list[Candidate]] = {}
    forms = dict.fromkeys(example.form for rows in sets for _id, example in rows)
    # Forms of one length are predicted together, so sorting makes for fewer and larger batches.
    for batch in chunks(sorted(forms, key=lambda form: len(form.text)), _BATCH):
        progress()
        answered = contender.answered(batch) if contender.answered else batch
        predicted.update(zip(answered, contender.predictor.predict(answered), strict=True))
    return [
        Tried(
            contender.title,
            [Trial(term_id, each, predicted[each.form]) for term_id, each in rows if each.form in predicted],
        )
        for rows in sets
    ]
