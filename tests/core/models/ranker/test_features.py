from random import Random

import numpy as np

from core.models.hashing import text_hash
from core.models.ranker.features import crf_scores
from core.models.ranker.features.group import FeatureGroup, FeatureSet, Finding
from core.models.ranker.model import Ranker
from core.models.ranker.training import train_ranker
from core.models.scoring import evaluate
from core.models.tagging.base_model import Origin
from core.models.tagging.training_data import Task, labels_of
from core.progress import silent
from core.segmentation.catalogue import default_segmenter
from core.terms import Example, Form


def test_a_new_source_of_evidence_is_learned_saved_and_explained():
    """The answers are arbitrary, so only the group that lists them can tell."""
    random = Random(0)
    texts = ["".join(map(chr, random.sample(range(0x4E00, 0x5E00), 4))) for _term in range(1100)]
    answers = [text[random.randrange(2)] + text[2 + random.randrange(2)] for text in texts]
    examples = [Example(Form(text), (answer,)) for text, answer in zip(texts, answers, strict=True)]
    listed = np.array([text_hash(answer) for answer in answers], np.uint64)

    def columns(pool, table):
        yield np.isin(pool.shortlist.hashes, listed)

    features = FeatureSet(
        (crf_scores.GROUP, FeatureGroup("mine", columns, lambda explained: Finding("It is listed.")))
    )
    origin = Origin(default_segmenter(), np.empty(0, np.int64))
    trained = train_ranker(Task("ranker", origin, labels_of(examples[:1000]), [], "", silent), features)
    model = Ranker.load(trained.artefact, origin, features)
    assert evaluate(model, examples[1000:]).summary()["all"] > 70  # Chance is 25.
    form = examples[-1].form
    assert dict(model.explain(form, model.predict([form])[0][0]))["It is listed."] > 0
