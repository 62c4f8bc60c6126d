"""What a JSON record is: a post, a page of further records, something private, or none of these."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from namedrop.posts import in_results
from namedrop.posts.columns import AUTHOR, ID, TEXT, Chosen, NoSuchColumn
from namedrop.posts.paths import lift_nested, values_at
from namedrop.posts.platforms import platform_reader, read_with, x
from namedrop.posts.platforms.exports import export_with, inner_paths
from namedrop.posts.platforms.private import count_messages, privacy_test
from namedrop.posts.post import Post, new_post
from namedrop.tables.columns import column_key, named_column
from namedrop.tables.json_values import wrapped_records
from namedrop.tables.record import Unreadable

_MAX_SHAPES = 512

_PAGE_TEXTS = ("message", "title", "description")
"""An API's answer or an export may have one of these of its own."""
_POST_LISTS = ("posts", "tweets", "statuses", "messages")
_REPLIES = frozenset("comments replies children answers responses quotes".split())
_ATTACHMENTS = frozenset(
    "attachments media images photos pictures videos files links urls embeds cards polls reactions mentions tags "
    "hashtags entities annotations".split()
)


class Page(NamedTuple):
    """The records that one record holds, and how to read each."""

    items: list[Any]
    reader: "Reader"


class Thread(NamedTuple):
    """A record that is read as a post, and the records under it."""

    post: Post
    replies: Page


class Private(NamedTuple):
    """Posts or messages that are left out."""

    messages: int


class NoHeader(Exception):
    """A column was named, and the file is plain text."""


Found = Post | Page | Thread | Private | None
"""None is for a record that is not a post."""

Reader = Callable[[Any, int], Found]
"""From a record and its position."""


def unless_private(reader: Reader, fields: list[str]) -> Reader:
    """Make a reader leave out the private ones among the records that have these fields."""
    is_private = privacy_test(fields)
    if is_private is None:
        return reader
    return lambda record, position: Private(count_messages(record)) if is_private(record) else reader(record, position)


class RecordReader:
    """Reads the values of a JSON or text file. It chooses a reader once for the records that have the same keys.

    Args:
        chosen: The columns that the user has named.
        as_table: What gives the reader of records like a sample, taken as a table's rows.
        include_private: Whether to read private posts and messages.
    """

    def __init__(self, chosen: Chosen, as_table: Callable[[dict[str, Any]], Reader], *, include_private: bool) -> None:
        self._chosen, self._as_table, self._include_private = chosen, as_table, include_private
        self._paths = [name for _, name in chosen.names() if "." in name]
        self._is_any_chosen = any(chosen)
        self._readers: dict[tuple[str, ...], Reader] = {}

    def read(self, value: Any, position: int) -> Found:
        """Read one value."""
        if type(value) is not dict:
            if type(value) is not str:
                raise Unreadable("it is neither text nor an object")
            if self._is_any_chosen:
                raise NoHeader
            return new_post((value, str(position), None, None, None, None, None))
        if self._paths:
            lift_nested(value, self._paths, self._chosen.text)
        reader = self._readers.get(shape := tuple(value))
        if reader is None:
            if len(self._readers) >= _MAX_SHAPES:
                self._readers.clear()
            reader = self._reader_for(value)
            self._readers[shape] = reader = reader if self._include_private else unless_private(reader, list(value))
        return reader(value, position)

    def _reader_for(self, sample: dict[str, Any]) -> Reader:
        if in_results.is_notice(sample):
            return lambda record, position: None
        reader = self._by_chosen_text(sample) if self._chosen.text else self._by_fields(sample)
        if reader is None:
            # An object under `data` is opened whole, and then gives its own replies.
            paths = [path for path in inner_paths(sample) if not path.startswith("data.")]
            return partial(self._from_page, paths)
        paths = inner_paths(sample) if _is_known(sample) else []
        return partial(self._from_thread, reader, paths) if paths else reader

    def _by_chosen_text(self, sample: dict[str, Any]) -> Reader | None:
        columns = list(sample)
        texts = [column for name in self._chosen.text if (column := named_column(name, columns))]
        if not texts or (self._chosen.missing_from(columns) and _is_page(sample, texts)):
            return None
        return self._as_table(sample)

    def _by_fields(self, sample: dict[str, Any]) -> Reader | None:
        platform = in_results.post_from_result if in_results.is_result(sample) else platform_reader(sample)
        if platform:
            return partial(_from_platform, platform)
        if isinstance(sample.get("tweet"), dict):
            return lambda record, _: Page([record["tweet"]], self.read)
        if export_with(sample) is None and _is_page(sample, TEXT.matches(sample)):
            return None
        try:
            return self._as_table(sample)
        except NoSuchColumn:
            # A post whose text is unclear is an error, and its replies must not stand in for it.
            has_replies = _key_of(wrapped_records(sample), sample) in _REPLIES
            is_post = has_replies and (TEXT.matches(sample) or AUTHOR.matches(sample))
            return (lambda record, position: self._as_table(record)(record, position)) if is_post else None

    def _from_thread(self, reader: Reader, paths: list[str], record: dict[str, Any], position: int) -> Found:
        replies = Page(_records_at(record, paths), self.read)
        post = reader(record, position)
        if not replies.items:
            return post
        return Thread(post, replies) if isinstance(post, Post) else replies  # a deleted comment keeps its replies

    def _from_page(self, paths: list[str], record: dict[str, Any], position: int) -> Found:
        if _is_whole_frame(record):
            raise NoSuchColumn("it holds a whole data frame: in pandas, save with orient='records'")
        if not self._chosen.text and (page := x.page_of(record)):
            tweets, includes = page
            return Page(tweets, partial(_from_platform, partial(x.from_v2, includes=includes)))
        if paths and (items := _records_at(record, paths)):
            return Page(_records_at(record, ["post"]) + items, self.read)
        if (wrapped := wrapped_records(record)) is not None and _key_of(wrapped, record) not in _ATTACHMENTS:
            return Page(wrapped, self.read)
        if isinstance(inner := record.get("data") or record.get("post"), dict):
            return Page([inner], self.read)
        return self._as_table(record)(record, position)


def _is_whole_frame(record: dict[str, Any]) -> bool:
    """Recognize what pandas writes with `orient="split"` or `orient="index"`."""
    is_by_index = bool(record) and all(key.isdecimal() and type(row) is dict for key, row in record.items())
    return is_by_index or record.keys() == {"columns", "index", "data"}


def _is_known(record: dict[str, Any]) -> bool:
    return platform_reader(record) is not None or export_with(record) is not None


def _records_at(record: dict[str, Any], paths: list[str]) -> list[Any]:
    return [item for path in paths for item in values_at(record, path) if type(item) is dict]


def _key_of(items: list[Any] | None, record: dict[str, Any]) -> str | None:
    return next((column_key(key) for key, value in record.items() if items is not None and value is items), None)


def _is_page(record: dict[str, Any], texts: list[str]) -> bool:
    """Tell a page from a post with a list of its own. A page's text is only a label, and no one wrote it."""
    if not all(column_key(column) in _PAGE_TEXTS for column in texts):
        return False
    items = wrapped_records(record)
    if not (items and isinstance(items[0], dict) and (TEXT.matches(items[0]) or _is_known(items[0]))):
        return False
    key = _key_of(items, record)
    if not texts:
        return key not in _REPLIES or not AUTHOR.matches(record)
    if key in _POST_LISTS:
        return True
    return key not in _REPLIES and key not in _ATTACHMENTS and not (ID.matches(record) or AUTHOR.matches(record))


def _from_platform(platform: Callable[..., Post | None], record: dict[str, Any], position: int) -> Post | None:
    post = read_with(platform, record)
    return post if post is None or post.id is not None else post._replace(id=str(position))
