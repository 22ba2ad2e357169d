"""A project that release 0.3.0 wrote, with each thing that format 3 added. Its model may be rebuilt."""

import pytest

from core.rules import Rules
from core.standing import Status
from db.asking.pasting import take_reply
from db.documents.library import list_documents
from db.documents.review import waiting_pairs
from db.history.terms import finished_terms, scorable_terms, status_counts
from db.history.undo import redo, undo
from db.known.glossaries import list_glossaries, list_versions, restore_glossary
from db.labelling.audits import read_audit
from db.learning.replies import read_replies
from db.lifecycle.checking import check_project
from db.lifecycle.contents import copy_contents
from db.lifecycle.opening import open_project
from db.store.settings import read_settings
from tests.support import answers, cells, term, terms


@pytest.fixture
def old(unpack):
    with open_project(unpack("format-3"), "lead") as project:
        yield project


def test_it_keeps_its_unchecked_answers_and_their_sample(old):
    assert check_project(old) == []
    unchecked = [each for each in terms(old) if each.status == Status.UNCHECKED]
    assert len(unchecked) == 16
    assert all(each.unchecked == (each.text[::2],) and not each.answers for each in unchecked)
    in_bulk = set(finished_terms(old)) - set(scorable_terms(old))
    assert {each.text for each in in_bulk} == {"北京工业大学", "北京交通大学"}
    audit = read_audit(old)
    assert (audit.measured.checked, audit.measured.right, len(audit.to_check)) == (12, 12, 16)


def test_it_keeps_its_rules_and_replies(old):
    assert read_settings(old).rules == Rules(4, True, ("学院",), ("股份",), ("医院",), ("银行",), ("南大",))
    assert read_replies(old) == {"助手": {"上海": "沪", "云计算": None}}
    assert take_reply(old, "助手", "洛阳理工学院 → 洛理").skipped == ["苏州科技学院"]


def test_it_keeps_pages_hidden_columns_and_earlier_glossaries(old):
    assert {each.abbreviation: each.page for each in waiting_pairs(old)} == {"青禾师大": 2, "白沙局": None}
    assert cells(old, "北京工业大学") == {"底价": "底价0", "日期": "2020/1/1"}
    assert copy_contents(old).hidden_columns == ["底价"]
    assert (list_glossaries(old), len(list_versions(old))) == ([("院内术语表", 2)], 3)
    assert restore_glossary(old, "院内术语表").glossary.terms == 1


def test_its_history_can_be_undone_and_redone(old):
    before = answers(old)
    assert before["北京师范大学"] == ("北师",)
    while undo(old):
        pass
    assert not (answers(old) or list_documents(old) or list_glossaries(old))
    while redo(old):
        pass
    assert (answers(old), status_counts(old)[Status.UNCHECKED]) == (before, 17)
    assert (term(old, "苏州科技学院").unchecked, check_project(old)) == (("苏科",), [])
