"""A run's posts, and what became of the records that gave none."""

import io
import sys
from collections.abc import Iterator
from pathlib import Path

from namedrop.batch.request import Request
from namedrop.batch.unreadable import UnreadableFile
from namedrop.posts.post import Post
from namedrop.posts.read import ReadCounts, read_posts
from namedrop.tables.sources import Source, is_on_disk, name_of

_READ_OUT_OF_ORDER = (".parquet", ".pq", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


class Intake:
    """The input of a run: its posts, the counts of what was read, and the unreadable records."""

    def __init__(self, request: Request) -> None:
        files = request.checked_files()
        self._request = request
        self.counts = ReadCounts()
        self.unreadable = UnreadableFile(request.unreadable_file)
        self.is_live = not all(map(is_on_disk, files))
        self.posts: Iterator[Post] = (
            read_posts(*map(_unbuffered, files), **request.reading, on_bad=self.unreadable.save, counts=self.counts)
            if files
            else (Post(text, str(position)) for position, text in enumerate(request.texts, 1))
        )
        paths = [Path(name_of(file)) for file in files]
        is_measurable = not self.is_live and not any(path.suffix.lower() in _READ_OUT_OF_ORDER for path in paths)
        self._size = sum(path.stat().st_size for path in paths) if is_measurable else 0

    def expected_posts(self, ended: bool) -> int | None:
        """Estimate the total number of posts from the share of the files that has been read."""
        counts = self.counts
        kept = counts.posts - counts.repeats - counts.other_languages
        if ended:
            return kept
        return max(kept * self._size // counts.bytes, kept) if self._size and counts.bytes else None

    def remove_stale_unreadable_file(self) -> None:
        """Delete the unreadable records that an earlier run left beside this output, if this run had none."""
        if not (self.unreadable.count or self._request.unreadable) and self.unreadable.path:
            self.unreadable.path.unlink(missing_ok=True)

    def discard_unreadable_if_no_posts(self) -> None:
        """Delete the unreadable records of a run that failed before its first post. Its error says more."""
        if self.unreadable.count and self.unreadable.path and not (self.counts.posts or self._request.unreadable):
            self.unreadable.close()
            self.unreadable.path.unlink()
            self.unreadable.count = 0

    def close(self) -> None:
        """Close the file of unreadable records."""
        self.unreadable.close()


def _unbuffered(source: Source) -> Source:
    """Replace `-` with unbuffered stdin. Python aborts at exit if a thread is waiting in the buffer of `sys.stdin`."""
    if source != "-":
        return source
    try:
        stdin = io.FileIO(sys.stdin.fileno(), closefd=False)
    except io.UnsupportedOperation:
        return source
    stdin.name = name_of(source)
    return stdin
