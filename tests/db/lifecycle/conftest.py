import gzip
from pathlib import Path

import pytest


@pytest.fixture
def unpack(tmp_path):
    """Gives a fresh copy of a frozen project in this folder."""

    def unpack_project(name):
        path = tmp_path / f"{name}.jiancheng"
        path.write_bytes(gzip.decompress((Path(__file__).parent / f"{path.name}.gz").read_bytes()))
        return path

    return unpack_project
