import sys
from pathlib import Path

# build/ is no package: its scripts import each other by bare name.
sys.path.append(str(Path(__file__).resolve().parents[2] / "build"))
