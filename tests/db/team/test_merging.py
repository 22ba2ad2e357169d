import json
import shutil
import sqlite3
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import UserError
from core.standing import Status
from db.history.terms import finished_terms
from db.history.undo import redo, undo
from db.labelling import decisions
from db.labelling.queues import disputed_terms
from db.learning.stored_models import active_model
from db.learning.training import retrain
from db.lifecycle.checking import check_project
from db.lifecycle.opening import create_project, open_project
from db.queries.activity import shared_votes
from db.store.settings import change_settings, read_settings
from db.team.incoming import read_incoming
from db.team.merging import merge
from db.team.packages import make_packages
from db.transfer.exporting import ONLY_FINISHED, export_terms
from tests.support import add, answers, as_tsv, label, merge_in, regular_labels, term, terms, texts

TERMS = ["北京大学", "南京太学", "南京大学"]
_numbers = count()


def state(project):
    return {
        (each.text, each.status, each.answers, each.decided_by, each.note, each.dissent)
        for each in terms(project)
    }


@pytest.fixture
def team(project, tmp_path):
    add(project, "\n".join(TERMS))
    with ExitStack() as stack:
        paths = make_packages(project, tmp_path / "out", "abc", overlap=100)
        yield [stack.enter_context(open_project(path)) for path in paths]


def test_packages_share_the_terms_out_with_the_model_and_the_guidelines(project, tmp_path):
    fresh = [f"第{n}中学" for n in range(100)]
    add(project, as_tsv(regular_labels() | dict.fromkeys(fresh, "")))
    change_settings(project, guidelines="从简")
    checksum = retrain(project, "crf").model.checksum
    shares = []
    for name, path in zip("abc", make_packages(project, tmp_path, "abc", overlap=10), strict=True):
        with open_project(path) as package:
            shares.append(set(texts(package)))
            assert (package.annotator, read_settings(package).guidelines) == (name, "从简")
            assert (active_model(package).checksum, check_project(package)) == (checksum, [])
    assert (set.union(*shares), len(set.intersection(*shares))) == (set(fresh), 10)
    assert list(map(len, shares)) == [40, 40, 40]


def test_merging_gives_three_votes_once(project, team):
    for package in team:
        label(package, "北京大学", "北大")
    before = state(project)
    assert merge_in(project, *team, preview=True).judgements == 3
    assert state(project) == before
    merge_in(project, *team, team[0])
    assert merge_in(project, team[0]).judgements == 0
    assert (term(project, "北京大学").decided_by, list(map(len, shared_votes(project)))) == ("a、b、c", [3])
    undo(project)
    assert state(project) == before
    assert merge_in(project, *team).judgements == 3


def test_a_conflict_never_passes_as_a_label(project, team, tmp_path):
    label(team[0], "北京大学", "北大")
    label(team[1], "北京大学", None)
    assert merge_in(project, *team).conflicts == 1
    assert finished_terms(project) == []
    with pytest.raises(UserError, match="nothing to export"):
        export_terms(project, tmp_path / "a.csv", ONLY_FINISHED)
    assert export_terms(project, tmp_path / "a.jsonl").conflicts == 1
    first = json.loads((tmp_path / "a.jsonl").read_text("utf-8").splitlines()[0])
    assert (first["answers"], first["status"], first["conflict"]) == (
        [],
        "conflict",
        {"a": ["北大"], "b": [None]},
    )


def test_a_ruling_stands_and_late_dissent_is_flagged(project, team):
    for package, answer in zip(team, ["北大", "京大", "北学"], strict=True):
        label(package, "北京大学", answer)
    merge_in(project, *team[:2])
    label(project, "北京大学", "北大", overrule=True)
    assert disputed_terms(project) == []
    report = merge_in(project, *team)
    assert (report.conflicts, report.dissents, answers(project)["北京大学"]) == (0, 1, ("北大",))
    label(project, "北京大学", "北大", overrule=True)
    assert disputed_terms(project) == []


def test_an_undo_travels_and_a_stale_file_does_not_bring_the_label_back(project, team, tmp_path):
    label(team[0], "北京大学", "京大")
    stale = shutil.copy(team[0].location, tmp_path / "stale")
    merge_in(project, stale)
    undo(team[0])
    merge_in(project, team[0], stale)
    assert term(project, "北京大学").status == Status.UNLABELLED


def test_votes_on_a_typo_follow_its_correction(project, team):
    decisions.correct_term(team[0], term(team[0], "南京太学").id, "南开大学")
    label(team[0], "南开大学", "南")
    label(team[1], "南京太学", "南")
    merge_in(project, *team)
    assert "南京太学" not in texts(project)
    assert term(project, "南开大学").decided_by == "a、b"


@pytest.mark.parametrize(
    "damage",
    ["truncate", "text", "UPDATE judgements SET value = '[1]'", "UPDATE judgements SET subject = 'x'"],
)
def test_a_damaged_file_changes_nothing(project, team, damage):
    for package in team:
        label(package, "北京大学", "北大")
    path, before = Path(team[1].location), state(project)
    if damage.startswith("UPDATE"):
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute(damage)
    else:
        path.write_bytes(path.read_bytes()[:30000] if damage == "truncate" else b"hello")
    with pytest.raises(UserError, match="damaged"):
        merge_in(project, *team)
    assert state(project) == before


ACTIONS = {
    "label": lambda project, term_id, n: decisions.decide(
        project, [decisions.Decision(term_id, (["大", "学", None][n],))]
    ),
    "rule": lambda project, term_id, n: decisions.decide(
        project, [decisions.Decision(term_id, (["大", "学", None][n],))], True
    ),
    "defer": lambda project, term_id, n: decisions.defer(project, [term_id]),
    "clear": lambda project, term_id, n: decisions.clear_labels(project, [term_id]),
    "note": lambda project, term_id, n: decisions.set_note(project, term_id, "注" * n),
    "correct": lambda project, term_id, n: decisions.correct_term(
        project, term_id, [*TERMS[1:], "东南大学"][n]
    ),
    "undo": lambda project, term_id, n: undo(project),
    "redo": lambda project, term_id, n: redo(project),
}
SMALL = st.integers(0, 2)
STORY = st.lists(
    st.tuples(SMALL, st.sampled_from([*ACTIONS, "swap"]), SMALL, SMALL, st.integers(0, 2**31)),
    min_size=4,
    max_size=16,
)


@settings(max_examples=40)
@given(story=STORY, order=st.permutations(range(3)))
def test_any_order_twice_with_stale_files_and_wrong_clocks(tmp_path, monkeypatch, story, order):
    folder = tmp_path / str(next(_numbers))
    folder.mkdir()
    with ExitStack() as stack:
        first = stack.enter_context(create_project(folder / "first", "none", "lead"))
        add(first, "\n".join(TERMS))
        second = stack.enter_context(open_project(shutil.copy(first.location, folder / "second"), "lead"))
        team = [stack.enter_context(open_project(path)) for path in make_packages(first, folder, "abc", 100)]
        stale = []
        for who, action, which, value, clock in story:
            monkeypatch.setattr(
                "db.history.undo.time", type("Clock", (), {"time": lambda clock=clock: clock})
            )
            if action == "swap":
                merge_in(team[who], team[which])
            else:
                visible = terms(team[who])
                ACTIONS[action](team[who], visible[which % len(visible)].id, value)
            if action != "swap" and not any(step[1] == "swap" for step in story):
                stale.append(read_incoming(team[who].location))
        merge_in(first, *team)
        for index in order:
            merge_in(second, team[index])
            merge(second, stale[index::3])
        assert state(first) == state(second)
        merge_in(first, second, *team)
        assert state(first) == state(second)
        assert check_project(first) == check_project(second) == []
