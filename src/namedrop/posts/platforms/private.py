"""Which records are private: direct messages, closed chats, and posts for followers only."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import PurePath
from typing import Any

from namedrop.posts.paths import values_at
from namedrop.tables.columns import column_key

PrivacyTest = Callable[[Mapping[str, Any]], bool]

_MESSAGE_FIELDS = {
    "X's archive": ("dmConversation", "messageCreate", "senderId recipientId", "grokChatItem"),
    "X's API": ("message_create", "dm_conversation_id"),
    "Facebook and Instagram": ("participants messages", "sender_name timestamp_ms", "senderName isUnsent"),
    "Bluesky": ("rev sender sentAt",),
    "Reddit": ("thread_id from to subject", "channel_url conversation_type", "dest was_comment"),
    "LinkedIn": ("conversation_id sender_profile_url",),
}
"""Each string lists fields that, together, only a private message or conversation has."""

_MESSAGE_KEYS = [frozenset(map(column_key, fields.split())) for each in _MESSAGE_FIELDS.values() for fields in each]
_CLOSED_VISIBILITIES = ("private", "direct", "limited", "followers", "specified")
_CLOSED_TELEGRAM_CHAT = re.compile(r"private_\w+|personal_chat|bot_chat|saved_messages|replies|verification_codes")
_CLOSED_DISCORD_CHANNELS = ("DirectTextChat", "DirectGroupTextChat", "GuildPrivateThread")
_EVERYONE = re.compile(r"(?:activitystreams#|as:|')Public\b")
_PRIVATE_FILE = re.compile(r"(?:twitter-circle-tweet|direct-messages).*\.js|Direct Messages - .*\.(?:csv|txt)")
"""X's Circle posts and DiscordChatExporter's tables show it only in the file's name."""


def privacy_test(fields: Iterable[str]) -> PrivacyTest | None:
    """Return what tells whether a record with these fields is private, or None if no such record is."""
    named = {column_key(field): field for field in fields}
    if any(keys <= named.keys() for keys in _MESSAGE_KEYS):
        return lambda record: True
    if visibility := named.get("visibility"):
        return lambda record: str(record.get(visibility)).lower() in _CLOSED_VISIBILITIES
    if "attributedto" in named or ("actor" in named and not named.keys().isdisjoint(("object", "to"))):
        return _is_not_for_everyone
    if "messages" in named:
        return _is_closed_chat
    if named.keys() == {"kind", "data"}:
        return lambda record: record.get("kind") == "t4"  # Reddit's private messages
    return None


def is_private(record: Mapping[str, Any]) -> bool:
    """Tell whether one record is private."""
    test = privacy_test(record)
    return test is not None and test(record)


def is_private_file(name: str) -> bool:
    """Tell whether a file's name says that all of it is private."""
    return _PRIVATE_FILE.fullmatch(PurePath(name).name) is not None


def count_messages(record: Any) -> int:
    """Count the messages of a conversation. Any other record is one."""
    if not isinstance(record, dict):
        return 1
    if isinstance(messages := record.get("messages"), list):
        return len(messages)
    return len(values_at(record, "dmConversation.messages.messageCreate")) if "dmConversation" in record else 1


def _is_not_for_everyone(activity: Mapping[str, Any]) -> bool:
    """Check an ActivityPub audience. An unlisted post has everyone under `cc`, and anyone can read it."""
    parts = [part for part in (activity, activity.get("object")) if isinstance(part, dict)]
    audiences = [repr((part.get("to"), part.get("cc"))) for part in parts if "to" in part or "cc" in part]
    return not all(map(_EVERYONE.search, audiences))


def _is_closed_chat(chat: Mapping[str, Any]) -> bool:
    is_closed_channel = any(kind in _CLOSED_DISCORD_CHANNELS for kind in values_at(chat, "channel.type"))
    return is_closed_channel or _CLOSED_TELEGRAM_CHAT.fullmatch(str(chat.get("type"))) is not None
