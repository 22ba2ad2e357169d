"""A project's labels, or its predictions, as entries for `core.analysis.patterns`. Never both at once."""

from collections.abc import Callable, Sequence

from core.analysis.patterns import TermAnswer, entries_of
from core.analysis.scope import WHOLE_PROJECT, Scope
from core.i18n import _
from core.progress import Progress, Reporter, silent
from core.terms import Word
from db.history.terms import IS_SHOWN, TERM_QUERY, Term, finished_terms, scan, term_of
from db.learning.stored_models import load_project_segmenter
from db.queries.structures import words_of_term
from db.store.project import Project
from db.store.schema import SUGGESTER, suggestions, terms
from db.store.settings import read_settings


def _word_finder(project: Project) -> Callable[[Term], Sequence[Word]]:
    segmenter = load_project_segmenter(project, read_settings(project).segmenter)
    return lambda term: words_of_term(term, segmenter)


def label_entries(
    project: Project, report: Reporter = silent, scope: Scope = WHOLE_PROJECT
) -> list[TermAnswer]:
    words_of = _word_finder(project)
    entries: list[TermAnswer] = []
    for done, term in enumerate(each for each in finished_terms(project) if each.id in scope):
        if done % 2000 == 0:
            report(Progress(_("Counting patterns")))
        entries += entries_of(term.id, term.text, words_of(term), term.answers, term.tags)
    return entries


def prediction_entries(
    project: Project, report: Reporter = silent, scope: Scope = WHOLE_PROJECT
) -> list[TermAnswer]:
    words_of = _word_finder(project)
    suggested = (suggestions.c.term_id == terms.c.id) & (suggestions.c.role == SUGGESTER)
    query = TERM_QUERY.add_columns(suggestions.c.abbreviation, suggestions.c.pattern).join(
        suggestions, suggested
    )
    entries = []
    for rows in scan(project, query.where(IS_SHOWN)):
        report(Progress(_("Counting patterns")))
        for row in (each for each in rows if each.id in scope):
            term = term_of(row)
            entries.append(TermAnswer(term.id, term.text, words_of(term), row.abbreviation, row.pattern))
    return entries
