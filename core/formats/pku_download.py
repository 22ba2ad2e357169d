"""Fetching the PKU corpus from its pinned commit. The only code that uses the internet."""

import hashlib
import http.client
import urllib.request
from pathlib import Path

from core.errors import UserError
from core.files import replacing
from core.i18n import _
from core.progress import Progress, Reporter, silent

SOURCE = (
    "https://raw.githubusercontent.com/lancopku/Chinese-abbreviation-dataset/"
    "a83fe169df4fc8b3f806aac6fa67b8df7b1db70e"
)
CHECKSUMS = {
    "train_set.txt": "20407e6f09b1203fe1f5d08615e0372b48fa8cc1c596c7838cc31dc1d3da9401",
    "dev_set.txt": "c9c16e48fb665147eac8a8db14bffdd131029b68d577acbe7920e28e2fea43ea",
    "test_set.txt": "46ad8f3d855b305c0e737ff97591f161814c4db74fb809caf63d0fd58dd236ca",
}
_MAX_BYTES = 5 << 20


def download_corpus(
    folder: Path, source: str = SOURCE, checksums: dict[str, str] = CHECKSUMS, report: Reporter = silent
) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for done, (name, checksum) in enumerate(checksums.items()):
        report(Progress(_("Downloading {name}").format(name=name), done / len(checksums)))
        path = folder / name
        if path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == checksum:
            continue
        try:
            with urllib.request.urlopen(f"{source}/{name}", timeout=20) as response:
                data = response.read(_MAX_BYTES)
        except (OSError, http.client.HTTPException) as error:
            raise UserError(
                _(
                    "{name} could not be downloaded ({reason}). Check the connection, or load from a folder."
                ).format(name=name, reason=getattr(error, "reason", error))
            ) from error
        if hashlib.sha256(data).hexdigest() != checksum:
            raise UserError(
                _("The downloaded {name} is not the published file, so it was not used.").format(name=name)
            )
        with replacing(path) as temporary:
            temporary.write_bytes(data)
    return folder
