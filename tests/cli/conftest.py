import json

import pytest

from cli.app import run
from core.preferences import home
from tests.support import FIVE_CSV, as_tsv, regular_labels


@pytest.fixture
def jiancheng(tmp_path, monkeypatch, capsys):
    """Run a command in a scratch folder, and return its JSON rows, or its message if it is to fail."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "five.csv").write_bytes(FIVE_CSV.encode("gbk"))
    (tmp_path / "many.tsv").write_text(as_tsv(regular_labels()), "utf-8")

    def command(line, fails=False):
        status = run([*line.split(), "--json"], None)
        printed = capsys.readouterr()
        assert bool(status) == fails, printed.err
        assert not (home() / "errors.log").exists()
        return printed.err if fails else [json.loads(each) for each in printed.out.splitlines()]

    return command
