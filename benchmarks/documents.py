"""Adding documents, memory, the concordance and the index, on a tenth of the corpus and on all of it.

Times are CPU seconds. Each size runs in its own process, so that its peak memory is its own.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from benchmarks.common import ROOT, corpora
from benchmarks.document_data import unpacked

Result = TypeVar("Result")
_SEARCHES = ("的", "人民政府", "环评", "人民代表大会常务委员会", "哈" * 64)
_TERMS = 300


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def files_in(folder: Path, step: int) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())[::step]


def measure(folder: Path, step: int) -> dict[str, float]:
    from core.documents.concordance import Concordance, LineOrder
    from core.documents.uses import find_uses
    from core.formats.term_lists.reading import read_term_list
    from core.pinyin import syllables
    from db.documents.library import add_documents, load_corpus
    from db.documents.review import waiting_pairs
    from db.lifecycle.opening import create_project

    with tempfile.TemporaryDirectory() as scratch, create_project(Path(scratch, "p"), "none") as project:
        paths = files_in(folder, step)
        report, adding = timed(lambda: add_documents(project, paths))
        figures = {
            "million characters": report.characters / 1e6,
            "add, s": adding,
            "add, MB": peak_megabytes(),
        }
        figures["review list, ms"] = 1000 * timed(lambda: waiting_pairs(project))[1]
        corpus, figures["load, s"] = timed(lambda: load_corpus(project))
    syllables("简称")

    def first_screen(text: str, order: LineOrder) -> float:
        def show() -> None:
            found = Concordance(corpus, text, order)
            list(map(found.__getitem__, range(min(len(found), 40))))

        return 1000 * timed(show)[1]

    figures["slowest concordance, ms"] = max(
        first_screen(text, order) for text in _SEARCHES for order in LineOrder
    )
    figures["index, s"] = timed(corpus.build_index)[1]
    figures["index, MB"] = peak_megabytes()
    terms = [row.term for row in read_term_list(corpora() / "pku" / "dev_set.txt").rows()][:_TERMS]
    defined = (corpora() / "lists" / "official_terms.tsv").read_text("utf-8").splitlines()
    for name, texts in (("PKU terms", terms), ("law terms", [line.split("\t")[0] for line in defined])):
        times = [1000 * timed(lambda text=text: find_uses(corpus, text))[1] for text in texts]
        figures[f"uses of {name}, median ms"], figures[f"uses of {name}, worst ms"] = (
            statistics.median(times),
            max(times),
        )
    figures["uses of 64 repeated characters, ms"] = 1000 * timed(lambda: find_uses(corpus, "的" * 64))[1]
    return figures


def jieba_seconds(folder: Path) -> float:
    """Return the CPU time that plain jieba takes to cut every tenth file."""
    import jieba

    jieba.initialize()
    texts = [path.read_text("utf-8") for path in files_in(folder, 10)]
    return timed(lambda: [len(jieba.lcut(text)) for text in texts])[1]


def main() -> None:
    if len(sys.argv) > 1:
        print(json.dumps(measure(Path(sys.argv[1]), int(sys.argv[2]))))
        return
    with unpacked(corpora()) as folder:
        command = [sys.executable, "-m", "benchmarks.documents", str(folder)]
        tenth, whole = (
            json.loads(subprocess.check_output([*command, step], cwd=ROOT)) for step in ("10", "1")
        )
        cutting = jieba_seconds(folder)
    print(f"{'':40}{'a tenth':>10}{'all':>10}{'ratio':>8}")
    for name in whole:
        print(f"{name:40}{tenth[name]:10.2f}{whole[name]:10.2f}{whole[name] / tenth[name]:8.1f}")
    print(f"{'plain jieba, s':40}{cutting:10.2f}")


if __name__ == "__main__":
    main()
