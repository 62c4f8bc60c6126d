"""Posts in a table of the user's own."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from namedrop.posts.platforms.markup import unescape
from namedrop.posts.platforms.reddit import whole_text
from namedrop.posts.post import Post
from namedrop.posts.results import MENTION_COLUMNS
from namedrop.tables.columns import Role, Vocabulary, cell_text, column_key, id_text, is_rounded, listed, named_column
from namedrop.tables.record import Unreadable

_TEXT = Role(
    "full_text",
    "text texto texte testo",
    "tweet_text post_text comment_text message_text review_text text_original raw_content tweet_content "
    "post_content post_body",
    "hit_sentence content body selftext message tweet post comment caption review toot status_text sound_bite_text "
    "contenido mensaje comentario tuit inhalt nachricht contenu",
    "sentence snippet opening_text description",
    "title headline",
)
_ID = Role("id_str id comment_id review_id message_id tweet_id post_id status_id document_id resource_id guid uuid")
"""From the narrowest: a comment's `post_id` is shared with the other comments on that post."""
_DATE = Role(
    "created_at created_utc created_time date datetime date_time timestamp published_at published posted_at posted "
    "created date_created creation_date post_date date_posted publish_date publication_date published_date date_utc "
    "tweet_created_at create_time fecha datum time"
)
_LANG = Role("lang language language_code idioma sprache langue")
_AUTHOR = Role(
    "author author_username username screen_name user_screen_name handle author_name user influencer autor usuario"
)
_REPOST = Role("repost is_repost is_retweet")
_TRUTH = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


class Chosen(NamedTuple):
    """The columns that the user has named."""

    text: str | None = None
    id: str | None = None
    date: str | None = None
    lang: str | None = None
    author: str | None = None

    def vocabulary(self) -> Vocabulary:
        others = _ID.keys | _DATE.keys | _LANG.keys | _AUTHOR.keys | {column_key(name) for name in self if name}
        if self.text:
            return Vocabulary(frozenset([column_key(self.text)]), others | _TEXT.keys, exact=MENTION_COLUMNS)
        return Vocabulary(_TEXT.keys, others, exact=MENTION_COLUMNS)

    def missing_from(self, columns: Sequence[str]) -> dict[str, str]:
        """A message for each role whose named column is not among these."""
        return {
            role: _no_column(name, columns, role)
            for role, name in self._asdict().items()
            if name and named_column(name, columns) is None
        }


class NoSuchColumn(Unreadable):
    """A fault of one record in JSON, and of the whole file in a table."""


def has_text_column(columns: Sequence[str]) -> bool:
    return bool(_TEXT.matches(columns))


def has_id_column(columns: Sequence[str]) -> bool:
    return bool(_ID.matches(columns))


def date_column_of(columns: Sequence[str]) -> str | None:
    return _DATE.first(columns)


class PostColumns:
    """Which column is which, for the records that have these columns."""

    def __init__(
        self,
        columns: Sequence[str],
        chosen: Chosen,
        parse_date: Callable[[Any], datetime | None],
        on_rounded_id: Callable[[str], None],
    ) -> None:
        self._parse_date, self._on_rounded_id = parse_date, on_rounded_id
        self._text = _text_column(chosen.text, columns)
        rest = [column for column in columns if column != self._text]
        self._id = named_column(chosen.id, columns) if chosen.id else _ID.first(rest)
        self.date = named_column(chosen.date, columns) if chosen.date else _DATE.first(rest)
        self._lang = named_column(chosen.lang, columns) if chosen.lang else _LANG.first(rest)
        self._author = named_column(chosen.author, columns) if chosen.author else _AUTHOR.first(rest)
        self._repost = _REPOST.first(rest)
        self._clock = named_column("time", rest) if self.date and column_key(self.date) == "date" else None
        # A platform's export that was flattened to a table still has the platform's escapes.
        keys = set(map(column_key, columns)) if not chosen.text else set()
        self._is_twarc = "referencedtweetsretweetedid" in keys
        self._is_reddit = "createdutc" in keys and not keys.isdisjoint(("subreddit", "selftext"))
        self._is_escaped = self._is_twarc or self._is_reddit or "idstr" in keys
        self._title = named_column("title", rest) if self._is_reddit else None

    def post(self, record: dict[Any, Any], position: int) -> Post | None:
        """What is left of the record becomes the post's `meta`."""
        text = record.get(self._text)
        if type(text) is not str:
            if self._text not in record:
                raise Unreadable(f"it ends before the column {self._text!r}")
            if isinstance(text, dict) and text and all(str(key).isdecimal() for key in text):
                raise Unreadable(f"{self._text!r} holds a whole column: in pandas, save with orient='records'")
            if isinstance(text, dict | list):
                raise Unreadable(
                    f"{self._text!r} is not text: name a field in it, as in --text-column {self._text}.text"
                )
            text = cell_text(text)
        if (not text or text.isdecimal()) and _is_totals(record):
            return None
        del record[self._text]
        if self._is_escaped:
            text = self._unescaped(text, record)
        if is_rounded(post_id := id_text(record.get(self._id, ""))):
            self._on_rounded_id(post_id)
            post_id = ""
        else:
            record.pop(self._id, None)
        created_at = lang = author = repost = None
        if self.date is not None and (written := record.pop(self.date, None)) is not None:
            try:
                created_at = self._parse_date(self._with_clock(written, record) if self._clock else written)
            except ValueError:
                record[self.date] = written
        if self._lang is not None:
            lang = _label(record, self._lang)
        if self._author is not None:
            author = _label(record, self._author)
        if self._repost is not None:
            stated = cell_text(record.get(self._repost)).strip().lower()
            repost = _TRUTH.get(stated)
            if repost is not None or not stated:
                record.pop(self._repost, None)
        elif self._is_twarc:
            repost = bool(record.get("referenced_tweets.retweeted.id"))
        return Post(text, post_id or str(position), created_at, lang, author, repost, record or None)

    def _unescaped(self, text: str, record: dict[Any, Any]) -> str:
        if self._is_reddit:
            return whole_text(cell_text(record.pop(self._title, None)), text)
        return unescape(text.replace("\\n", "\n") if self._is_twarc else text)

    def _with_clock(self, day: Any, record: dict[Any, Any]) -> Any:
        clock = cell_text(record.get(self._clock)).strip()
        if not (isinstance(day, str | date) and day and ":" in clock[:3] and ":" not in str(day)):
            return day
        return f"{day} {clock}"


def _is_totals(row: dict[str, Any]) -> bool:
    return cell_text(next(iter(row.values()))).strip(" :").lower() in ("total", "totals")


def _label(record: dict[str, Any], column: str) -> str | None:
    value = record.get(column)
    if type(value) is not str:
        if isinstance(value, dict):
            return next((value[key] for key in _AUTHOR.matches(value) if isinstance(value[key], str)), None)
        if isinstance(value, list):
            return None
        value = cell_text(value)
    record.pop(column, None)
    return value.strip() or None


def _no_column(name: str, columns: Sequence[str], role: str) -> str:
    return f"there is no column {name!r}: pass --{role}-column with one of {listed(columns)}"


def _text_column(name: str | None, columns: Sequence[str]) -> str:
    if name:
        if (column := named_column(name, columns)) is None:
            raise NoSuchColumn(_no_column(name, columns, "text"))
        return column
    found = _TEXT.matches(columns)
    if len(found) == 1:
        return found[0]
    cause = f"the text could be in {' or '.join(map(repr, found))}" if found else "no column has a usual name for text"
    raise NoSuchColumn(f"{cause}: pass --text-column with one of {listed(columns)}")


def lift_nested(record: dict[str, Any], paths: Sequence[str]) -> None:
    """Makes a column of each dotted path, such as `user.name`, that leads to a value."""
    for path in paths:
        value: Any = record
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            record[path] = value
