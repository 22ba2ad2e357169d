"""Adding terms and answers from a table. An import never overwrites a decision."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from sqlalchemy import bindparam, select

from core.errors import UserError
from core.formats import pku
from core.formats.term_lists.reading import TermList, read_term_list
from core.formats.term_lists.table import Row
from core.i18n import _
from core.progress import Progress, Reporter, silent
from core.standing import ANSWERED, FINISHED, LATER, Judgement, Status, Subject, current, standing_of
from core.terms import Answers, Split
from db.history.derived_state import (
    SearchKeys,
    insert_terms,
    search_keys,
    terms_with_judgements,
    text_columns,
)
from db.history.undo import Kind, Step, new_step
from db.labelling.decisions import MAX_NOTE_LENGTH
from db.store.project import Project
from db.store.schema import judgements, terms
from db.store.sql import Item, chunks, next_id
from db.store.write_behind import writing_behind
from db.transfer.import_report import Difference, ImportReport
from db.transfer.sheets import keep_rows, keep_sheet

_BATCH = 8000
_KNOWN = select(terms.c.id, terms.c.text, terms.c.status, terms.c.listed, terms.c.corrected_to).where(
    terms.c.text.in_(bindparam("texts", expanding=True))
)


def import_table(
    project: Project,
    table: TermList,
    annotator: str | None = None,
    keep_cells: bool = True,
    report: Reporter = silent,
) -> ImportReport:
    """Add a table's terms and answers to the project, as one undo step.

    Answers fill undecided terms. With `annotator`, they are that person's votes, beside anyone else's.
    """
    return _import(project, table.name, [(table, None)], annotator, keep_cells, report)


def pku_tables(folder: Path) -> list[tuple[TermList, Split]]:
    # Test comes first, so that a form found in several files is never trained on.
    splits = (Split.TEST, Split.DEV, Split.TRAIN)
    paths = [folder / f"{split}_set.txt" for split in splits]
    if missing := [path.name for path in paths if not path.is_file()]:
        raise UserError(_("The folder lacks {names}.").format(names=", ".join(missing)))
    return [(read_term_list(path), split) for path, split in zip(paths, splits, strict=True)]


def import_pku_corpus(
    project: Project, tables: list[tuple[TermList, Split]], report: Reporter = silent
) -> ImportReport:
    """Import the corpus as one undo step. Its labels are credited to it, and new terms keep its splits."""
    return _import(project, "PKU", tables, pku.ANNOTATOR, False, report)


def _import(
    project: Project,
    name: str,
    tables: Sequence[tuple[TermList, Split | None]],
    annotator: str | None,
    keep_cells: bool,
    report: Reporter,
) -> ImportReport:
    with new_step(project, Kind.IMPORT, name) as step:
        step.annotator = annotator or project.annotator
        step.source = "" if annotator or tables[0][0].file.is_pasted else name
        importer = _Importer(step, ImportReport(source=step.source, annotator=annotator))
        for table, split in tables:
            sheet = keep_sheet(step, table) if keep_cells else None
            stage = _("Importing {name}").format(name=table.name)
            with writing_behind(step.connection):
                for rows in chunks(table.all_rows(), _BATCH):
                    report(Progress(stage, rows[0].number / max(table.height, 1)))
                    first_new_id = importer.next_id
                    ids = importer.add(rows, split)
                    if sheet is not None:
                        keep_rows(step, sheet, rows, ids, first_new_id)
        report(Progress(_("Saving"), 1))
    return importer.finish()


class _Importer:
    def __init__(self, step: Step, report: ImportReport) -> None:
        self.step, self.report = step, report
        self.first_id = self.next_id = next_id(step.connection, terms)
        # Terms that were decided before, with all that the file has said of them so far.
        self.compared: dict[int, Difference] = {}
        self._said: dict[str, Answers] = {}

    def _count_further_answer(self, row: Row) -> None:
        said = self._said.get(row.term, ())
        self.report.further_answers += bool(said) and not set(row.answers) <= set(said)
        self._said[row.term] = _union(said, row.answers) if said else row.answers

    def finish(self) -> ImportReport:
        self.report.differences = [
            each for each in self.compared.values() if set(each.mine) != set(each.theirs)
        ]
        return self.report

    def add(self, rows: list[Row], split: Split | None) -> dict[str, int]:
        """Import a batch of rows, and return the id of each of their terms."""
        self.report.count(rows)
        by_term: dict[str, Row] = {}
        for row in rows:
            if term := row.term:
                by_term[term] = _joined(by_term[term], row) if term in by_term else row
                if row.answers:
                    self._count_further_answer(row)
        # This comes before the query, while the previous batch is still being written.
        keys = dict(zip(by_term, search_keys(list(by_term)), strict=True))
        known = self.step.connection.execute(_KNOWN, {"texts": list(by_term)}).all()
        ids = {row.text: row.id for row in known}
        ids |= self._add_new([row for text, row in by_term.items() if text not in ids], keys, split)
        if known:
            self._add_known(known, by_term)
        self.step.flush()
        return ids

    def _add_new(self, rows: list[Row], keys: dict[str, SearchKeys], split: Split | None) -> dict[str, int]:
        columns: list[dict[str, Any]] = []
        standings = []
        for term_id, row in enumerate(rows, self.next_id):
            columns.append(text_columns(term_id, row.term, self.step.id))
            columns[-1]["source_words"] = row.words
            if given_split := split or row.split:
                columns[-1]["split"] = given_split.value
            made = []
            if row.answers or row.is_deferred:
                made.append(
                    self.step.judge(
                        term_id, Subject.LABEL, list(row.answers) or LATER, tags=row.tags, in_bulk=row.in_bulk
                    )
                )
            elif row.unchecked:
                made.append(self._fill(term_id, row, []))
            if row.note:
                made.append(self.step.judge(term_id, Subject.NOTE, row.note[:MAX_NOTE_LENGTH]))
            standings.append(standing_of(made))
        insert_terms(self.step.connection, columns, standings, [keys[row.term] for row in rows])
        self.next_id += len(rows)
        self.report.added += len(rows)
        self.step.changed_anything |= bool(rows)
        return {row["text"]: row["id"] for row in columns}

    def _add_known(self, known: Sequence[Any], by_term: dict[str, Row]) -> None:
        connection = self.step.connection
        given: dict[int, Row] = {}
        for term in known:
            term_id, row = term.corrected_to or term.id, by_term[term.text]
            given[term_id] = _joined(given[term_id], row) if term_id in given else row
        self.step.relist([term.id for term in known if not term.listed])
        # `+ 0` keeps SQLite off the step's index, which would be scanned again for each chunk.
        in_step = (judgements.c.step_id + 0 == self.step.id) & judgements.c.term_id.in_(given)
        from_this_file = set(connection.scalars(select(judgements.c.uid).where(in_step)))
        for term, _listed, found in terms_with_judgements(connection, given):
            if term.removed:
                self.report.removed.add(term.id)
                continue
            row, is_returning = given[term.id], term.status == Status.HIDDEN
            self.report.added += is_returning
            if row.answers:
                was_there = not is_returning and term.id < self.first_id
                self.report.answered += (
                    self._answer(term.id, row._replace(term=term.text), found, from_this_file) and was_there
                )
            elif (
                row.unchecked
                and (standing := standing_of(found)).status not in ANSWERED
                and standing.unchecked != row.unchecked
            ):
                self._fill(term.id, row, found)
                self.step.stale.add(term.id)
            if row.note and not (row.unclear and term.status in FINISHED):
                self._note(term.id, row.note[:MAX_NOTE_LENGTH], found)

    def _fill(self, term_id: int, row: Row, found: list[Judgement]) -> Judgement:
        self.report.unchecked += 1
        earlier = current(found, Subject.UNCHECKED)
        return self.step.judge(
            term_id, Subject.UNCHECKED, list(row.unchecked), earlier, row.tags, row.probability
        )

    def _answer(self, term_id: int, row: Row, found: list[Judgement], from_this_file: set[str]) -> bool:
        """Record a known term's answers, or note that they differ. Say whether they are its first."""
        standing = standing_of(found)
        own = self.step.own_labels(found)
        own_votes = [label for label in own if label.answers]
        decided = own_votes if self.report.annotator else standing.rulings or standing.votes
        if own and all(label.uid in from_this_file for label in own):
            row = _joined(row._replace(answers=own[0].answers, tags=own[0].tags), row)
        elif decided:
            mine = _union(*(each.answers for each in decided))
            so_far = self.compared.get(term_id) or Difference(term_id, row.term, mine, (), standing.tags)
            self.compared[term_id] = so_far._replace(
                theirs=_union(so_far.theirs, row.answers), tags=_union(so_far.tags, row.tags)
            )
            return False
        self.step.judge(term_id, Subject.LABEL, list(row.answers), own, row.tags, in_bulk=row.in_bulk)
        self.step.stale.add(term_id)
        return not own_votes

    def _note(self, term_id: int, note: str, found: list[Judgement]) -> None:
        """Add those lines of a note that the term does not have, and never had."""
        written = {
            line
            for each in found
            if each.subject == Subject.NOTE and each.stands
            for line in each.value.split("\n")
        }
        if lines := [line for line in note.split("\n") if line not in written]:
            self.step.judge(term_id, Subject.NOTE, "\n".join(lines))
            self.step.stale.add(term_id)


def _joined(first: Row, second: Row) -> Row:
    """Combine two rows of one term."""
    notes = "\n".join(filter(None, dict.fromkeys((first.note, second.note))))
    return first._replace(
        answers=_union(first.answers, second.answers),
        tags=_union(first.tags, second.tags),
        note=notes,
        unchecked=_union(first.unchecked, second.unchecked),
    )


def _union(*groups: tuple[Item, ...]) -> tuple[Item, ...]:
    return tuple(dict.fromkeys(chain(*groups)))
