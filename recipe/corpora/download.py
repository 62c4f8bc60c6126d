"""Fetch the public data by repository, commit and checksum."""

import csv
import hashlib
import shutil
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

from tqdm import tqdm

from namedrop.errors import NamedropError
from namedrop.files import atomic_file
from recipe.corpora import OWN_DATA

PROVENANCE = OWN_DATA / "PROVENANCE.tsv"
GITHUB = "https://raw.githubusercontent.com"


def download(data: Path, *, server: str = GITHUB, provenance: Path = PROVENANCE) -> int:
    """Fetch each listed file that is missing or differs. Returns how many that was."""
    with provenance.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    # The format samples serve no model or figure, and some are excerpts that no repository holds.
    rows = [row for row in rows if not row["file"].startswith("format-")]
    missing = [row for row in rows if not _has_checksum(data / row["file"], row["sha256"])]
    for row in tqdm(missing, "downloading", unit="file", disable=not missing):
        address = f"{server}/{row['repo']}/{row['commit']}/{quote(row['path_in_repo'])}"
        target = data / row["file"]
        target.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(target) as partial:
            try:
                with urlopen(address, timeout=60) as response, partial.open("wb") as file:
                    shutil.copyfileobj(response, file)
            except (OSError, HTTPException) as error:
                raise NamedropError(f"cannot fetch {address} ({error}): run this again to go on from there") from error
            if not _has_checksum(partial, row["sha256"]):
                raise NamedropError(f"{address} does not have the listed checksum: get {row['file']} from its source")
    return len(missing)


def _has_checksum(path: Path, sha256: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == sha256
