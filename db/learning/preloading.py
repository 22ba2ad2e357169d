"""Loading a project's model on the second core, while the first imports SQLAlchemy and builds the window.

It only fills the memory that `core.artefact` and `core.models.catalogue` share, where the usual loading
then finds the model by its checksum. So it reads the file without SQLAlchemy, and may fail in silence.
"""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from core.threads import quick_switching
from db.store.location import is_server

_WEIGHTS_IN_USE = """
SELECT weights FROM models, meta WHERE name = 'settings' AND weights IS NOT NULL
AND (id = json_extract(value, '$.active_model') OR is_starter AND starter = json_extract(value, '$.starter'))
"""
_FIRST_TERM = "SELECT text FROM terms WHERE wanted = 1 ORDER BY position LIMIT 1"


class _Preloader(threading.Thread):
    def __init__(self, location: str) -> None:
        super().__init__()
        self.location = location
        self._models: list[object] = []

    def run(self) -> None:
        with quick_switching(), suppress(Exception):
            self._load()

    def _load(self) -> None:
        from core.artefact import unpack
        from core.models.catalogue import load
        from core.terms import Form

        with closing(sqlite3.connect(f"{Path(self.location).resolve().as_uri()}?mode=ro", uri=True)) as file:
            file.execute("PRAGMA trusted_schema=OFF")

            def fetch(checksum: str) -> bytes:
                [(data,)] = file.execute("SELECT data FROM blobs WHERE checksum = ?", [checksum])
                return data

            artefacts = [unpack(each, fetch) for (each,) in file.execute(_WEIGHTS_IN_USE).fetchall()]
            forms = [Form(text) for (text,) in file.execute(_FIRST_TERM)]
        for model in map(load, artefacts):
            self._models.append(model)
            # The first prediction builds the tables that later ones use.
            model.predict(forms)


_started: list[_Preloader] = []


def preload_model(location: str) -> None:
    """Start to load the active model of a project that is about to be opened."""
    if not is_server(location) and all(each.location != location for each in _started):
        with preloaded_model():  # One at a time.
            _started.append(_Preloader(location))
            _started[-1].start()


@contextmanager
def preloaded_model() -> Iterator[None]:
    """Wait for any model that is being preloaded, and keep it in memory until the block ends."""
    held, _started[:] = _started[:], []
    for each in held:
        each.join()
    yield
