"""What the documents propose, and accepting or rejecting it. Nothing here is a label until it is accepted."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from core.chinese import folded
from core.documents.examples import best_sentences
from core.errors import UserError
from core.i18n import _
from core.progress import Reporter, silent
from core.standing import Status, Subject, current, standing_of
from core.terms import checked_text, fingerprint, trim
from db.documents.examples import ExampleSentence, keep_examples
from db.documents.library import load_corpus
from db.history.derived_state import insert_terms, terms_with_judgements, text_columns
from db.history.undo import Kind, Step, new_step
from db.store.project import Project
from db.store.schema import answers, definitions, documents, terms, verdicts
from db.store.sql import chunks, insert_many, next_id

MOST_NEW_TERMS = 500
_TRUSTED = 0.5


class Proposal(NamedTuple):
    """A pair, a cover term, a local name, or a new term, which has no abbreviation."""

    full_form: str
    abbreviation: str
    sentence: str
    # Where the full form begins in the sentence.
    offset: int
    document: str
    digest: str
    confidence: float = 0
    is_cover: bool = False
    # None if the document has no pages, or no heading above the definition.
    page: int | None = None
    heading: str | None = None
    # For a pair, how many documents define it; for a new term, how often it occurs.
    times: int = 1

    @property
    def is_local(self) -> bool:
        from core.documents.definitions.local_names import is_local

        return bool(self.abbreviation) and is_local(self.full_form, self.abbreviation)

    @property
    def key(self) -> str:
        return verdict_key(self.full_form, self.abbreviation)


@lru_cache(maxsize=100_000)
def verdict_key(full_form: str, abbreviation: str) -> str:
    """Return the hash that a pair's verdict is stored under, so that it tells nothing of a document."""
    return str(fingerprint(folded(f"{full_form}\t{abbreviation}")))


def _verdicts_in(connection: Connection, pairs: Collection[str] | None = None) -> dict[str, bool]:
    """Return whether each proposal was accepted. An acceptance outweighs a rejection."""
    query = (
        select(verdicts.c.pair, verdicts.c.accepted).where(verdicts.c.stands).order_by(verdicts.c.accepted)
    )
    return dict(connection.execute(query if pairs is None else query.where(verdicts.c.pair.in_(pairs))).all())


_DEFINED = (
    select(
        definitions.c.full_form,
        definitions.c.abbreviation,
        definitions.c.sentence,
        definitions.c.offset,
        documents.c.name,
        documents.c.digest,
        definitions.c.confidence,
        definitions.c.is_cover,
        definitions.c.page,
        definitions.c.heading,
    )
    .join(documents)
    .where(documents.c.listed)
    .order_by(definitions.c.confidence.desc(), documents.c.id, definitions.c.position)
)
_SURE = _DEFINED.where(~definitions.c.is_cover, definitions.c.confidence >= _TRUSTED)
_SURE_BY_KEY = _SURE.where(definitions.c.folded.in_(bindparam("keys", expanding=True)))


def waiting_definitions(project: Project, local: bool = False) -> list[Proposal]:
    """List each document's pairs and cover terms, or with `local` its local names. Surest first.

    Those that were judged, or that a term has as its answer, are left out.
    """
    with project.read() as connection:
        found = [Proposal(*row) for row in connection.execute(_DEFINED)]
        found = [each for each in found if each.is_local == local]
        settled = set(_verdicts_in(connection))
        labelled = select(terms.c.text, answers.c.abbreviation).join(answers)
        for chunk in chunks({each.full_form for each in found}):
            rows = connection.execute(labelled.where(terms.c.text.in_(chunk)))
            settled |= {verdict_key(*row) for row in rows}
    return [each for each in found if each.key not in settled]


def waiting_pairs(project: Project, local: bool = False) -> list[Proposal]:
    """List what `waiting_definitions` does, but each pair once."""
    return narrowed(waiting_definitions(project, local))


def narrowed(proposals: Sequence[Proposal], search: str = "", digest: str = "") -> list[Proposal]:
    """Keep one of each proposal that holds every word of `search`, from the document with this digest.

    A pair's `times` becomes the number of documents that define it.
    """
    words = [folded(word) for word in search.split()]
    times = Counter(key for key, _digest in {(each.key, each.digest) for each in proposals})
    kept: dict[str, Proposal] = {}
    for each in proposals:
        if digest in ("", each.digest) and each.key not in kept:
            text = folded(f"{each.full_form}\t{each.abbreviation}") if words else ""
            if all(word in text for word in words):
                kept[each.key] = each._replace(times=times[each.key]) if each.abbreviation else each
    return list(kept.values())


def trusted_pairs(connection: Connection, keys: Collection[str] | None = None) -> list[Proposal]:
    """List the definitions that are not doubtful, local or rejected: all, or of these folded full forms."""
    rows = (
        connection.execute(_SURE) if keys is None else connection.execute(_SURE_BY_KEY, {"keys": list(keys)})
    )
    found = [Proposal(*row) for row in rows]
    judged = _verdicts_in(connection, keys and {each.key for each in found}) if found else {}
    return [each for each in found if judged.get(each.key, True) and not each.is_local]


def find_new_terms(project: Project, report: Reporter = silent) -> list[Proposal]:
    """List the documents' key terms that the project lacks, other than the forms that they define."""
    corpus = load_corpus(project)
    with project.read() as connection:
        rows = connection.execute(_DEFINED.where(~definitions.c.is_cover))
        defined = {folded(form) for row in rows for form in (row.full_form, row.abbreviation)}
    from core.documents.key_terms import find_key_terms

    key_terms = find_key_terms(corpus.documents, report)[: 20 * MOST_NEW_TERMS]
    undefined = [
        Proposal(each.text, "", "", 0, "", "") for each in key_terms if folded(each.text) not in defined
    ]
    proposals = []
    for each in still_new(project, undefined)[:MOST_NEW_TERMS]:
        positions = corpus.find(each.full_form)
        [quotation] = best_sentences(corpus, each.full_form) or [
            corpus.quote(positions[0], len(each.full_form))
        ]
        document = corpus.documents[quotation.document]
        proposals.append(
            each._replace(
                full_form=quotation.sentence[quotation.start : quotation.end],
                sentence=quotation.sentence,
                offset=quotation.start,
                document=document.name,
                page=document.layout.page_at(quotation.position),
                heading=document.heading_at(quotation.position),
                times=int(corpus.weights_at(positions).sum()),
            )
        )
    return proposals


def still_new(project: Project, proposals: Sequence[Proposal]) -> list[Proposal]:
    """Return the proposals that were not judged, and are no terms or answers of the project."""
    with project.read() as connection:
        judged = _verdicts_in(connection)
        shown = select(terms.c.folded).where((terms.c.status != Status.HIDDEN.value) | terms.c.removed)
        given = select(answers.c.abbreviation).where(answers.c.abbreviation.is_not(None))
        present = {*connection.scalars(shown), *map(folded, connection.scalars(given))}
    return [each for each in proposals if each.key not in judged and folded(each.full_form) not in present]


def reject(project: Project, proposals: Sequence[Proposal]) -> None:
    names = [each.abbreviation or each.full_form for each in proposals]
    with new_step(project, Kind.REJECT, _detail(names)) as step:
        _record(step, {each.key: False for each in proposals})


def accept(project: Project, proposals: Sequence[Proposal]) -> None:
    """Add the terms in one step, and each abbreviation beside any that its term has."""
    with new_step(project, Kind.ACCEPT, _detail([each.full_form for each in proposals])) as step:
        _record(step, {each.key: True for each in proposals})
        _add(step, proposals)


def accept_corrected(project: Project, proposal: Proposal, full_form: str, abbreviation: str) -> None:
    """Accept these forms in place of the proposal's own, which count as rejected if they differ."""
    if proposal.abbreviation and not trim(abbreviation):
        raise UserError(_("Type an abbreviation."))
    corrected = proposal._replace(
        full_form=checked_text(full_form), abbreviation=proposal.abbreviation and checked_text(abbreviation)
    )
    if corrected.full_form == corrected.abbreviation:
        raise UserError(_("The abbreviation must differ from the full form."))
    with new_step(project, Kind.ACCEPT, corrected.full_form) as step:
        _record(step, {proposal.key: False} | {corrected.key: True})
        _add(step, [corrected])


def _detail(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"×{len(names)}"


def _add(step: Step, proposals: Sequence[Proposal]) -> None:
    given: dict[int, list[str]] = defaultdict(list)
    examples = []
    for each in proposals:
        text = checked_text(each.full_form)
        abbreviations = given[listed_term(step, text)]
        if each.abbreviation:
            abbreviations.append(checked_text(each.abbreviation))
            examples.append(ExampleSentence(text, abbreviations[-1], each.sentence, each.digest))
    for chunk in chunks(given):
        for row, _listed, found in terms_with_judgements(step.connection, chunk):
            if row.removed:
                step.judge(row.id, Subject.REMOVAL, "", current(found, Subject.REMOVAL))
            if given[row.id]:
                own = step.own_labels(found)
                before = own[0].answers if own and own[0].answers else standing_of(found).answers
                joined = list(dict.fromkeys([*filter(None, before), *given[row.id]]))
                step.judge(row.id, Subject.LABEL, joined, own, in_bulk=len(proposals) > 1)
    keep_examples(step.connection, examples)
    step.stale.update(given)


def _record(step: Step, accepted: Mapping[str, bool]) -> None:
    rows = [{"step_id": step.id, "pair": key, "accepted": accepted[key], "stands": True} for key in accepted]
    insert_many(step.connection, verdicts, rows)
    step.changed_anything |= bool(rows)


def listed_term(step: Step, text: str) -> int:
    """Return the id of the term with this text, which is added if the project lacks it."""
    query = select(terms.c.id, terms.c.listed, terms.c.corrected_to).where(terms.c.text == text)
    if known := step.connection.execute(query).first():
        step.relist([] if known.listed else [known.id])
        return known.corrected_to or known.id
    term_id = next_id(step.connection, terms)
    insert_terms(step.connection, [text_columns(term_id, text, step.id)])
    return term_id
