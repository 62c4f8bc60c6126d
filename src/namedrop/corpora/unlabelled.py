"""The unlabelled posts."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from namedrop.corpora.overlap import letters, reserved_posts

_XLMT = {
    "arabic": "ar",
    "french": "fr",
    "german": "de",
    "hindi": "hi",
    "italian": "it",
    "portuguese": "pt",
    "spanish": "es",
}
_PLACEHOLDERS = {"_usr": "@user", "_url": "http://t.co/x", "_emo": "🙂", "_num": "7", "_htag": "", "\\n": " "}
_PLACEHOLDER = re.compile("|".join(map(re.escape, _PLACEHOLDERS)) + r"|\\u([0-9a-f]{4})")
_HELD_OUT_PERCENT = 16
_YEARS = {"raw-es-sadit": 2021, "raw-tweeteval-en/sentiment": 2014, "raw-xlmt": 2014, "": 2017}


class RawPost(NamedTuple):
    reference: str
    """Its file and line."""
    language: str
    text: str


def rough_year(reference: str) -> int:
    """The posts have no dates. This guess from their source is good to a year or two."""
    return next(year for source, year in _YEARS.items() if reference.startswith(source))


def read_unlabelled(data: Path, *, held_out: bool = False) -> list[RawPost]:
    """Distinct posts that equal no dev or test post.

    A sixth of the English ones are held out of training, to measure speed and false alarms on.
    """
    seen = set(reserved_posts(data))
    posts = []
    for post in _all_posts(data):
        if (key := letters(post.text)) not in seen:
            seen.add(key)
            if held_out == (post.language == "en" and zlib.crc32(key.encode()) % 100 < _HELD_OUT_PERCENT):
                posts.append(post)
    return posts


def _all_posts(data: Path) -> Iterator[RawPost]:
    sources = [("en", "raw-tweeteval-en/*/*_text.txt"), ("es", "raw-es-emoji/*.text"), ("es", "raw-spanglish/*.tsv")]
    sources += [
        ("es", "raw-es-sadit/*.json.gz"),
        *((code, f"raw-xlmt/{name}/*_text.txt") for name, code in _XLMT.items()),
    ]
    for language, pattern in sources:
        for path in sorted(data.glob(pattern)):
            content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            for number, line in enumerate(content.decode(errors="replace").split("\n"), 1):
                if line.strip():
                    text = json.loads(line)["text"] if path.suffix == ".gz" else line.split("\t", 2)[-1]
                    text = _PLACEHOLDER.sub(
                        lambda found: chr(int(found[1], 16)) if found[1] else _PLACEHOLDERS[found[0]], text
                    )
                    yield RawPost(f"{path.relative_to(data).as_posix()}:{number}", language, text.strip())
