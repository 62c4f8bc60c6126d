"""Which column of a table holds a post's text, id, date, language and author."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from namedrop.posts.in_results import MENTION_COLUMNS
from namedrop.tables.columns import Role, Vocabulary, cell_text, column_key, is_missing, listed, named_column
from namedrop.tables.dates import is_date
from namedrop.tables.record import Unreadable

TEXT = Role(
    "full_text",
    "text texto texte testo",
    "tweet_text post_text comment_text message_text review_text text_original raw_content tweet_content "
    "post_content post_body",
    "hit_sentence content body selftext message tweet post comment caption review toot status_text sound_bite_text "
    "contenido mensaje comentario tuit inhalt nachricht contenu",
    "comment_body review_body",
    "sentence snippet opening_text description",
    "title headline",
)
ID = Role("id_str id comment_id review_id message_id tweet_id post_id status_id document_id resource_id guid uuid")
"""From the narrowest: a comment's `post_id` is shared with the other comments on that post."""
AUTHOR = Role(
    "author author_username screen_name user_screen_name username handle author_name user influencer autor usuario"
)
_DATE = Role(
    "created_at created_utc created_time date datetime date_time timestamp published_at published posted_at posted "
    "created date_created creation_date post_date date_posted publish_date publication_date published_date date_utc "
    "tweet_created_at create_time fecha datum time"
)
_LANG = Role("lang language language_code idioma sprache langue")
_REPOST = Role("repost is_repost is_retweet")

_BODY = re.compile(r"(|post|review|comment)(?:selftext|text|body|content|description|message|caption)|post")
"""A column that may have a title beside it, and the word that the title's name then starts with."""

_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_POST_WORDS = frozenset("tweet post comment message status review video item toot".split())
_TIME_WORDS = frozenset(
    "created creation create date datetime time timestamp ts published publish publication posted posting sent taken "
    "submitted tweeted unixtime epoch fecha datum".split()
)
_TIME_UNITS = frozenset("at on of utc gmt local unix iso ms millis".split())
_OTHER_TIMES = frozenset(
    "user author account page profile channel owner joined join birth registered member since last "
    "updated update edited edit modified deleted collected collection scraped crawled retrieved fetched exported "
    "downloaded inserted retweet retweeted quoted parent original release released start end due expires".split()
)
"""Words for the time of something else than the post, or of something that happened to it later."""
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
_PERSON_WORDS = frozenset(
    "author user username screenname nickname handle from by sender poster commenter reviewer creator owner uploader "
    "account profile".split()
)
_NAME_WORDS = frozenset("name display screen full unique id posted created twitter".split())
_MAX_NAME_LENGTH = 100

# How a guessed column is ranked, from the best down.
_UTC_NAME, _TIME_NAME, _TIME_WORD_IN_NAME, _TIMESTAMP_VALUE = range(4)
_PERSON_NAME, _BARE_NAME, _PERSON_ID = range(3)


class Chosen(NamedTuple):
    """The columns that the user has named."""

    text: tuple[str, ...] = ()
    id: str | None = None
    date: str | None = None
    lang: str | None = None
    author: str | None = None

    def names(self) -> list[tuple[str, str]]:
        """List each role and the name that was given for it."""
        others = [(role, name) for role, name in zip(self._fields[1:], self[1:], strict=True) if name]
        return [("text", name) for name in self.text] + others

    def vocabulary(self) -> Vocabulary:
        """Return the names by which to know the header."""
        others = ID.keys | _DATE.keys | _LANG.keys | AUTHOR.keys | {column_key(name) for _, name in self.names()}
        if self.text:
            return Vocabulary(frozenset(map(column_key, self.text)), others | TEXT.keys, exact=MENTION_COLUMNS)
        return Vocabulary(TEXT.keys, others, exact=MENTION_COLUMNS)

    def missing_from(self, columns: Sequence[str]) -> dict[str, str]:
        """Return a message for each named column that is not among these."""
        missing = ((role, name) for role, name in self.names() if named_column(name, columns) is None)
        return {name: _no_column(name, columns, role) for role, name in missing}


class Columns(NamedTuple):
    """The columns to read."""

    text: tuple[str, ...]
    """Several are joined, as a title and its body are."""
    id: str | None
    date: str | None
    lang: str | None
    author: str | None
    repost: str | None


class NoSuchColumn(Unreadable):
    """An error in one record in JSON, and in the whole file in a table."""


def find_columns(row: Mapping[str, Any], chosen: Chosen) -> Columns:
    """Find each column by the name that was chosen, or else by a usual name, or else by its words and its value."""
    text = _text_columns(chosen.text, list(row))
    rest = {column: value for column, value in row.items() if column not in text}

    def find(name: str | None, role: Role) -> str | None:
        return named_column(name, list(row)) if name else role.first(rest)

    return Columns(
        text,
        find(chosen.id, ID),
        find(chosen.date, _DATE) or (None if chosen.date else _likely_date(rest)),
        find(chosen.lang, _LANG),
        find(chosen.author, AUTHOR) or (None if chosen.author else _likely_author(rest)),
        _REPOST.first(rest),
    )


def has_usual_name(column: str) -> bool:
    """Tell whether the name alone says that the column is an id, a date, a language or an author."""
    return any(column_key(column) in role.keys for role in (ID, _DATE, _LANG, AUTHOR))


def date_column_of(columns: Sequence[str]) -> str | None:
    """Return the column that has a usual name for a post's date."""
    return _DATE.first(columns)


def _no_column(name: str, columns: Sequence[str], role: str) -> str:
    return f"there is no column {name!r}: pass --{role}-column with one of {listed(columns)}"


def _text_columns(names: Sequence[str], columns: Sequence[str]) -> tuple[str, ...]:
    if names:
        if named := tuple(dict.fromkeys(filter(None, (named_column(name, columns) for name in names)))):
            return named
        raise NoSuchColumn(_no_column(names[0], columns, "text"))
    found = TEXT.matches(columns)
    # Reddit's submissions and comments in one table each fill one of these.
    if len(found) == 1 or set(map(column_key, found)) == {"body", "selftext"}:
        return (*_title_of(found[0], columns), *found)
    cause = f"the text could be in {' or '.join(map(repr, found))}" if found else "no column has a usual name for text"
    raise NoSuchColumn(f"{cause}: pass --text-column with one of {listed(columns)}")


def _title_of(body: str, columns: Sequence[str]) -> list[str]:
    """Find the body's own title. A comment's `post_title` is another post's."""
    if not (named := _BODY.fullmatch(column_key(body))):
        return []
    own = "post_title title headline" if named[0].startswith("post") else f"{named[1]}title {named[1]}headline"
    return Role(own).matches(columns)[:1]


def _words(column: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(column[:_MAX_NAME_LENGTH])}


def _likely_date(row: Mapping[str, Any]) -> str | None:
    """Find a date such as `tweet_created`. The less that the name says, the more the value must."""
    ranks: dict[str, int] = {}
    for column, value in row.items():
        words, written = _words(column), cell_text(value)
        if words & _OTHER_TIMES or isinstance(value, list | bool):
            continue
        if words & _TIME_WORDS and words <= _TIME_WORDS | _TIME_UNITS | _POST_WORDS:
            if is_missing(value) or is_date(value):
                ranks[column] = _UTC_NAME if "utc" in words else _TIME_NAME
        elif words & _TIME_WORDS and not written.replace(".", "").isdecimal() and is_date(value):
            ranks[column] = _TIME_WORD_IN_NAME
        elif _TIMESTAMP.match(written) and is_date(value):
            ranks[column] = _TIMESTAMP_VALUE
    return min(ranks, key=ranks.__getitem__, default=None)


def _likely_author(row: Mapping[str, Any]) -> str | None:
    """Find an author such as `from_user` or `authorDisplayName`. A name comes before an id."""
    ranks: dict[str, int] = {}
    is_about_tweets = named_column("tweet_id", list(row)) is not None
    for column, value in row.items():
        words = _words(column)
        if isinstance(value, list | bool) or cell_text(value).lower().startswith(("http", "true", "false")):
            continue
        if words & _PERSON_WORDS and words <= _PERSON_WORDS | _NAME_WORDS | _POST_WORDS:
            ranks[column] = _PERSON_ID if "id" in words and "unique" not in words else _PERSON_NAME
        elif words == {"name"} and is_about_tweets:
            ranks[column] = _BARE_NAME
    return min(ranks, key=ranks.__getitem__, default=None)
