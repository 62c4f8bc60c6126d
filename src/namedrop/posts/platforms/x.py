"""X: its API v1.1 and v2, and personal archives."""

from collections.abc import Callable, KeysView, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from namedrop.posts.platforms.markup import unescape
from namedrop.posts.post import Post
from namedrop.tables.columns import id_text
from namedrop.tables.dates import time_or_none

NOTES_FILE = "note-tweet.js"
_NOTE_START = 20
"""How many of a note's first characters its shortened post must hold."""

_V1_KEYS = frozenset("user entities truncated retweeted_status extended_tweet display_text_range".split())
_V2_KEYS = frozenset(
    "edit_history_tweet_ids edit_history_post_ids referenced_tweets referenced_posts note_tweet note_post "
    "public_metrics reply_settings __twarc".split()
)
_NOTICE_KEYS = frozenset(
    "delete limit scrub_geo status_withheld user_withheld disconnect warning errors meta includes __twarc".split()
)


class Includes(NamedTuple):
    """What the posts on a page refer to, by id."""

    posts: Mapping[str, Any]
    users: Mapping[str, Any]


_NOTHING_INCLUDED = Includes({}, {})


def reader_for(keys: KeysView[str]) -> Callable[[dict[str, Any]], Post | None] | None:
    """Return the reader for records with these keys, if they are X's."""
    if "id_str" in keys and ("text" in keys or "full_text" in keys) and not keys.isdisjoint(_V1_KEYS):
        return _from_v1
    if "text" in keys and (not keys.isdisjoint(_V2_KEYS) or keys >= {"author_id", "conversation_id"}):
        return from_v2
    if keys and keys <= _NOTICE_KEYS:
        return _from_notice
    return None


def _from_notice(_: dict[str, Any]) -> None:
    return None


def _from_v1(tweet: dict[str, Any]) -> Post:
    original = tweet.get("retweeted_status") or tweet
    text = (original.get("extended_tweet") or {}).get("full_text") or original.get("full_text") or original["text"]
    user = tweet.get("user")
    return Post(
        unescape(text),
        id_text(tweet["id_str"]) or None,
        time_or_none(tweet.get("created_at")),
        tweet.get("lang"),
        user.get("screen_name") if isinstance(user, dict) else user,
        original is not tweet or text.startswith("RT @"),
    )


def from_v2(tweet: dict[str, Any], includes: Includes = _NOTHING_INCLUDED) -> Post:
    """Read a post of API v2. A repost gets the text of its original, where that is included."""
    original, repost = tweet, False
    for reference in tweet.get("referenced_tweets") or tweet.get("referenced_posts") or ():
        if reference.get("type") in ("retweeted", "reposted"):
            # twarc merges the original into the reference. It is in neither place if it was deleted.
            original, repost = reference if "text" in reference else includes.posts.get(reference["id"], tweet), True
    text = (original.get("note_tweet") or original.get("note_post") or {}).get("text") or original["text"]
    author = tweet.get("author") or includes.users.get(tweet.get("author_id", ""), {})
    return Post(
        unescape(text),
        id_text(tweet.get("id")) or None,
        time_or_none(tweet.get("created_at")),
        tweet.get("lang"),
        (author.get("username") if isinstance(author, dict) else author) or tweet.get("author_id"),
        repost or text.startswith("RT @"),
    )


def page_of(record: dict[str, Any]) -> tuple[list[Any], Includes] | None:
    """Return the posts of an API v2 page or stream message and what they refer to, if the record is one."""
    data, meta, includes = record.get("data"), record.get("meta"), record.get("includes")
    is_page = includes is not None or "matching_rules" in record or (isinstance(meta, dict) and "result_count" in meta)
    if not is_page or not isinstance(data, list | dict):
        return None
    includes = includes if isinstance(includes, dict) else {}
    posts = _by_id(includes.get("tweets") or includes.get("posts"))
    return data if isinstance(data, list) else [data], Includes(posts, _by_id(includes.get("users")))


def _by_id(items: Any) -> dict[str, Any]:
    return {str(item.get("id")): item for item in items if isinstance(item, dict)} if isinstance(items, list) else {}


def archived_note(record: Any) -> tuple[datetime | None, str] | None:
    """Return the time and whole text of a long post, from an item of an archive's note-tweet.js."""
    match record:
        case {"noteTweet": {"createdAt": time, "core": {"text": str(text)}}}:
            return time_or_none(time), unescape(text)
    return None


def with_whole_text(post: Post, notes: Mapping[datetime | None, str]) -> Post:
    """Restore the text of a long post that an archive has cut short. Only the time links the two."""
    note = notes.get(post.created_at, "")
    return post._replace(text=note) if note and note[:_NOTE_START] in post.text else post
