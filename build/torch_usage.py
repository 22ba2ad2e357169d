"""Which modules of torch and its dependencies the program uses, found by training a BLSTM.

Imports inside torch's functions lead to thousands of modules that never load here.
"""

import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from bundle import ROOT, TRACED_PACKAGES, modules_in
from synthetic_labels import synthetic_labels


def used_and_unused() -> tuple[list[str], list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [sys.executable, __file__, folder], check=True, env=os.environ | {"JIANCHENG_HOME": folder}
        )
        loaded = set((Path(folder) / "modules.txt").read_text(encoding="utf-8").split())
    installed = [Path(spec.origin).parent for spec in map(find_spec, TRACED_PACKAGES) if spec and spec.origin]
    present = {module for package in installed for module in modules_in(package)}
    if "torch" not in loaded:
        raise SystemExit("Training a BLSTM did not load torch, so its modules cannot be chosen.")
    return sorted(present & loaded), sorted(present - loaded)


def _train_and_list_modules(folder: Path) -> None:
    sys.path.insert(0, str(ROOT))
    from cli.app import run

    labels, project = folder / "labels.tsv", str(folder / "trace.jiancheng")
    rows = [("全称", "简称"), *synthetic_labels().items()]
    labels.write_text("".join(f"{term}\t{answer}\n" for term, answer in rows), encoding="utf-8")
    for command in (["import", project, str(labels)], ["train", project, "--model", "blstm"]):
        if run(command, open_window=sys.exit):
            log = folder / "errors.log"
            raise SystemExit(log.read_text(encoding="utf-8") if log.exists() else 1)
    (folder / "modules.txt").write_text("\n".join(sys.modules), encoding="utf-8")


if __name__ == "__main__":
    _train_and_list_modules(Path(sys.argv[1]))
