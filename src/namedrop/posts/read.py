"""Posts from any file, folder or stream."""

from collections.abc import Iterable, Iterator

from namedrop.errors import NamedropError
from namedrop.posts.columns import Chosen
from namedrop.posts.file import PostFile, Reading
from namedrop.posts.filters import ReadCounts, in_languages, without_repeats
from namedrop.posts.platforms import post_from_record
from namedrop.posts.post import Post
from namedrop.tables.dates import DateOrder
from namedrop.tables.record import BadRecord, OnBad
from namedrop.tables.sources import Source, list_files

__all__ = ["BadRecord", "ReadCounts", "post_from_record", "read_posts"]


def read_posts(
    *sources: Source,
    text_column: str | None = None,
    id_column: str | None = None,
    date_column: str | None = None,
    lang_column: str | None = None,
    author_column: str | None = None,
    date_order: DateOrder | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    dedupe: bool = False,
    langs: str | Iterable[str] | None = None,
    on_bad: OnBad | None = None,
    counts: ReadCounts | None = None,
) -> Iterator[Post]:
    """The posts in files, folders, open binary files or standard input (`-`), lazily and in order.

    Args:
        text_column: For a table whose column has no usual name; so too the other columns. In JSON it may be a
            path, such as `user.name`.
        date_order: `dmy` or `mdy`, for a file whose dates could all be either.
        encoding: For a text file that is misread without it.
        sheet: The sheet of a workbook. By default, the one with a header for posts.
        dedupe: Drop reposts, and posts that repeat an earlier one's text.
        langs: Keep only the posts that state one of these languages, such as `en`.
        on_bad: Called with a `BadRecord` for each malformed record, and then reading goes on. By default such a
            record raises `NamedropError`.
        counts: A `ReadCounts` to keep up to date.
    """
    if date_order not in (None, "dmy", "mdy"):
        raise NamedropError(f"date_order is {date_order!r}: pass 'dmy' or 'mdy'")
    counts = ReadCounts() if counts is None else counts
    chosen = Chosen(text_column, id_column, date_column, lang_column, author_column)
    posts = _posts_in(list_files(sources), Reading(chosen, date_order, encoding, sheet, on_bad, counts))
    if langs:
        posts = in_languages(posts, [langs] if isinstance(langs, str) else langs, counts)
    return without_repeats(posts, counts) if dedupe else posts


def _posts_in(files: list[Source], reading: Reading) -> Iterator[Post]:
    for file in files:
        yield from PostFile(file, reading)
