import pytest

from core.errors import UserError
from core.standing import Status
from db.history.terms import history, read_terms, status_counts
from db.history.undo import redo, undo
from db.labelling import decisions
from db.labelling.decisions import Decision, Shown
from db.labelling.queues import Order, deferred_terms, next_terms
from db.labelling.similar_terms import other_owners, similar_terms
from db.lifecycle.checking import check_project
from db.lifecycle.opening import open_project
from db.queries.activity import read_activity
from tests.support import FIVE, FIVE_CSV, add, answers, label, term, terms, texts


def test_a_correction_replaces_the_label_and_keeps_the_history(project):
    add(project, "清华大学")
    label(project, "清华大学", "清大")
    label(project, "清华大学", "清华")
    assert answers(project) == {"清华大学": ("清华",)}
    assert [entry.value for entry in history(project, 1)] == [["清华"], ["清大"]]
    undo(project)
    assert answers(project) == {"清华大学": ("清大",)}


def test_undo_and_redo_survive_a_restart(project):
    add(project, FIVE_CSV + "".join(f"第{n}中学,\n" for n in range(45)))
    before = terms(project)
    decisions.mark_null(project, [each.id for each in before])
    with open_project(project.location, "lead") as reopened:
        undo(reopened)
        assert terms(reopened) == before
    with open_project(project.location, "lead") as reopened:
        redo(reopened)
        assert status_counts(reopened)[Status.NULL] == 50


def test_a_new_action_ends_redo(project):
    add(project, "清华大学")
    label(project, "清华大学", "清大")
    undo(project)
    label(project, "清华大学", "清华")
    assert redo(project) is None


def test_each_person_undoes_only_their_own_work(project):
    add(project, "清华大学\n北京大学")
    with open_project(project.location, "other") as other:
        label(other, "清华大学", "清华")
        label(project, "北京大学", "北大")
        undo(other)
    assert answers(project) == {"清华大学": (), "北京大学": ("北大",)}


def test_a_fixed_typo_keeps_its_label_note_place_and_split(project):
    add(project, "北京太学\n南京大学")
    typo = term(project, "北京太学")
    label(project, "北京太学", "北大")
    decisions.set_note(project, typo.id, "常用")
    decisions.correct_term(project, typo.id, "北京大学", ["北京", "大学"])
    fixed = terms(project)[0]
    assert (fixed.text, fixed.answers, fixed.note, fixed.split) == ("北京大学", ("北大",), "常用", typo.split)
    assert [word.text for word in fixed.fixed_words] == ["北京", "大学"]
    assert add(project, "北京太学").added == 0
    undo(project), undo(project)
    assert texts(project) == ["北京太学", "南京大学"]
    assert check_project(project) == []


@pytest.mark.parametrize("given", [(), ("",), ("北\n大",), ("长" * 65,)])
def test_a_bad_answer_changes_nothing(project, given):
    add(project, FIVE_CSV)
    with pytest.raises(UserError):
        label(project, "北京大学", *given)
    assert answers(project) == dict(FIVE)


def test_the_queue_passes_over_labelled_and_deferred_terms(project):
    add(project, "北京大学\n环境评价\n南京大学\n绩效评价")
    similar = [each.text for each in read_terms(project, next_terms(project, Order.SIMILAR, 4))]
    assert [text[2:] for text in similar] == ["评价", "评价", "大学", "大学"]
    label(project, "北京大学", "北大")
    decisions.defer(project, [2])
    assert (next_terms(project, Order.IMPORTED, 9), deferred_terms(project)) == ([3, 4], [2])


def test_neighbours(project):
    add(project, FIVE_CSV + "北方大学,\n")
    newcomer = term(project, "北方大学")
    assert [each.text for each in similar_terms(project, newcomer)] == ["北京大学"]
    assert other_owners(project, "北大", newcomer.id) == ["北京大学"]
    assert other_owners(project, "北大", term(project, "北京大学").id) == []


def test_the_acceptance_rate_counts_standing_decisions_and_keeps_blind_ones_apart(project):
    add(project, "".join(f"第{n}中学\n" for n in range(5)))
    for term_id, answer, blind in [
        (1, "中", False),
        (2, "中", False),
        (2, "学", False),
        (3, "中", True),
        (4, "中", False),
    ]:
        decisions.decide(project, [Decision(term_id, (answer,), Shown("中", "checksum", blind), 1.0)])
    undo(project)
    activity = read_activity(project)
    assert (activity.assisted.decisions, activity.assisted.rate) == (2, 50)
    assert (activity.blind.decisions, activity.blind.rate) == (1, 100)
