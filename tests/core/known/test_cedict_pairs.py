from core import cedict
from core.known.bundled import FOLDER
from core.known.cedict_pairs import stated_pairs


def test_the_bundled_table_holds_what_the_glosses_state():
    pairs = stated_pairs(cedict.entries())
    rows = (line.split("\t") for line in (FOLDER / "cedict.tsv").read_text("utf-8").splitlines()[1:])
    assert {form: answers.split("、") for form, answers in rows} == pairs
    assert (pairs["电子竞技"], pairs["電子競技"], pairs["上海"]) == (["电竞"], ["電競"], ["沪"])
    assert pairs["社会保险"] == ["社保"]
    # An example inside a gloss, and a word that stands for two things together.
    assert not {"代字", "新马", "双北"} & {each for found in pairs.values() for each in found}
