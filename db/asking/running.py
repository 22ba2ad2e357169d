"""Asking a server about the waiting terms, a batch at a time.

Each batch is stored as it arrives, so a run that stops for any reason is resumed by running it again.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from core.asking.question import Question
from core.asking.reply import read_reply
from core.errors import UserError
from core.i18n import _
from core.progress import Progress, Reporter, silent
from db.asking.pasting import some
from db.asking.questions import Request, coming_terms, count_unanswered, question_about
from db.history.terms import Term
from db.learning.replies import store_replies
from db.store.project import Project

if TYPE_CHECKING:
    from core.asking.server import Server

# The first batch is small, so that the coming cards soon have their answers.
_FIRST_BATCH, _BATCH = 20, 50
_TRIES_A_TERM = 2
# So many replies in a row with no answer in them end the run, before more is paid for.
_MOST_USELESS = 3


@dataclass
class Run:
    """One run, with its counts so far. They hold however it ends."""

    project: Project
    request: Request
    # The most terms to ask about.
    limit: int | None = None
    # How often each waiting term was asked.
    tries: Counter[str] = field(default_factory=Counter)
    answered: set[str] = field(default_factory=set)
    probed: set[str] = field(default_factory=set)
    invented: list[str] = field(default_factory=list)
    cut_off: int = 0
    tokens_sent: int = 0
    tokens_received: int = 0

    @property
    def skipped(self) -> list[str]:
        return [text for text in self.tries if text not in self.answered]

    def ask(
        self,
        server: "Server",
        report: Reporter = silent,
        first: Question | None = None,
    ) -> None:
        """Ask until no term is left. `first` is a question that was shown."""
        left = count_unanswered(self.project, self.request.model)
        total, useless = min(left, self.limit or left), 0
        while question := first or self.next_question():
            first = None
            useless = 0 if self._ask_once(server, question, total, report) else useless + 1
            if useless == _MOST_USELESS:
                break
        if useless == _MOST_USELESS or (self.tries and not self.answered):
            message = _("{name} gave no answer that could be read. Try a larger model.")
            raise UserError(message.format(name=self.request.model))

    def next_question(self) -> Question | None:
        """Make the question for the coming terms, skipped ones included. None is left at the end."""
        size = _BATCH if self.tries else _FIRST_BATCH
        room = size if self.limit is None else self.limit - len(self.tries)
        batch: list[Term] = []
        for term in coming_terms(self.project, self.request, size + len(self.skipped)):
            is_new = term.text not in self.tries
            if len(batch) < size and self.tries[term.text] < _TRIES_A_TERM and (room > 0 or not is_new):
                batch.append(term)
                room -= is_new
        return question_about(self.project, self.request, batch, passed_over=self.probed) if batch else None

    def _ask_once(self, server: "Server", question: Question, total: int, report: Reporter) -> bool:
        """Store what arrives for a question, even if it fails. Say whether it answered a waiting term."""
        from core.asking.server import Completion

        def tick(remark: str) -> None:
            stage = _("Asking {name}: {done:,} of {total:,}, {tokens:,} tokens").format(
                name=self.request.model,
                done=len(self.answered),
                total=total,
                tokens=self.tokens_sent + self.tokens_received,
            )
            report(Progress(remark or stage, min(len(self.answered) / max(total, 1), 1)))

        tick("")
        completion = Completion()
        self.tries.update(question.terms)
        self.probed.update(question.probes)
        try:
            server.complete(self.request.model, question.text, completion, tick)
        finally:
            examples = [each.form.text for each in question.examples]
            reading = read_reply(completion.text, [*examples, *question.asked], not completion.is_whole)
            answers = {text: reading.answers[text] for text in question.asked if text in reading.answers}
            if answers:
                with self.project.write() as connection:
                    store_replies(connection, self.request.model, answers)
            self.answered |= answers.keys() & question.terms
            self.invented += reading.invented
            self.cut_off += bool(completion.text) and reading.is_cut_off
            self.tokens_sent += completion.tokens_sent
            self.tokens_received += completion.tokens_received
        return not answers.keys().isdisjoint(question.terms)

    def describe(self) -> str:
        tokens = _("Tokens: {sent:,} sent, {received:,} received.")
        lines = [
            (True, _("Terms answered: {count:,}.").format(count=len(self.answered))),
            (self.skipped, _("Asked, with no answer: {terms}.").format(terms=some(self.skipped))),
            (self.invented, _("Not in your list, and left out: {terms}.").format(terms=some(self.invented))),
            (self.cut_off, _("Replies that were cut off: {count:,}.").format(count=self.cut_off)),
            (self.tokens_sent, tokens.format(sent=self.tokens_sent, received=self.tokens_received)),
        ]
        return "\n".join(line for applies, line in lines if applies)
