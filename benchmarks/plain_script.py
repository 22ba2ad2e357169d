"""The yardstick for speed: the paper's CRF as a plain script over jieba and sklearn-crfsuite.

python -m benchmarks.plain_script train LABELS.tsv MODEL
python -m benchmarks.plain_script predict TERMS.txt MODEL
"""

import sys
from pathlib import Path

import jieba.posseg
import sklearn_crfsuite

from core.tags import answer_of, tags_of

NUMERALS = set("0123456789０１２３４５６７８９〇零一二两三四五六七八九十百千万亿")
ORGANISATION_SUFFIXES = set("会局部厅处科所院校厂司社团队站馆署委办行店组室台盟党")
PLACE_SUFFIXES = set("国省市县区州乡镇村旗街路岛山河湖江海港湾")


def features(text: str) -> list[dict[str, str | bool]]:
    padded = f"^^{text}$"
    places = [(offset == 0, pos) for word, pos in jieba.posseg.cut(text) for offset in range(len(word))]
    return [
        {
            "before": padded[index - 1],
            "here": padded[index],
            "after": padded[index + 1],
            "pair before": padded[index - 2 : index],
            "pair ending": padded[index - 1 : index + 1],
            "pair starting": padded[index : index + 2],
            "numeral": padded[index] in NUMERALS,
            "organisation": padded[index] in ORGANISATION_SUFFIXES,
            "place": padded[index] in PLACE_SUFFIXES,
            "begins word": begins_word,
            "pos": pos,
        }
        for index, (begins_word, pos) in enumerate(places, 2)
    ]


def train(lines: list[str], model: str) -> None:
    """Train a CRF on lines that each hold a form, a tab, and its abbreviation or nothing."""
    rows = [line.split("\t") for line in lines]
    tagged = [(text, tags) for text, answer in rows if (tags := tags_of(text, answer or None))]
    crf = sklearn_crfsuite.CRF(c2=0.3, max_iterations=100, model_filename=model)
    crf.fit([features(text) for text, _tags in tagged], [list(tags) for _text, tags in tagged])


def predict(texts: list[str], model: str) -> None:
    crf = sklearn_crfsuite.CRF(model_filename=model)
    for text in texts:
        print(text, answer_of(text, "".join(crf.predict_single(features(text)))), sep="\t")


if __name__ == "__main__":
    command, source, model_path = sys.argv[1:]
    {"train": train, "predict": predict}[command](Path(source).read_text("utf-8").splitlines(), model_path)
