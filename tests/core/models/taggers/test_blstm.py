import numpy as np
import pytest

from core.models.taggers.blstm import input_keys
from core.models.tagging.base_model import Origin
from core.models.tagging.batch import Batch
from core.segmentation.catalogue import default_segmenter
from core.terms import Form


def test_numpy_scores_as_torch_does(monkeypatch):
    import torch

    from core.models.taggers import blstm_training

    monkeypatch.setattr(blstm_training, "CHARACTER_DROPOUT", -1)
    torch.manual_seed(0)
    batch = Batch([Form("北京师范大学"), Form("环境影响评价")], default_segmenter())
    keys = input_keys(batch)
    vocabularies = {name: np.unique(each) for name, each in keys.items()}
    inputs = np.dstack([np.searchsorted(vocabularies[name], keys[name]) for name in keys])
    network = blstm_training._Network(vocabularies).eval()
    with torch.no_grad():
        # Large weights make every gate matter. They are rounded as saving rounds them.
        for weights in network.parameters():
            weights.copy_((0.3 * torch.randn_like(weights)).half())
        expected = network(torch.from_numpy(inputs)).log_softmax(2).numpy()
    exported = network.export(Origin(batch.segmenter, np.empty(0, np.int64)), vocabularies)
    assert exported.tag_scores(batch) == pytest.approx(expected, abs=5e-3)
