"""Where a term stands, worked out from its judgements alone.

Nothing here looks at clocks or at the order of arrival, so merged projects always agree.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

from core.i18n import _, language
from core.people import shown_names
from core.terms import Answers


class Subject(StrEnum):
    """What a judgement is about, and what its value is."""

    LABEL = "label"  # a list of answers, LATER, or [] for a label taken back
    RULING = "ruling"  # a list of answers that outranks the labels, or [] for one taken back
    UNCHECKED = "unchecked"  # a list of answers that nobody looked at, or [] for one taken back
    NOTE = "note"  # text
    WORDS = "words"  # a list of words, or [] to leave it to the segmenter
    SPELLING = "spelling"  # the term's corrected text
    CHECK = "check"  # the annotator who was given the term as a check
    CELL = "cell"  # the name of one of the user's own columns, and the term's text in it
    REMOVAL = "removal"  # the text that leaves the list, or "" to bring the term back


LATER = "later"


class Status(IntEnum):
    UNLABELLED = 0
    DEFERRED = 1
    ABBREVIATED = 2
    NULL = 3
    CONFLICT = 4
    # Filled in from a suggestion that nobody looked at.
    UNCHECKED = 5
    # Removed, corrected into another term, or its import was undone.
    HIDDEN = 9


FINISHED = (Status.ABBREVIATED, Status.NULL)
# Someone has given a label.
ANSWERED = (*FINISHED, Status.CONFLICT)
# No queue offers these, however few votes they have.
UNQUEUED = (Status.UNCHECKED, Status.HIDDEN)


def status_title(status: Status) -> str:
    return _status_titles(language())[status]


@cache
def _status_titles(_language: str) -> dict[Status, str]:
    return {
        Status.UNLABELLED: _("Unlabelled"),
        Status.DEFERRED: _("Deferred"),
        Status.ABBREVIATED: _("Abbreviated"),
        Status.NULL: _("No abbreviation"),
        Status.CONFLICT: _("In conflict"),
        Status.UNCHECKED: _("Unchecked"),
        Status.HIDDEN: _("Removed"),
    }


def finished_count(counts: Mapping[Status, int]) -> int:
    return sum(counts[status] for status in FINISHED)


def describe_progress(counts: Mapping[Status, int]) -> str:
    return _("{finished:,} of {total:,} labelled").format(
        finished=finished_count(counts), total=sum(counts.values())
    )


class Judgement(NamedTuple):
    uid: str
    annotator: str
    subject: str
    value: Any
    # Earlier judgements on the same subject. A ruling also lists the labels that it weighed.
    replaces: tuple[str, ...] = ()
    # Undo and redo each add one, so odd means undone, and the larger count wins a merge.
    undo_count: int = 0
    # Whether the annotator decided with no suggestion on screen.
    blind: bool = False
    # The annotator's own taggings of the answers. Answers still compare as strings.
    tags: tuple[str, ...] = ()
    # The file that it was imported from.
    source: str = ""
    # Of an unchecked answer: how likely the suggester thought it, if that is known.
    probability: float | None = None
    # Of a label: it is a suggestion that was accepted together with others, so it is no test of a model.
    in_bulk: bool = False

    @property
    def stands(self) -> bool:
        return self.undo_count % 2 == 0

    @property
    def answers(self) -> Answers:
        return tuple(self.value) if isinstance(self.value, list) else ()


@dataclass(slots=True)
class Standing:
    """What a term's judgements add up to."""

    status: Status = Status.UNLABELLED
    answers: Answers = ()
    tags: tuple[str, ...] = ()
    # Current labels, deferrals included. One annotator has two only after labelling in two copies.
    labels: list[Judgement] = field(default_factory=list)
    rulings: list[Judgement] = field(default_factory=list)
    # A label that no ruling weighed disagrees with the ruling.
    dissent: bool = False
    # Annotators whose answers only check them against the label that others gave, and so are no votes.
    checked: frozenset[str] = frozenset()
    notes: list[Judgement] = field(default_factory=list)
    words: tuple[str, ...] = ()
    removed: bool = False
    # The unchecked answer that it was filled with. Any label outranks it.
    filled: Judgement | None = None

    @property
    def unchecked(self) -> Answers:
        return self.filled.answers if self.filled and self.status == Status.UNCHECKED else ()

    @property
    def in_bulk(self) -> bool:
        """Say whether the label rests only on suggestions that were accepted in bulk."""
        return bool(self.answers) and all(map(attrgetter("in_bulk"), self.rulings or self.votes))

    @property
    def votes(self) -> list[Judgement]:
        return [label for label in self.labels if label.answers and label.annotator not in self.checked]

    @property
    def note(self) -> str:
        return "\n".join(dict.fromkeys(each.value for each in self.notes)) if self.notes else ""

    @property
    def signed_note(self) -> str:
        if not self.notes:
            return ""
        signed = zip(self.notes, deciders(self.notes), strict=True)
        return "\n".join(dict.fromkeys(f"{note.value} — {author}" for note, author in signed))

    @property
    def decided_by(self) -> str:
        if self.unchecked:
            return ""
        return "、".join(sorted(set(deciders(self.rulings or self.votes or self.labels))))


# The standing of every term that has no judgements. It is shared, so never change it.
UNJUDGED = Standing()


def deciders(judgements: Sequence[Judgement]) -> list[str]:
    """Return who made each judgement, as it is shown: the file that it came from, or else the person."""
    people = [each.annotator for each in judgements if not each.source]
    names = shown_names(people) if people else {}
    return [each.source or names[each.annotator] for each in judgements]


def current(judgements: Iterable[Judgement], subject: str) -> list[Judgement]:
    """Return the judgements on a subject that stand and that no standing one replaces, however indirectly."""
    by_uid = {each.uid: each for each in judgements if each.subject == subject}
    found = [each for each in by_uid.values() if each.stands]
    if len(found) < 2:
        return found
    replaced: set[str] = set()
    waiting = [uid for each in found for uid in each.replaces]
    while waiting:
        uid = waiting.pop()
        if uid in by_uid and uid not in replaced:
            replaced.add(uid)
            waiting += by_uid[uid].replaces
    return sorted((each for each in found if each.uid not in replaced), key=attrgetter("annotator", "uid"))


def _commonest_first(taggings: list[str]) -> tuple[str, ...]:
    return tuple(sorted(set(taggings), key=lambda tagging: (-taggings.count(tagging), tagging)))


def standing_of(judgements: Collection[Judgement]) -> Standing:
    """Work out a term's status, answers, notes and word boundaries from all its judgements."""
    if not judgements:
        return UNJUDGED
    # The current judgements on each subject, without those that only take something back.
    said: dict[str, list[Judgement]] = {}
    for judgement in judgements:
        if judgement.subject not in said:
            said[judgement.subject] = [each for each in current(judgements, judgement.subject) if each.value]
    standing = Standing(
        labels=said.get(Subject.LABEL, []),
        rulings=said.get(Subject.RULING, []),
        notes=said.get(Subject.NOTE, []),
    )
    if checks := said.get(Subject.CHECK):
        checked = frozenset(each.value for each in checks)
        # If the label was cleared meanwhile, there is nothing to check against, and their answers are votes.
        if standing.rulings or any(vote.annotator not in checked for vote in standing.votes):
            standing.checked = checked
    if fixed := said.get(Subject.WORDS):
        allowed = (tuple(each.value) for each in fixed if each.annotator not in standing.checked)
        standing.words = next(allowed, ())
    if fills := said.get(Subject.UNCHECKED):
        # Copies may have been filled differently. That is no conflict: the surer answer is kept.
        standing.filled = max(fills, key=lambda each: (each.probability or 0, each.uid))
    if deciding := standing.rulings or standing.votes:
        _settle(standing, deciding)
    elif standing.filled:
        standing.status, standing.tags = Status.UNCHECKED, standing.filled.tags
    elif standing.labels:
        standing.status = Status.DEFERRED
    return standing


def _settle(standing: Standing, deciding: list[Judgement]) -> None:
    """Set the status and the answers that the deciding votes or rulings give."""
    answers = deciding[0].answers
    taggings = list(deciding[0].tags)
    for other in deciding[1:]:
        if set(other.answers) != set(answers):
            standing.status = Status.CONFLICT
            return
        taggings += other.tags
    standing.answers, standing.tags = answers, _commonest_first(taggings) if taggings else ()
    standing.status = Status.NULL if answers == (None,) else Status.ABBREVIATED
    if standing.rulings:
        weighed = {uid for ruling in standing.rulings for uid in ruling.replaces}
        standing.dissent = any(
            vote.uid not in weighed and not set(vote.answers) <= set(answers) for vote in standing.votes
        )


def is_removed(text: str, judgements: Collection[Judgement]) -> bool:
    """Say whether someone has removed the term with this text from the list.

    Removing a typo does not remove the term that someone else corrects it into.
    Nor can a settled term be removed by someone who has it only as a check.
    """
    return any(each.subject == Subject.REMOVAL for each in judgements) and any(
        each.value == text and each.annotator not in standing_of(judgements).checked
        for each in current(judgements, Subject.REMOVAL)
    )


def final_spelling(text: str, corrections: Mapping[str, str]) -> str:
    """Follow corrections to the end. People who corrected in a circle all get its first text."""
    path = [text]
    while (following := corrections.get(path[-1], path[-1])) not in path:
        path.append(following)
    return min(path[path.index(following) :])
