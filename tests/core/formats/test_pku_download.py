import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from core.errors import UserError
from core.formats.pku_download import CHECKSUMS, download_corpus

LINE = "北大: 北京/ns 大学/n\n".encode()
SUMS = dict.fromkeys(CHECKSUMS, hashlib.sha256(LINE).hexdigest())


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (served := tmp_path / "served").mkdir()
    for name in SUMS:
        (served / name).write_bytes(LINE)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_download_once(source, tmp_path):
    folder = download_corpus(tmp_path / "pku", source, SUMS)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == dict.fromkeys(SUMS, LINE)
    assert download_corpus(folder, f"{source}/gone", SUMS) == folder


@pytest.mark.parametrize(
    ("suffix", "message"), [("", "not the published file"), ("/gone", "could not be downloaded")]
)
def test_a_wrong_or_missing_file_is_not_kept(source, tmp_path, suffix, message):
    with pytest.raises(UserError, match=message):
        download_corpus(tmp_path / "pku", source + suffix)
    assert list((tmp_path / "pku").iterdir()) == []


def test_the_pinned_checksums_are_the_corpus(corpora):
    assert {
        name: hashlib.sha256((corpora / "pku" / name).read_bytes()).hexdigest() for name in CHECKSUMS
    } == CHECKSUMS
