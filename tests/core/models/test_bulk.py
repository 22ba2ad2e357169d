import multiprocessing
import os
import pickle
import time
from concurrent.futures import Future
from dataclasses import replace
from queue import SimpleQueue
from random import Random

import pytest

from core.documents.corpus import Corpus
from core.documents.document import Document
from core.errors import Cancelled
from core.models import bulk
from core.models.base import Candidate
from core.models.kinds import KINDS
from core.models.starters import load_starter
from core.rules import Rules
from core.segmentation.catalogue import default_segmenter
from core.suggesting.assembling import assemble, with_replies
from core.suggesting.labels import Labels
from core.terms import Example, Form


class ProcessNamer:
    """Answers with its process's id. The caller's process is slow until a helper has answered too."""

    def __init__(self, flag, failing=False):
        self.flag, self.failing, self.caller = flag, failing, os.getpid()

    def predict(self, forms, top=5):

        if os.getpid() == self.caller:
            deadline = time.monotonic() + 120
            while not self.flag.exists():
                assert time.monotonic() < deadline
                time.sleep(0.01)
        elif forms != [Form("简称")]:
            self.flag.touch()
            if self.failing:
                os._exit(1)
        return [[Candidate(form.text, str(os.getpid()), 1.0)] for form in forms]


@pytest.fixture
def forms(monkeypatch):
    monkeypatch.setattr(bulk, "_WINDOW", 70)
    monkeypatch.setattr(bulk, "_WORTH_SHARING", 10)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    random = Random(0)
    words = ["北京", "大学", "环境", "评价", "有限公司", "厅"]
    return [Form("".join(random.choices(words, k=random.randint(1, 5)))) for _ in range(200)]


@pytest.mark.parametrize(("failing", "processes"), [(False, 2), (True, 1)])
def test_every_form_is_answered_in_order_even_if_a_helper_dies(forms, tmp_path, failing, processes):
    found = [best for [best] in bulk.predict_many(ProcessNamer(tmp_path / "flag", failing), iter(forms))]
    assert [each.abbreviation for each in found] == [form.text for form in forms]
    assert len({each.tags for each in found}) == processes


def test_a_suggester_with_every_source_gives_the_same_answers_in_another_process(forms, trained):
    labels = Labels((Example(Form("上海环境大学"), ("上环大",)), Example(Form("北京评价厅"), ("京评厅",))))
    corpus = Corpus([Document("a.txt", "北京环境大学成立了。京环大很好。\n京环大在北京。", (3, 1))])
    untaught = assemble(load_starter("general"), default_segmenter(), trained("ranker"), "#1", corpus)
    suggester = replace(with_replies(untaught, {"AI": {"北京大学": "燕园"}}).taught(labels), rules=Rules(3))
    waiting = SimpleQueue()
    waiting.put(task := bulk._Task(forms, Future()))
    with bulk._helper(pickle.dumps((suggester, 3)), waiting):
        assert task.done.result(timeout=120) == suggester.predict(forms, 3)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model_can_be_sent_to_another_process(forms, trained, kind):
    model = trained(kind)
    assert pickle.loads(pickle.dumps(model)).predict(forms[:20]) == model.predict(forms[:20])


def test_cancelling_leaves_no_process_behind(forms):
    def cancel(done):
        raise Cancelled

    before = set(multiprocessing.active_children())
    with pytest.raises(Cancelled):
        list(bulk.predict_many(load_starter("general", "heuristic"), forms, on_progress=cancel))
    assert set(multiprocessing.active_children()) <= before
