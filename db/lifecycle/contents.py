"""What a copy or a set of work packages will hold, for the user to see before it is written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, Connection, func, select

from core.documents.document import title_of
from core.i18n import _
from db.documents.confidentiality import sentences_to_share, suspect_documents
from db.documents.examples import ExampleSentence
from db.documents.library import list_documents
from db.history.cells import column_names_in
from db.history.terms import IS_SHOWN
from db.known.glossaries import list_glossaries
from db.learning.replies import reply_scores
from db.learning.stored_models import models_in
from db.lifecycle.hidden_columns import find_hidden
from db.store.project import Project
from db.store.schema import DONE, steps, terms
from db.store.settings import settings_in
from db.transfer.sheets import sheets_in

_MOST_NAMED = 12


@dataclass(frozen=True, kw_only=True)
class Contents:
    terms: int
    # Terms that go with their answers and their history.
    answered: int = 0
    removed: int = 0
    notes: int = 0
    columns: Sequence[str] = ()
    # The imported files whose visible rows go along, even those that gave no term.
    sheets: Sequence[str] = ()
    glossaries: Sequence[str] = ()
    with_whole_glossaries: bool = False
    models: int = 0
    has_guidelines: bool = False
    has_rules: bool = False
    # The language models whose replies go along.
    language_models: Sequence[str] = ()
    sentences: Sequence[ExampleSentence] = ()
    # All of the project's documents, and whether they go whole.
    documents: int = 0
    with_documents: bool = False
    # The names of those that an older release stored, with any hidden text in them.
    suspect_documents: Sequence[str] = ()
    # The rest stays behind.
    hidden_columns: Sequence[str] = ()
    hidden_rows: int = 0
    # The imported files of which an older release did not note what they hid.
    suspect_files: Sequence[str] = ()
    has_imported_labels: bool = False

    def carrying(self, sentences: bool, documents: bool = False) -> "Contents":
        """Return these contents with or without the example sentences, or with whole documents instead."""
        return replace(
            self, sentences=self.sentences if sentences and not documents else (), with_documents=documents
        )

    def held(self) -> list[str]:
        glossaries = (
            _("Whole glossaries: {names}")
            if self.with_whole_glossaries
            else _("Any entries for these terms in the glossaries: {names}")
        )
        lines = [
            (True, _("Terms: {count:,}").format(count=self.terms)),
            (
                self.answered,
                _("Answered terms, with who answered and how: {count:,}").format(count=self.answered),
            ),
            (self.removed, _("Removed terms, which can be restored: {count:,}").format(count=self.removed)),
            (self.notes, _("Terms with notes: {count:,}").format(count=self.notes)),
            (self.columns, _("Your columns: {names}").format(names=", ".join(self.columns))),
            (
                self.sheets,
                _("The rows and names of imported files: {names}").format(names=_some(self.sheets)),
            ),
            (self.glossaries, glossaries.format(names=_some(self.glossaries))),
            (self.models, _("Models: {count:,}").format(count=self.models)),
            (self.has_guidelines, _("Your guidelines")),
            (self.has_rules, _("The list's rules")),
            (
                self.language_models,
                _("The replies of language models: {names}").format(names=_some(self.language_models)),
            ),
            (
                self.sentences,
                _("Example sentences from documents: {count:,}").format(count=self.sentence_count),
            ),
            (
                self.with_documents and self.documents,
                _("Documents, whole and with their paths: {count:,}").format(count=self.documents),
            ),
            (
                self.with_documents and self.suspect_documents,
                _(
                    "Any hidden text in these documents, which an older release read: {names}. "
                    "Add their files again to be rid of it."
                ).format(names=_some(self.suspect_documents)),
            ),
        ]
        return [line for applies, line in lines if applies]

    def withheld(self) -> list[str]:
        lines = [
            (self.hidden_columns, _("Hidden columns: {names}").format(names=_some(self.hidden_columns))),
            (
                self.hidden_rows,
                _("Hidden or filtered rows, but for their terms and answers: {count:,}").format(
                    count=self.hidden_rows
                ),
            ),
            (
                self.suspect_files,
                _(
                    "Your columns in workbooks that an older release read, as some may have been hidden: "
                    "{names}. Import those files again to send them."
                ).format(names=_some(self.suspect_files)),
            ),
            (self.has_imported_labels, _("The labels that came with imported models")),
            (
                not self.with_documents and self.documents,
                _("Documents and their names: {count:,}").format(count=self.documents),
            ),
            (
                not self.with_documents and self.suspect_documents,
                _(
                    "Sentences from documents that an older release read, hidden text and all: {names}. "
                    "Add their files again to use them."
                ).format(names=_some(self.suspect_documents)),
            ),
        ]
        return [line for applies, line in lines if applies]

    @property
    def sentence_count(self) -> int:
        return len({each.sentence for each in self.sentences})

    def summary(self) -> str:
        sections = {_("Included"): self.held(), _("Left out"): self.withheld()}
        return "\n".join("\n  ".join((title, *lines)) for title, lines in sections.items() if lines)

    def as_json(self) -> dict[str, object]:
        sentences = [{"full_form": each.term, "sentence": each.sentence} for each in self.sentences]
        return vars(self) | {"sentences": sentences}


def _some(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" (+{rest:,})" * (rest > 0)


def suspect_titles(project: Project) -> list[str]:
    return list(map(title_of, suspect_documents(project).values()))


def copy_contents(project: Project, with_sentences: bool = True, to_server: bool = False) -> Contents:
    """Describe a copy for someone else."""
    with project.read() as connection:
        hidden, models = find_hidden(connection), models_in(connection)
        in_sheets = Contents(
            terms=_count_terms(connection, IS_SHOWN),
            answered=_count_terms(connection, IS_SHOWN & ((terms.c.votes > 0) | terms.c.ruled)),
            removed=_count_terms(connection, terms.c.removed),
            notes=_count_terms(connection, IS_SHOWN & (terms.c.note != "")),
            columns=[name for name in column_names_in(connection) if name not in hidden.names],
            sheets=list(dict.fromkeys(each.name for each in sheets_in(connection, steps.c.state == DONE))),
            with_whole_glossaries=to_server,
            models=len(models),
            has_guidelines=bool(settings_in(connection).guidelines),
            has_rules=bool(settings_in(connection).rules),
            hidden_columns=hidden.titles,
            hidden_rows=hidden.row_count,
            suspect_files=hidden.suspect_files,
            has_imported_labels=any(each.recipe.labels for each in models),
        )
    return replace(
        in_sheets,
        glossaries=[each.name for each in list_glossaries(project)],
        sentences=sentences_to_share(project) if with_sentences else (),
        documents=len(list_documents(project)),
        language_models=[each.title for each in reply_scores(project)],
        suspect_documents=suspect_titles(project),
    )


def _count_terms(connection: Connection, condition: ColumnElement[bool]) -> int:
    return connection.execute(select(func.count(terms.c.id)).where(condition)).scalar_one()
