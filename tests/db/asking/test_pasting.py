import pytest

from core.errors import UserError
from core.terms import Form, Split, split_of
from db.asking.pasting import next_question, record_question, take_reply
from db.asking.questions import Request
from db.history.undo import undo
from db.known.sources import known_for_texts
from db.labelling.decisions import set_note
from db.learning.replies import forget_replies, read_replies, reply_scores
from db.learning.suggesting import current_suggester, present_state, up_to_date
from db.lifecycle.opening import create_project, open_project
from db.lifecycle.sharing import save_copy
from db.store.settings import change_settings
from tests.chat_server import reply_to
from tests.support import add, answers, as_tsv, label, regular_labels, term

LABELS = dict(list(regular_labels().items())[:60:3])
WAITING = [text for text in regular_labels() if text not in LABELS][:40]


@pytest.fixture
def started(file_project):
    add(file_project, as_tsv(LABELS | dict.fromkeys(WAITING, "")))
    return file_project


def copied(project, count=100, **options):
    question = next_question(project, Request("", **options), count)
    record_question(project, question)
    return question


def best(project, text):
    return current_suggester(project).predict([Form(text)], 1)[0][0]


def test_examples_that_come_back_are_left_out_and_probes_measure_the_model(project):
    add(project, as_tsv(LABELS | dict.fromkeys(WAITING, "")))
    question = copied(project)
    shown = {each.form.text for each in question.examples}
    assert (question.terms, len(question.probes)) == (WAITING, 5)
    assert shown == {text for text in LABELS if split_of(text) != Split.TEST} - set(question.probes)
    assert not any(f"{text} →" in question.text for text in question.probes)
    before = answers(project)
    report = take_reply(
        project, "", question.text + reply_to(question.text, lambda text: text[0] + text[2] + "大")
    )
    assert report == (40, 5, [], [], len(shown), False)
    assert reply_scores(project) == [("", 45, 5, 5)]
    assert answers(project) == before


def test_with_no_question_on_record_no_labelled_term_counts(started):
    report = take_reply(started, "", as_tsv(LABELS | {WAITING[0]: "北工"}))
    assert (report.answered, report.ignored, read_replies(started)) == (1, 20, {"": {WAITING[0]: "北工"}})


def test_a_reply_from_before_its_label_still_counts_once_it_is_an_example(started):
    take_reply(started, "", f"{WAITING[0]} → 北工")
    label(started, WAITING[0], "北工大")
    assert f"{WAITING[0]} → 北工大" in copied(started).text
    take_reply(started, "", f"{WAITING[0]} → 北工大\n{WAITING[1]} → 北农\n")
    assert reply_scores(started) == [("", 2, 1, 0)]


def test_an_earlier_example_is_never_a_probe_in_a_chat(started):
    shown = {each.form.text for each in copied(started, 1).examples}
    assert shown and shown.isdisjoint(copied(started).probes)


def test_skipped_terms_are_named_and_asked_again(started):
    question = copied(started, 3)
    assert take_reply(started, "", f"{WAITING[1]} → 北农\n火星大学 → 火大\n")[2:4] == (
        WAITING[0:3:2],
        ["火星大学"],
    )
    assert copied(started, 3).terms == [WAITING[0], *WAITING[2:4]]
    with pytest.raises(UserError, match="That is the question"):
        take_reply(started, "", question.text)


def test_the_last_line_of_a_reply_that_stops_early_is_asked_again(started):
    copied(started, 3)
    report = take_reply(started, "", f"{WAITING[0]} → 北工大\n{WAITING[1]} → 北农")
    assert (read_replies(started)[""], report.skipped) == ({WAITING[0]: "北工大"}, WAITING[1:3])
    copied(started, 2)
    assert take_reply(started, "", f"{WAITING[1]} → 北农大\n{WAITING[2]} → 北医").answered == 2


def test_a_teammate_s_label_is_in_no_question_and_comes_back_in_no_reply(started):
    change_settings(started, votes_needed=2)
    with open_project(started.location, "mate") as mate:
        label(mate, WAITING[0], "密")
        assert f"{WAITING[0]} → 密" in copied(mate).text
        take_reply(mate, "", f"{WAITING[0]} → 密\n{WAITING[1]} → 北农\n")
    question = copied(started)
    assert WAITING[0] in question.terms and "密" not in question.text
    assert WAITING[0] not in read_replies(started)[""]


def test_only_what_is_ticked_is_sent(file_project):
    add(file_project, "全称\t简称\t部门\t薪资\n北京大学\t\t教务处\t9000\n南京大学\t\t\t\n")
    set_note(file_project, term(file_project, "北京大学").id, "问张\n主任")
    change_settings(file_project, guidelines="最多四个字")
    plain, ticked = copied(file_project).text, copied(file_project, columns=["部门"], with_notes=True).text
    assert [
        [word in text for word in ("最多四个字", "教务处", "问张 主任", "9000")] for text in (plain, ticked)
    ] == [
        [True, False, False, False],
        [True, True, True, False],
    ]


def test_a_copy_keeps_replies_but_not_those_of_an_undone_import(started, tmp_path):
    add(started, "机密项目部\n机密工程处")
    copied(started)
    take_reply(started, "", f"机密项目部 → 机密部\n{WAITING[0]} → 北工\n")
    undo(started)
    save_copy(started, tmp_path / "copy.jiancheng")
    assert "机密".encode() not in (tmp_path / "copy.jiancheng").read_bytes()
    with open_project(tmp_path / "copy.jiancheng") as copy:
        assert read_replies(copy) == {"": {WAITING[0]: "北工"}}


@pytest.fixture
def with_starter(tmp_path):
    with create_project(tmp_path / "starter.jiancheng", "general", "lead") as project:
        yield project


def test_a_reply_leads_at_once_in_the_term_s_script_and_reloads_no_model(with_starter):
    add(with_starter, "重症监护病房\n臺灣大學\n北京大学\n")
    before = up_to_date(with_starter)
    take_reply(with_starter, "m", "重症监护病房 → ICU\n台湾大学 → 湾学")
    suggester = current_suggester(with_starter)
    assert suggester.sources[0] is before.suggester.sources[0]
    assert before.suggester.state != suggester.state == present_state(with_starter)
    assert [best(with_starter, text)[:2] for text in ("重症监护病房", "臺灣大學")] == [
        ("ICU", ""),
        ("灣學", "SPSP"),
    ]
    assert best(with_starter, "北京大学") == before.suggester.predict([Form("北京大学")], 1)[0][0]
    [reason, *_others] = suggester.explain(Form("重症监护病房"), best(with_starter, "重症监护病房"))
    assert reason.text == "m gave this answer."
    assert forget_replies(with_starter, "m") == 2 and best(with_starter, "臺灣大學").abbreviation == "臺大"


def test_the_user_s_own_known_answer_outweighs_a_reply(with_starter):
    add(with_starter, "全称\t简称\n臺灣大學\t灣大\n台湾大学\t\n")
    record_question(with_starter, next_question(with_starter, Request("")))
    take_reply(with_starter, "", "台湾大学 → NTU")
    known = known_for_texts(with_starter, ["臺灣大學"])
    assert current_suggester(with_starter).openings([Form("臺灣大學")], known) == ["灣大"]


def test_trust_follows_the_labels_model_by_model(with_starter):
    labels = regular_labels()
    *taught, last = list(labels)[:62:2]
    add(with_starter, "\n".join([*taught, last]))
    take_reply(with_starter, "good", as_tsv({text: labels[text] for text in taught} | {last: "XY"}))
    take_reply(with_starter, "bad", as_tsv(dict.fromkeys([*taught, last], "大学")))
    assert best(with_starter, last).abbreviation == "大学"
    add(with_starter, as_tsv({text: labels[text] for text in taught}))
    chances = {
        each.abbreviation: each.probability
        for each in current_suggester(with_starter).predict([Form(last)], 99)[0]
    }
    assert chances["XY"] > 0.5 and chances["大学"] < 0.05


def test_replies_alone_give_suggestions_in_a_project_with_no_starter(file_project):
    add(file_project, "上海\n北京大学\n")
    take_reply(file_project, "", "上海 → 沪")
    suggester = current_suggester(file_project)
    assert best(file_project, "上海").abbreviation == "沪"
    assert suggester.second_opinions(Form("上海")) == [("Chat assistant", "沪", False)]
    assert all(suggester.explain(Form("上海"), each) for each in suggester.predict([Form("上海")])[0])


def test_an_answer_is_not_replaced_once_its_term_has_a_label(started):
    copied(started, 2)
    take_reply(started, "", f"{WAITING[0]} → 北工")
    label(started, WAITING[0], "北工大")
    take_reply(started, "", f"{WAITING[0]} → 北工大\n{WAITING[1]} → 北农")
    assert read_replies(started)[""][WAITING[0]] == "北工"


def test_look_alikes_are_asked_once_and_take_no_other_term_s_place(file_project):
    add(file_project, "臺灣大學\n台湾大学\n北京大学\n")
    assert copied(file_project, 2).terms == ["臺灣大學", "北京大学"]
