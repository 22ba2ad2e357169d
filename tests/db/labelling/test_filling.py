from itertools import chain

import pytest

from core.analysis.calibration import Calibration
from db.labelling.decisions import defer
from db.labelling.filling import Offer, make_offer
from db.learning.predictions import Suggestion
from db.lifecycle.opening import create_project
from db.store.settings import change_settings
from db.team.packages import make_packages
from tests.support import add, as_tsv, ids, regular_labels


def test_only_waiting_terms_with_no_other_known_answer_are_offered(tmp_path):
    with create_project(tmp_path / "p.jiancheng") as project:
        add(project, "贵阳美术大学\n")
        make_packages(project, tmp_path, ["甲"])
        add(project, "北京大学\n首席财务官\n贵阳音乐大学\n")
        defer(project, ids(project, "贵阳音乐大学"))
        offer = make_offer(project)
        assert list(offer.chosen(0)) == ids(project, "北京大学")
        assert (offer.contradicted, offer.deferred, offer.in_packages) == (1, 1, 1)
        assert (offer.price(0)[:2], offer.price(1)[:2]) == ((1, 2), (0, 3))
        assert "Too few labels" in offer.price(0).describe_estimate()


def test_labels_that_the_suggester_misses_lower_the_estimate(tmp_path):
    texts = list(regular_labels())[:120]
    with create_project(tmp_path / "p.jiancheng") as project:
        change_settings(project, retrain_after=0)
        add(project, "\n".join(texts[::2]))
        untested = make_offer(project).price(0)
        add(project, as_tsv(dict.fromkeys(texts[1::2], "沪")))
        tested = make_offer(project).price(0)
    assert (untested.is_supported, tested.is_supported, tested.labels_right) == (False, True, 0)
    assert tested.expected_right < untested.expected_right / 2


def test_sure_labels_do_not_support_the_estimate_for_unsure_terms():
    waiting = {1: Suggestion("北大", "PSPS", 0.6, "state")}
    offer = Offer(waiting, [(0.9, True)] * 40 + [(0.5, False)], Calibration.fitted([], []), 0, 0, 0)
    assert (offer.price(0).labels, offer.price(0).is_supported) == (1, False)


def test_labels_from_one_end_of_the_list_give_a_wider_range_than_scattered_ones(tmp_path):
    labels = list(regular_labels().items())[:120]
    labelled, waiting = labels[::2], [(text, "") for text, _answer in labels[1::2]]
    layouts = {"first": labelled + waiting, "scattered": [*chain(*zip(labelled, waiting, strict=True))]}
    expected = {}
    for name, rows in layouts.items():
        with create_project(tmp_path / name) as project:
            change_settings(project, retrain_after=0)
            add(project, as_tsv(dict(rows)))
            expected[name] = make_offer(project).price(0).expected
    first, scattered = expected.values()
    assert first.wrong == pytest.approx(scattered.wrong)
    assert first.most > scattered.most
