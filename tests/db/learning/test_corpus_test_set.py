from collections import Counter

from core.formats.pku import read_examples
from core.terms import Split, split_of
from db.learning.corpus_test_set import corpus_test_rows
from db.transfer.importing import import_pku_corpus, pku_tables
from tests.support import add, as_tsv, label, regular_labels


def test_the_rows_are_the_test_files_whatever_joins_or_changes_later(file_project, corpora):
    assert corpus_test_rows(file_project) == []
    import_pku_corpus(file_project, pku_tables(corpora / "pku"))
    own = {f"新{text}": answer for text, answer in regular_labels().items()}
    assert Split.TEST in map(split_of, own)
    add(file_project, as_tsv(own))
    wanted = read_examples(corpora / "pku" / "test_set.txt")
    label(file_project, wanted[0].form.text, "改", overrule=True)
    assert Counter(example for _id, example in corpus_test_rows(file_project)) == Counter(wanted)
