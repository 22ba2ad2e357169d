import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def corpora() -> Path:
    folder = os.environ.get("JIANCHENG_CORPORA")
    if not folder:
        sys.exit("Set JIANCHENG_CORPORA to the corpora folder; docs/development.md gives its layout.")
    return Path(folder)
