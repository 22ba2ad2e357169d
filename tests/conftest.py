import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.update(QT_QPA_PLATFORM="offscreen", LANGUAGE="en", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keep preferences and logs away from the real user's."""
    monkeypatch.setenv("JIANCHENG_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("JIANCHENG_CORPORA")
    if not folder:
        pytest.skip("set JIANCHENG_CORPORA to the corpora folder")
    return Path(folder)
