from core.formats.term_lists.reading import TermFile
from core.terms import Split
from db.learning.training import retrain_due
from db.store.settings import change_settings
from db.transfer.importing import import_pku_corpus
from tests.support import add


def test_only_labels_from_outside_the_corpus_make_training_due(file_project):
    change_settings(file_project, retrain_after=2)
    corpus = "北大: 北京/ns 大学/n\n环保: 环境/n 保护/v\n安检: 安全/a 检查/v\n"
    report = import_pku_corpus(
        file_project, [(TermFile(corpus.encode(), "train_set.txt").read(), Split.TRAIN)]
    )
    assert report.added == 3
    assert retrain_due(file_project) is None
    add(file_project, "全称,简称\n清华大学,清华\n南京大学,南大\n")
    assert retrain_due(file_project)
