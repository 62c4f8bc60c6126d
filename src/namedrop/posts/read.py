"""Posts from any file, folder or stream."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from namedrop.errors import NamedropError
from namedrop.posts.columns import Chosen
from namedrop.posts.file import PostFile, Reading
from namedrop.posts.filters import ReadCounts, in_languages, without_repeats
from namedrop.posts.platforms import post_from_record
from namedrop.posts.post import Post
from namedrop.tables.dates import DateOrder
from namedrop.tables.record import BadRecord, OnBad
from namedrop.tables.sources import Source, is_on_disk, list_files, name_of

__all__ = ["BadRecord", "ReadCounts", "post_from_record", "read_posts"]

_log = logging.getLogger("namedrop")


def read_posts(
    *sources: Source,
    text_column: str | Sequence[str] | None = None,
    id_column: str | None = None,
    date_column: str | None = None,
    lang_column: str | None = None,
    author_column: str | None = None,
    date_order: DateOrder | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    include_private: bool = False,
    dedupe: bool = False,
    langs: str | Iterable[str] | None = None,
    on_bad: OnBad | None = None,
    counts: ReadCounts | None = None,
) -> Iterator[Post]:
    """Read the posts in files, folders, open binary files or standard input (`-`), lazily and in order.

    Args:
        text_column: For a table whose column has no usual name; so too the other columns. In JSON it may be a
            path, such as `user.name`. Several columns of text are joined by blank lines.
        date_order: `dmy` or `mdy`, for a file whose dates could all be either.
        encoding: For text files that are not UTF-8.
        sheet: The sheet of a workbook. By default, the one with a header for posts.
        include_private: Also read direct messages, closed chats and posts for followers only.
        dedupe: Drop reposts, and posts that repeat an earlier one's text.
        langs: Keep only the posts that state one of these languages, such as `en`.
        on_bad: Called with a `BadRecord` for each malformed record, and then reading goes on. By default such a
            record raises `NamedropError`.
        counts: A `ReadCounts` to keep up to date.
    """
    if date_order not in (None, "dmy", "mdy"):
        raise NamedropError(f"date_order is {date_order!r}: pass 'dmy' or 'mdy'")
    counts = ReadCounts() if counts is None else counts
    texts = [text_column] if isinstance(text_column, str) else text_column or ()
    chosen = Chosen(tuple(filter(None, texts)), id_column, date_column, lang_column, author_column)
    posts = _posts_in(
        list_files(sources), Reading(chosen, date_order, encoding, sheet, include_private, on_bad, counts)
    )
    if langs:
        posts = in_languages(posts, [langs] if isinstance(langs, str) else langs, counts)
    return without_repeats(posts, counts) if dedupe else posts


def without_catalogs(files: list[Source], catalogs: Iterable[Source]) -> list[Source]:
    """Leave out the catalogs that a folder or a wildcard brought in with the posts. One given alone stays."""
    places = [Path(name_of(catalog)) for catalog in catalogs if is_on_disk(catalog)]
    found = [file for file in files if is_on_disk(file) and any(place.samefile(name_of(file)) for place in places)]
    if len(found) == len(files):
        return files
    for file in found:
        _log.warning("%s is a catalog, so it is not read as posts", name_of(file))
    return [file for file in files if file not in found]


def _posts_in(files: list[Source], reading: Reading) -> Iterator[Post]:
    for file in files:
        yield from PostFile(file, reading)
    if reading.counts.private:
        count = f"{reading.counts.private:,}"
        _log.warning("Left out %s private post(s) or message(s). To read them, pass --include-private.", count)
