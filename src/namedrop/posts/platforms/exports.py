"""Exports that need no code of their own, described as data.

A field is a column's name or a dotted path. `a | b` means the first of them that has a value. A role that is left
out is found as in any table.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

from namedrop.posts.platforms.markup import html_text, unescape
from namedrop.posts.platforms.reddit import whole_text
from namedrop.tables.columns import column_key


class Export(NamedTuple):
    """One tool's records."""

    marks: tuple[str, ...]
    """The fields by which they are known."""
    text: tuple[str, ...] = ()
    id: str = ""
    date: str = ""
    lang: str = ""
    author: str = ""
    repost: str = ""
    """Only a repost has a value here."""
    clean: Callable[[str], str] | None = None
    notices: tuple[str, ...] = ()
    """The values of `type` in records that are not posts."""
    keeps_fields: bool = True
    """Whether the other fields of a JSON record go to `meta`. A web site's own records have hundreds."""


def _twarc_text(text: str) -> str:
    return unescape(text.replace("\\n", "\n"))


def _reddit_text(text: str) -> str:
    return whole_text(None, text)


def _bright_data_text(text: str) -> str:
    return "" if text == "null" else unescape(text)


_RETWEETED = "legacy.retweeted_status_result.result"
_NOTE = "note_tweet.note_tweet_results.result.text"

# fmt: off
_EXPORTS = {
    "Telegram": Export(
        ("type", "date", "text", "date_unixtime | from_id | actor_id"),
        text=("text.text",), date="date_unixtime | date", author="from | author", repost="forwarded_from",
        notices=("service",),
    ),
    "DiscordChatExporter": Export(
        ("content", "timestampEdited | isPinned", "timestamp", "author"), text=("content",), author="author.name",
        notices=(
            "RecipientAdd", "RecipientRemove", "Call", "ChannelNameChange", "ChannelIconChange",
            "ChannelPinnedMessage", "GuildMemberJoin", "ThreadCreated", *map(str, range(8, 18)),
        ),
    ),
    "yt-dlp": Export(
        ("id", "title", "formats | extractor | webpage_url", "uploader | channel | extractor"),
        text=("title", "description"), date="timestamp | upload_date", author="uploader | channel", keeps_fields=False,
    ),
    "CrowdTangle, Facebook": Export(
        ("User Name", "Post Created | Created", "URL", "Message"),
        text=("Message",), id="URL", date="Post Created | Created", author="User Name | Page Name | Group Name",
    ),
    "CrowdTangle, Instagram": Export(
        ("User Name", "Post Created | Created", "URL", "Account", "Description"),
        text=("Description",), id="URL", date="Post Created | Created", author="User Name | Account",
    ),
    "CrowdTangle's API": Export(
        ("platformId", "account", "date"),
        text=("message | description",), id="platformId", author="account.handle | account.name",
    ),
    "minet, X": Export(("timestamp_utc", "user_screen_name", "text"), repost="retweeted_id"),
    "minet, Bluesky": Export(("timestamp_utc", "user_handle", "uri", "text"), id="uri", author="user_handle"),
    "snscrape, X": Export(
        ("renderedContent", "rawContent | content"),
        text=("retweetedTweet.rawContent | retweetedTweet.content | rawContent | content",),
        author="user.username | username", repost="retweetedTweet", clean=unescape,
    ),
    "snscrape, Reddit": Export(("_type", "url", "date", "subreddit"), clean=_reddit_text),
    "snscrape, other sites": Export(("_type", "url", "date"), id="id | url"),
    "Bright Data, LinkedIn": Export(
        ("user_posted", "date_posted", "post_text"), text=("post_text",), author="user_posted", clean=_bright_data_text,
    ),
    "Bright Data": Export(
        ("user_posted | user_username_raw", "date_posted"), author="user_posted | user_username_raw",
        clean=_bright_data_text,
    ),
    "Zeeschuimer, Instagram and Threads": Export(
        ("pk | shortcode", "code | shortcode | taken_at", "caption | edge_media_to_caption", "user | owner"),
        text=("caption.text | edge_media_to_caption.edges.node.text",), id="id | pk",
        date="taken_at | taken_at_timestamp", author="user.username | owner.username", keeps_fields=False,
    ),
    "Zeeschuimer, TikTok and Douyin": Export(
        ("desc", "createTime | create_time", "author"), text=("desc",), id="id | aweme_id",
        date="createTime | create_time", author="author.uniqueId | author.nickname | author", keeps_fields=False,
    ),
    "Zeeschuimer, TikTok's comments": Export(
        ("cid", "aweme_id", "text"), id="cid", lang="comment_language", author="user.unique_id | user.nickname",
        keeps_fields=False,
    ),
    "Zeeschuimer, X": Export(
        ("legacy", "rest_id | user"),
        text=(
            f"{_RETWEETED}.{_NOTE} | {_RETWEETED}.legacy.full_text | {_RETWEETED}.tweet.legacy.full_text"
            f" | {_NOTE} | legacy.full_text",
        ),
        id="rest_id | legacy.id_str", date="legacy.created_at", lang="legacy.lang",
        author="core.user_results.result.core.screen_name | core.user_results.result.legacy.screen_name"
        " | user.screen_name",
        repost="legacy.retweeted_status_result", clean=unescape, keeps_fields=False,
    ),
    "Zeeschuimer, LinkedIn": Export(
        ("commentary", "actor"), text=("commentary.text.text",), id="id | entityUrn", author="actor.name.text",
        keeps_fields=False,
    ),
    "Zeeschuimer, Gab": Export(
        ("i", "c", "ca"), text=("c",), id="i", date="ca", author="author_info.un | author_info.username",
        clean=html_text, keeps_fields=False,
    ),
    "X's direct messages": Export(("senderId", "createdAt", "text"), author="senderId", clean=unescape),
    "twarc-csv": Export(
        ("referenced_tweets.retweeted.id",), repost="referenced_tweets.retweeted.id", clean=_twarc_text,
    ),
    "Reddit, as a table": Export(("created_utc", "subreddit | selftext"), clean=_reddit_text),
    "X, as a table": Export(("id_str",), clean=unescape),
}

_INNER_RECORDS = {
    "Zeeschuimer": (("source_platform", "data"), "data"),
    "Telegram, a whole account": (("about", "chats | left_chats"), "chats.list | left_chats.list"),
    "Telegram, Discord and Facebook, one chat": (("messages", "type | guild | participants"), "messages"),
    "X's direct messages": (("dmConversation",), "dmConversation.messages.messageCreate"),
    "YouTube, a thread": (("snippet", "replies", "kind | etag"), "replies.comments"),
    "yt-dlp": (("id", "title", "formats | extractor | webpage_url", "comments | entries"), "comments | entries"),
    "CrowdTangle's API": (("status", "result"), "result.posts"),
    "Bluesky, an answer": (("thread",), "thread"),
    "Bluesky, a thread": (("post", "parent | replies"), "parent | replies"),
    "Reddit, a listing": (("kind", "data"), "data.children | data.replies"),
    "Reddit, a comment": (("link_id", "body", "replies"), "replies"),
}
"""The marks of records that hold further records, and where those are. Here `a | b` means both."""
# fmt: on


def alternatives(field: str) -> list[str]:
    """Split `a | b`."""
    return field.split(" | ") if field else []


def export_with(fields: Iterable[str]) -> Export | None:
    """Return the export whose records have these fields."""
    keys = set(map(column_key, fields))
    return next((export for export in _EXPORTS.values() if _has_marks(keys, export.marks)), None)


def inner_paths(record: dict[str, Any]) -> list[str]:
    """List the paths at which a platform's records with these fields keep further records, such as replies."""
    keys = set(map(column_key, record))
    return next((alternatives(paths) for marks, paths in _INNER_RECORDS.values() if _has_marks(keys, marks)), [])


def _has_marks(keys: set[str], marks: tuple[str, ...]) -> bool:
    return not any(map(keys.isdisjoint, _keys_of(marks)))


@cache
def _keys_of(marks: tuple[str, ...]) -> list[list[str]]:
    return [[column_key(field) for field in alternatives(mark)] for mark in marks]
