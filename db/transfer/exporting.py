"""Writing a project's terms to files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from core.analysis.error_analysis import ModelAnswers
from core.errors import UserError
from core.formats.writing.export import FORMATS, format_of, write_terms
from core.formats.writing.records import Export, ExportReport, Record, SynonymChoices
from core.i18n import _
from core.outputs import Output
from core.progress import Progress, Reporter, silent
from core.standing import FINISHED, Status, deciders
from db.history.cells import cells_in
from db.history.terms import standings_in, status_counts, terms_in
from db.labelling.audits import read_audit
from db.learning.predictions import refresh_suggestions, suggestions_in
from db.queries.breaches import export_remarks
from db.queries.browse import Filter, find_terms
from db.queries.own_columns import column_names
from db.store.project import Project
from db.store.sql import CHUNK, chunks
from db.transfer.sheets import imported_files
from db.transfer.synonyms import local_name_test

EVERYTHING = Filter()
ONLY_FINISHED = Filter(statuses=FINISHED)


def records(
    project: Project,
    term_ids: Sequence[int],
    predictions: bool = False,
    report: Reporter = silent,
    answers: ModelAnswers | None = None,
) -> Iterator[Record]:
    """Yield the terms' records. Predictions are the suggester's, unless a model's `answers` are given."""
    for done, chunk in enumerate(chunks(term_ids)):
        report(Progress(_("Exporting"), done * CHUNK / len(term_ids)))
        for term_id, record in records_by_id(project, chunk, predictions and not answers).items():
            if predictions and answers:
                best = answers.by_term[term_id]
                record.prediction = (best.abbreviation, best.probability)
            yield record


def records_by_id(
    project: Project, term_ids: list[int], predictions: bool, own_columns: Sequence[str] | None = None
) -> dict[int, Record]:
    """Return the terms' records, with their cells in `own_columns`, or by default in all the user's."""
    with project.read() as connection:
        found = terms_in(connection, term_ids)
        disputed = standings_in(connection, [term.id for term in found if term.status is Status.CONFLICT])
        others = cells_in(connection, term_ids, own_columns)
        predicted = suggestions_in(connection, term_ids) if predictions else {}
    built = {}
    for term in found:
        record = Record(
            term.text,
            term.answers or term.unchecked,
            term.status,
            term.decided_by,
            term.note,
            term.split,
            term.known_words,
            term.tags,
            other_columns=others.get(term.id) or {},
            probability=term.probability,
            in_bulk=term.in_bulk,
        )
        if standing := disputed.get(term.id):
            votes = standing.rulings or standing.votes
            for name, vote in zip(deciders(votes), votes, strict=True):
                record.disputed[name] = record.disputed.get(name, ()) + vote.answers
        if suggestion := predicted.get(term.id):
            record.prediction = (suggestion.abbreviation, suggestion.confidence)
        built[term.id] = record
    return built


def _with_words(record: Record) -> Record:
    from core.segmentation.catalogue import default_segmenter

    if record.answers and not record.words:
        record.words = tuple(default_segmenter().cut(record.text))
    return record


def _with_examples(project: Project, found: Iterator[Record], sources: bool) -> Iterator[Record]:
    from db.documents.citations import cite_examples
    from db.documents.confidentiality import sentences_to_share

    for chunk in chunks(found):
        answered = {record.text: record for record in chunk if any(record.answers)}
        examples = sentences_to_share(project, [(text, record.answers) for text, record in answered.items()])
        for each in examples:
            answered[each.term].examples[each.abbreviation] = each.sentence
        for each, citation in cite_examples(project, examples).items() if sources else ():
            answered[each.term].example_sources[each.abbreviation] = citation
        yield from chunk


def _with_sources(project: Project, found: Iterator[Record]) -> Iterator[Record]:
    from db.documents.citations import cite_definitions

    for chunk in chunks(found):
        by_pair = {(record.text, answer): record for record in chunk for answer in record.answers if answer}
        for pair, citation in cite_definitions(project, by_pair).items():
            by_pair[pair].sources[pair[1]] = citation
        yield from chunk


def output_of(project: Project, path: Path, force: bool) -> Output:
    if not project.is_server and path.exists() and path.samefile(project.location):
        raise UserError(_("That is the project file itself. Choose another name."))
    return Output(path, force, project.shown, imported_files(project))


def export_terms(
    project: Project,
    path: Path,
    wanted: Filter = EVERYTHING,
    file_format: str | None = None,
    predictions: bool = False,
    force: bool = False,
    report: Reporter = silent,
    synonyms: SynonymChoices | None = None,
    examples: bool = False,
    sources: bool = False,
) -> ExportReport:
    file_format = file_format or format_of(path)
    output = output_of(project, path, force)
    if predictions and not wanted.model_answers:
        refresh_suggestions(project, report)
    names = column_names(project)
    term_ids = find_terms(project, wanted)
    found = records(project, term_ids, predictions, report, wanted.model_answers)
    if FORMATS[file_format].needs_words:
        found = map(_with_words, found)
    if examples:
        found = _with_examples(project, found, sources)
    if sources:
        found = _with_sources(project, found)
    export = Export(
        found, names, predictions, synonyms or SynonymChoices(), examples=examples, sources=sources
    )
    if file_format == "synonyms":
        export.is_local = local_name_test(project)
    if wanted == ONLY_FINISHED and (unchecked := status_counts(project)[Status.UNCHECKED]):
        remark = _("Unchecked answers are not finished, and were left out: {count:,}")
        export.report.remarks.append(remark.format(count=unchecked))
    export.report.remarks += export_remarks(project, term_ids)
    return with_audit(project, write_terms(output, export, file_format))


def with_audit(project: Project, report: ExportReport) -> ExportReport:
    """Add what a random sample has shown to an export's report, if it wrote unchecked answers."""
    if report.unchecked:
        audit = read_audit(project)
        report.remarks.append(audit.describe())
        report.sample = audit.measured._asdict() if audit.measured else None
    return report
