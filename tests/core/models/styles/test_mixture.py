import numpy as np
import pytest

from core.models.starters import load_starter
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import IMPOSSIBLE
from core.terms import Form


def test_of_two_equally_weighted_experts_the_surer_gets_more_say():
    model, form = load_starter("general"), Form("彩色照片扩印机")
    terms, names = (
        {each.abbreviation: each.probability for each in expert.predict([form], 24)[0]}
        for expert in model.styles.experts[:2]
    )
    assert terms["彩扩机"] > max(names.values())
    found = model.styles.shortlist(Batch([form], model.segmenter), np.array([[0, 0, IMPOSSIBLE]]), 24)
    assert (
        (terms["彩扩机"] + names.get("彩扩机", 0)) / 2 + 0.02 < np.exp(found.scores[0, 0]) < terms["彩扩机"]
    )
    assert np.exp(found.scores).sum() == pytest.approx(1, abs=0.05)


def test_the_names_starter_is_the_general_ones_expert_on_names():
    forms = [Form("杭州青禾网络科技有限公司"), Form("环境保护")]
    assert load_starter("names").predict(forms) == load_starter("general").styles.experts[1].predict(forms)
