"""A throwaway PostgreSQL server on loopback, for tests and benchmarks."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg

PASSWORD = "s3cret-word"


def programs() -> Path | None:
    on_path = shutil.which("pg_ctl")
    return Path(on_path).parent if on_path else max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)


class Server:
    def __init__(self, folder: Path, durable: bool) -> None:
        self._durable = durable
        self._data = folder / "data"
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        (folder / "password").write_text(PASSWORD)
        self._run(
            "initdb", "-Uteam", "-EUTF8", "--no-locale", "--no-sync", "-Ascram-sha-256", "--pwfile=password"
        )

    def _run(self, program: str, *arguments: str) -> None:
        command = [f"{programs()}/{program}", f"-D{self._data}", *arguments]
        subprocess.run(command, user=self._user, cwd=self._data.parent, check=True, stdout=subprocess.DEVNULL)

    def start(self) -> None:
        self._run(
            "pg_ctl", "start", "-w", "-llog", f"-o-p {self.port} -h 127.0.0.1 -k '' -c fsync={self._durable}"
        )

    def crash(self) -> None:
        self._run("pg_ctl", "stop", "-w", "-mimmediate")

    def url(self, database: str) -> str:
        return f"postgresql://team:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self) -> str:
        name = f"project_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


@contextmanager
def running_server(durable: bool = False) -> Iterator[Server]:
    """Yield a new server. Unless `durable`, it does not wait for the disk, as only a power cut tells."""
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), durable)
        server.start()
        try:
            yield server
        finally:
            server.crash()
