"""Asking by copy and paste: a question for a chat assistant, and its reply.

The project remembers which terms were asked and which were examples, since a reply may repeat the examples.
"""

from typing import NamedTuple

from sqlalchemy import select

from core.asking.question import Question, instructions
from core.asking.reply import read_reply
from core.chinese import folded
from core.errors import UserError
from core.i18n import _, run_on
from db.asking.questions import Request, coming_terms, question_about
from db.history.terms import IS_SHOWN, scan
from db.learning.replies import store_replies
from db.store.project import Project
from db.store.schema import ASKED, ASKED_EARLIER, EXAMPLE, pasted_terms, terms
from db.store.sql import chunks, insert_many

PASTED_TERMS = 100
_MOST_NAMED = 5


class ReplyReport(NamedTuple):
    # Waiting terms that now have an answer, and labelled ones that measure the model.
    answered: int
    measuring: int
    # Terms of the last question that it lacks. The next question holds them again.
    skipped: list[str]
    invented: list[str]
    # Answers that were left out, since the model may have seen their terms' labels.
    ignored: int
    is_cut_off: bool

    def describe(self) -> str:
        lines = [
            (True, _("Terms answered: {count:,}.").format(count=self.answered)),
            (self.measuring, _("Labelled terms that measure it: {count:,}.").format(count=self.measuring)),
            (self.is_cut_off, _("The reply was cut off.")),
            (self.skipped, _("Skipped, and in the next question: {terms}.").format(terms=some(self.skipped))),
            (self.invented, _("Not in your list, and left out: {terms}.").format(terms=some(self.invented))),
            (
                self.ignored,
                _("Left out, as they are labelled already: {count:,}.").format(count=self.ignored),
            ),
        ]
        return "\n".join(line for applies, line in lines if applies)


def some(texts: list[str]) -> str:
    """Name the first few, and count the rest."""
    rest = len(texts) - _MOST_NAMED
    named = ("".join(filter(str.isprintable, text)) for text in texts[:_MOST_NAMED])
    return "、".join(named) + f" (+{rest:,})" * (rest > 0)


def next_question(project: Project, request: Request, count: int = PASTED_TERMS) -> Question:
    """Make the question for the coming terms. Call `record_question` before it is handed over."""
    return question_about(project, request, coming_terms(project, request, count, True), True)


def record_question(project: Project, question: Question) -> None:
    roles = dict.fromkeys(map(folded, question.asked), ASKED)
    roles |= {folded(each.form.text): EXAMPLE for each in question.examples}
    mine = pasted_terms.c.annotator == project.annotator
    with project.write() as connection:
        connection.execute(
            pasted_terms.update().where(mine, pasted_terms.c.role == ASKED).values(role=ASKED_EARLIER)
        )
        for keys in chunks(roles):
            connection.execute(pasted_terms.delete().where(mine, pasted_terms.c.folded.in_(keys)))
        rows = [{"annotator": project.annotator, "folded": key, "role": role} for key, role in roles.items()]
        insert_many(connection, pasted_terms, rows)


def take_reply(project: Project, model: str, text: str) -> ReplyReport:
    """Store the answers in a pasted reply. It needs no earlier question."""
    query = select(terms.c.folded, terms.c.text, (terms.c.votes > 0) | terms.c.ruled, terms.c.wanted)
    listed = [row for rows in scan(project, query.where(IS_SHOWN)) for row in rows]
    texts = {key: text for key, text, _is_labelled, _is_wanted in listed}
    reading = read_reply(text, texts.values())
    mine = pasted_terms.c.annotator == project.annotator
    with project.read() as connection:
        recorded = connection.execute(select(pasted_terms.c.folded, pasted_terms.c.role).where(mine))
        roles = {each.folded: each.role for each in recorded}
    labelled = {key for key, _text, is_labelled, _is_wanted in listed if is_labelled}
    waiting = {key for key, _text, is_labelled, is_wanted in listed if is_wanted or not is_labelled}
    asked, answers = {key for key in waiting if roles.get(key) == ASKED}, reading.answers
    # A line that is cut off in mid-answer looks whole, so the only sign is that terms are missing.
    if not asked.issubset(map(folded, answers)):
        answers = read_reply(text, texts.values(), is_cut_off=True).answers or answers
    given = {folded(term): answer for term, answer in answers.items()}
    # Without a record of the question, a labelled term may have been one of its examples.
    fair = {key for key in given if roles.get(key, EXAMPLE if key in labelled else ASKED) != EXAMPLE}
    if not fair:
        raise UserError(_why_nothing(text, bool(given), reading.invented))
    with project.write() as connection:
        store_replies(connection, model, {texts[key]: answer for key, answer in given.items() if key in fair})
        for keys in chunks(fair):
            connection.execute(pasted_terms.delete().where(mine, pasted_terms.c.folded.in_(keys)))
    skipped = [text for key, text in texts.items() if key in asked and key not in fair]
    return ReplyReport(
        len(fair & waiting),
        len(fair - waiting),
        skipped,
        reading.invented,
        len(given) - len(fair),
        reading.is_cut_off,
    )


def _why_nothing(text: str, answers_labelled: bool, invented: list[str]) -> str:
    if instructions().splitlines()[0] in text:
        return _("That is the question. Paste it into a chat assistant, and copy the assistant's reply.")
    if answers_labelled:
        return _("The reply answers only terms that are labelled already.")
    strangers = _("Not in your list, and left out: {terms}.").format(terms=some(invented))
    return run_on(
        _("No answers for this list were found. Copy the whole reply, full forms included."),
        strangers if invented else "",
    ).strip()
