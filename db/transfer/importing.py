"""Adding terms and answers from a table. An import never overwrites a decision."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import select

from core.errors import UserError
from core.formats.table import Row, Table, open_table
from core.i18n import _
from core.progress import Progress, Reporter, silent
from core.standing import Judgement, Status, Subject, standing_of
from core.terms import Answers, Split
from db.history.derived_state import insert_terms, terms_with_judgements, text_columns
from db.history.undo import Kind, Step, new_step
from db.store.project import Project
from db.store.schema import judgements, terms
from db.store.sql import chunks, next_id
from db.transfer.sheets import keep_rows, keep_sheet


class Rejection(NamedTuple):
    row: int
    reason: str


@dataclass
class ImportReport:
    """rows = added + duplicates + rejected."""

    rows: int = 0
    added: int = 0
    duplicates: int = 0
    rejected: list[Rejection] = field(default_factory=list)
    # Terms that were already there: those that gained an answer, and those that kept a different one.
    answered: int = 0
    kept: int = 0

    def summary(self) -> str:
        lines = [
            _("Rows: {rows:,}. Added: {added:,}. Duplicates: {duplicates:,}. Rejected: {rejected:,}.").format(
                rows=self.rows, added=self.added, duplicates=self.duplicates, rejected=len(self.rejected)
            )
        ]
        if self.answered:
            lines.append(_("Existing terms that gained an answer: {count:,}").format(count=self.answered))
        if self.kept:
            lines.append(
                _("Terms that keep their earlier decision, though the file differs: {count:,}").format(
                    count=self.kept
                )
            )
        return "\n".join(lines)


def import_table(
    project: Project,
    table: Table,
    annotator: str | None = None,
    keep_cells: bool = True,
    report: Reporter = silent,
) -> ImportReport:
    """Answers fill undecided terms. With `annotator`, they are that person's votes, beside anyone else's."""
    return _import(project, table.name, [(table, None)], annotator, keep_cells, report)


def pku_tables(folder: Path) -> list[tuple[Table, Split]]:
    # Test comes first, so that a form found in several files is never trained on.
    splits = (Split.TEST, Split.DEV, Split.TRAIN)
    paths = [folder / f"{split}_set.txt" for split in splits]
    if missing := [path.name for path in paths if not path.is_file()]:
        raise UserError(_("The folder lacks {names}.").format(names=", ".join(missing)))
    return [(open_table(path), split) for path, split in zip(paths, splits, strict=True)]


def import_pku_corpus(
    project: Project, tables: list[tuple[Table, Split]], report: Reporter = silent
) -> ImportReport:
    """The labels stay credited to the corpus, and new terms keep its splits."""
    return _import(project, "PKU", tables, "PKU corpus", False, report)


def _import(
    project: Project,
    name: str,
    tables: Sequence[tuple[Table, Split | None]],
    annotator: str | None,
    keep_cells: bool,
    report: Reporter,
) -> ImportReport:
    with new_step(project, Kind.IMPORT, name) as step:
        step.annotator = annotator or project.annotator
        importer = _Importer(step, beside_others=annotator is not None)
        for table, split in tables:
            sheet_id = keep_sheet(step, table) if keep_cells else None
            for rows in chunks(table.rows()):
                report(
                    Progress(
                        _("Importing {name}").format(name=table.name),
                        rows[0].number / max(table.grid.height, 1),
                    )
                )
                ids = importer.add(rows, split)
                if sheet_id is not None:
                    keep_rows(step, sheet_id, rows, ids)
        report(Progress(_("Saving"), 1))
    return importer.report


class _Importer:
    def __init__(self, step: Step, beside_others: bool) -> None:
        self.step = step
        self.beside_others = beside_others
        self.report = ImportReport()
        self.first_id = self.next_id = next_id(step.connection, terms)

    def add(self, rows: list[Row], split: Split | None) -> dict[str, int]:
        """Returns the id of each term in the rows."""
        first_rows: dict[str, Row] = {}
        answers: dict[str, Answers] = {}
        for row in rows:
            if row.problem:
                self.report.rejected.append(Rejection(row.number, row.problem))
            else:
                first_rows.setdefault(row.term, row)
                answers[row.term] = _union(answers.get(row.term, ()), row.answers)
        query = select(terms.c.id, terms.c.text, terms.c.status, terms.c.listed, terms.c.corrected_to)
        known = self.step.connection.execute(query.where(terms.c.text.in_(answers))).all()
        ids = {row.text: row.id for row in known}
        fresh = [row for text, row in first_rows.items() if text not in ids]
        ids |= self._add_new(fresh, answers, split)
        self._add_known(known, answers)
        self.step.flush()
        self.report.rows += len(rows)
        self.report.duplicates = self.report.rows - self.report.added - len(self.report.rejected)
        return ids

    def _add_new(self, rows: list[Row], answers: dict[str, Answers], split: Split | None) -> dict[str, int]:
        columns: list[dict[str, Any]] = []
        standings = []
        for term_id, row in enumerate(rows, self.next_id):
            columns.append(text_columns(term_id, row.term, self.step.id) | {"source_words": row.words})
            if split:
                columns[-1]["split"] = split.value
            given = list(answers[row.term])
            standings.append(standing_of([self.step.judge(term_id, Subject.LABEL, given)] if given else []))
        insert_terms(self.step.connection, columns, standings)
        self.next_id += len(rows)
        self.report.added += len(rows)
        self.step.changed_anything |= bool(rows)
        return {row["text"]: row["id"] for row in columns}

    def _add_known(self, known: Sequence[Any], answers: dict[str, Answers]) -> None:
        connection = self.step.connection
        canonical = {row.corrected_to or row.id for row in known}
        found = {
            row.id: (row, judged) for row, _listed, judged in terms_with_judgements(connection, canonical)
        }
        returning = {
            canonical_id for canonical_id, (row, _judged) in found.items() if row.status == Status.HIDDEN
        }
        self.step.relist([row.id for row in known if not row.listed])
        self.report.added += len(returning)
        given: dict[int, Answers] = {}
        for row in known:
            canonical_id = row.corrected_to or row.id
            given[canonical_id] = _union(given.get(canonical_id, ()), answers[row.text])
        # `+ 0` keeps SQLite off the step's index, which would be scanned again for each chunk.
        in_step = (judgements.c.step_id + 0 == self.step.id) & judgements.c.term_id.in_(canonical)
        from_this_file = set(connection.scalars(select(judgements.c.uid).where(in_step)))
        for canonical_id, new in given.items():
            if new:
                self._answer(
                    canonical_id,
                    new,
                    found[canonical_id][1],
                    from_this_file,
                    counted=canonical_id not in returning,
                )

    def _answer(
        self, term_id: int, answers: Answers, found: list[Judgement], from_this_file: set[str], counted: bool
    ) -> None:
        standing = standing_of(found)
        own = self.step.own_labels(found)
        decided = (
            [label for label in own if label.answers]
            if self.beside_others
            else standing.rulings or standing.votes
        )
        if own and all(label.uid in from_this_file for label in own):
            answers = _union(own[0].answers, answers)
        elif decided:
            self.report.kept += not set(answers) <= set(decided[0].answers)
            return
        else:
            self.report.answered += counted and term_id < self.first_id
        self.step.judge(term_id, Subject.LABEL, list(answers), own)
        self.step.stale.add(term_id)


def _union(first: Answers, second: Answers) -> Answers:
    return tuple(dict.fromkeys(first + second)) if first else second
