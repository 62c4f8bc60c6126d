"""Private messages stay out of the results unless they are asked for."""

import io
import json

import pytest

from namedrop import read_posts
from namedrop.posts.read import ReadCounts, post_from_record
from namedrop.tables import json_values

EVERYONE, FOLLOWERS = "https://www.w3.org/ns/activitystreams#Public", "https://m.example/users/ana/followers"


def activity(to, cc=(), content="secret"):
    audience = {"to": to, "cc": cc}
    return {"type": "Create", "actor": "ana", "object": {"content": content} | audience} | audience


def status(visibility):
    return {"id": "1", "content": "secret", "reblog": None, "visibility": visibility}


def telegram(kind, messages=1):
    message = {"id": 1, "type": "message", "date": "2024-03-25T21:10:00", "from_id": "user1", "text": "secret"}
    return {"name": "Bo", "type": kind, "id": 5, "messages": [message] * messages}


def discord(kind, messages=1):
    message = {"id": "1", "timestamp": "2024-03-25", "isPinned": False, "content": "secret", "author": {"name": "bo"}}
    return {"guild": {}, "channel": {"type": kind}, "messages": [message] * messages}


X_MESSAGE = {"senderId": "1", "recipientId": "2", "createdAt": "2024-03-25T21:10:00Z", "id": "3", "text": "secret"}
X_CONVERSATION = {"dmConversation": {"messages": [{"messageCreate": X_MESSAGE}, {"joinConversation": {}}]}}
MESSENGER = {
    "participants": [{"name": "Bo"}],
    "messages": [{"sender_name": "Bo", "timestamp_ms": 1711401000000, "content": "secret"}],
    "title": "Bo",
}

PRIVATE = {
    "direct.json": {"orderedItems": [activity(["https://m.example/users/bo"])]},
    "followers.json": {"orderedItems": [activity([FOLLOWERS])]},
    "to no one.json": activity([]),
    "note.json": {"attributedTo": "ana", "content": "secret", "to": FOLLOWERS},
    "status.json": status("direct"),
    "followers' status.json": status("private"),
    "statuses.csv": "id,content,visibility\n1,secret,direct\n",
    "conversation.json": [X_CONVERSATION],
    "dm_events.json": {"data": [{"id": "1", "text": "secret", "dm_conversation_id": "1-2"}]},
    "twitter-circle-tweet.js": [{"tweet": {"id_str": "1", "full_text": "secret", "entities": {}}}],
    "message_1.json": MESSENGER,
    "result.json": telegram("personal_chat"),
    "group.json": telegram("private_supergroup"),
    "account.json": {"about": "", "chats": {"list": [telegram("saved_messages")]}},
    "discord.json": discord("DirectTextChat"),
    "Direct Messages - bo [1].csv": "AuthorID,Author,Date,Content\n1,bo,2024-03-25,secret\n",
    "inbox.json": {
        "kind": "Listing",
        "data": {"children": [{"kind": "t4", "data": {"body": "secret", "created_utc": 1}}]},
    },
    "messages.csv": "id,permalink,thread_id,date,ip,from,to,subject,body\n1,,,,,bo,ana,hi,secret\n",
    "linkedin.csv": "CONVERSATION ID,FROM,SENDER PROFILE URL,CONTENT\n1,Bo,,secret\n",
    "chat.json": {"messages": [{"id": "1", "rev": "2", "text": "secret", "sender": {}, "sentAt": "2024-03-25"}]},
}


def read(name, content, **options):
    file = io.BytesIO((content if isinstance(content, str) else json.dumps(content)).encode())
    file.name = name
    counts = ReadCounts()
    return [post.text for post in read_posts(file, counts=counts, **options)], counts.private


@pytest.mark.parametrize("name", PRIVATE)
def test_private_records_are_counted_and_read_only_on_request(name, caplog):
    assert read(name, PRIVATE[name]) == ([], 1)
    assert "--include-private" in caplog.text
    assert read(name, PRIVATE[name], include_private=True) == (["secret"], 0)


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("direct.json", "object.content"),
        ("status.json", "content"),
        ("statuses.csv", "content"),
        ("result.json", "text"),
    ],
)
def test_naming_a_column_does_not_let_them_in(name, column):
    assert read(name, PRIVATE[name], text_column=column) == ([], 1)


@pytest.mark.parametrize(
    "record",
    [activity([EVERYONE]), activity([FOLLOWERS], [EVERYONE]), activity("as:Public"), status("unlisted"),
     telegram("public_channel"), discord("GuildTextChat")],
)  # fmt: skip
def test_what_anyone_can_read_is_read(record):
    assert read("a.json", record) == (["secret"], 0)


def test_a_chat_too_long_to_hold_is_still_known_to_be_private(monkeypatch):
    monkeypatch.setattr(json_values, "MAX_RECORD_LENGTH", 1000)
    chats = [telegram("personal_chat", 50), discord("GuildTextChat", 30), discord("DirectGroupTextChat", 20)]
    texts, private = read("a.json", "\n".join(json.dumps(chat, indent=1) for chat in chats))
    assert (len(texts), private) == (30, 70)


def test_one_record():
    assert post_from_record(status("direct")) is None
    assert post_from_record(status("direct"), include_private=True).text == "secret"


@pytest.mark.parametrize(
    "files",
    [
        {"actor.json": {}, "likes.json": ["a"], "outbox.json": [activity([EVERYONE], content="hi"), activity([])]},
        {
            "data/account.js": [],
            "data/tweets.js": [{"tweet": {"id_str": "1", "full_text": "hi", "entities": {}}}],
            "data/direct-messages.js": [X_CONVERSATION],
        },
        {
            "your_facebook_activity/posts/your_posts__check_ins_1.json": [
                {"timestamp": 1711401000, "data": [{"post": "hi"}]}
            ],
            "your_facebook_activity/messages/inbox/bo_1/message_1.json": MESSENGER,
            "logged_information/search/your_search_history.json": {"searches_v2": [{"title": "a search"}]},
        },
        {
            "result.json": [telegram("personal_chat"), {"text": "hi"}],
            "chats/chat_1/files/diary.txt": "an attachment",
        },
    ],
    ids=["Mastodon", "X", "Facebook", "Telegram"],
)
def test_an_accounts_folder_gives_only_its_posts(tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(json.dumps(content))
    counts = ReadCounts()
    assert [post.text for post in read_posts(tmp_path, counts=counts)] == ["hi"]
    assert counts.private == 1
    assert sorted(post.text for post in read_posts(tmp_path, include_private=True)) == ["hi", "secret"]
