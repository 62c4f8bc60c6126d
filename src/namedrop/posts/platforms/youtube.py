"""YouTube: the comments, comment threads and videos of its Data API."""

import html
from collections.abc import Callable
from typing import Any

from namedrop.posts.platforms.markup import html_text
from namedrop.posts.post import Post
from namedrop.tables.columns import id_text
from namedrop.tables.dates import time_or_none


def reader_for(record: dict[str, Any]) -> Callable[[dict[str, Any]], Post | None] | None:
    """Return the reader for records like this one, if it is YouTube's."""
    snippet = record.get("snippet")
    if isinstance(snippet, dict) and ("topLevelComment" in snippet or "publishedAt" in snippet):
        return _from_resource
    return None


def _from_resource(resource: dict[str, Any]) -> Post:
    resource = resource["snippet"].get("topLevelComment") or resource
    snippet, own_id = resource["snippet"], resource.get("id")
    if "title" in snippet:
        text = "\n\n".join(filter(None, (snippet["title"], snippet.get("description"))))
        if isinstance(own_id, dict):  # a search result, whose text is escaped
            text, own_id = html.unescape(text), own_id.get("videoId")
    else:
        text = snippet["textOriginal"] if "textOriginal" in snippet else html_text(snippet["textDisplay"])
    return Post(
        text,
        id_text(own_id) or None,
        time_or_none(snippet.get("publishedAt")),
        None,
        snippet.get("authorDisplayName") or snippet.get("channelTitle"),
        False,
        {"video_id": snippet["videoId"]} if "videoId" in snippet else None,
    )
