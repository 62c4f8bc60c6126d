"""Which files of a folder hold data. Whatever is left out is named."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from namedrop.errors import NamedropError

COMPRESSED_SUFFIXES = frozenset(".gz .gzip .bz2 .xz .zst .zstd".split())
DATA_SUFFIXES = frozenset(
    ".txt .csv .tsv .tab .dat .json .jsonl .ndjson .parquet .pq .xlsx .xlsm .xlsb .xls .ods".split()
)

_JUNK = re.compile(r"\.DS_Store|\._.*|__MACOSX|_SUCCESS|\..*\.(?:crc|unfinished)|.*\.unreadable\.jsonl")
"""What macOS, Spark and namedrop leave behind. Only these are skipped without a warning."""
_HIDDEN = re.compile(r"\..*|~\$.*|_(?:temporary|delta_log|(?:spark_|common_)?metadata|(?:started|committed)_\d+)")
_DOCUMENTS = "(?:README|LICEN[CS]E|COPYING|NOTICE|PROVENANCE|CHANGELOG)"
_DOCUMENT = re.compile(rf"(?i:{_DOCUMENTS}(?:\.txt)?)|{_DOCUMENTS}(?:\..*|[-_][^.]*(?:\.txt)?)")
_X_POSTS = r"(?:tweets?|twitter-circle-tweet|direct-messages(?:-group)?)(?:-part\d+)?\.js"


class _AccountExport(NamedTuple):
    """An account's export, which keeps likes, followers, logins and attachments beside its posts."""

    marks: tuple[str, ...]
    """Any of these shows it. Each lists patterns for paths that its folder must all have."""
    posts: str
    """A regular expression for the names of the files with posts or messages."""


_ACCOUNT_EXPORTS = {
    "X": _AccountExport(("data/account.js", "account.js tweet*.js"), _X_POSTS),
    "Mastodon": _AccountExport(("actor.json outbox.json",), r"outbox\.json"),
    "Facebook": _AccountExport(
        ("your_facebook_activity", "your_activity_across_facebook", "posts/your_posts*.json"),
        r"(?:your_posts.*|group_posts_and_comments|your_comments_in_groups|comments(?:_\d+)?|message_\d+)\.json",
    ),
    "Telegram": _AccountExport(("result.json chats", "result.json files"), r"result\.json"),
    "Reddit": _AccountExport(("post_headers.csv",), r"(?:posts|comments|messages|chat_history)\.csv"),
}


def suffix_of(name: str) -> str:
    """Return a name's suffix in lower case, without any suffix for compression."""
    path = Path(name.lower())
    return Path(path.stem).suffix if path.suffix in COMPRESSED_SUFFIXES else path.suffix


def files_under(folder: Path) -> tuple[list[Path], list[Path]]:
    """Return the data files under a folder, and the files and folders that were left out, each in order of name."""
    try:
        found = sorted(_walk(folder, None))
    except OSError as error:
        raise NamedropError(f"{error.filename} cannot be read ({error.strerror}): check its permissions") from error
    return [path for path, is_data in found if is_data], [path for path, is_data in found if not is_data]


def _walk(folder: Path, account: _AccountExport | None) -> Iterator[tuple[Path, bool]]:
    account = account or _account_export_in(folder)
    with os.scandir(folder) as scanning:
        entries = [entry for entry in scanning if not _JUNK.fullmatch(entry.name)]
    for entry in entries:
        path = folder / entry.name
        if _HIDDEN.fullmatch(entry.name):
            yield path, False
        elif entry.is_dir(follow_symlinks=False):  # a link may lead back up
            yield from _walk(path, account)
        else:
            yield path, entry.is_file() and _is_data(entry.name, account)


def _account_export_in(folder: Path) -> _AccountExport | None:
    for export in _ACCOUNT_EXPORTS.values():
        if any(all(any(folder.glob(pattern)) for pattern in mark.split()) for mark in export.marks):
            return export
    return None


def _is_data(name: str, account: _AccountExport | None) -> bool:
    if account:
        return re.fullmatch(account.posts, name) is not None
    suffix = suffix_of(name)
    may_be_data = not suffix or suffix in DATA_SUFFIXES or re.fullmatch(_X_POSTS, name) is not None
    return may_be_data and not _DOCUMENT.fullmatch(name)
