import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASES = {"0.1.0": "0e0b3e1", "0.2.0": "232bda0"}


def corpora() -> Path:
    folder = os.environ.get("JIANCHENG_CORPORA")
    if not folder:
        sys.exit("Set JIANCHENG_CORPORA to the corpora folder; docs/development.md gives its layout.")
    return Path(folder)


def release_copy(version: str, folder: Path) -> Path:
    """Unpack an earlier release's source from git into a folder, and return the folder."""
    archive = subprocess.check_output(["git", "archive", RELEASES[version]], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder
