"""The exports of other tools, each with its id, date, author and unescaped text."""

import io
import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from namedrop import NamedropError, Post, read_posts
from namedrop.posts.read import ReadCounts

FILES = Path(__file__).parent / "exports"
EXPECTED = [json.loads(line) for line in (Path(__file__).parent / "exports.jsonl").read_text("utf-8").splitlines()]

TIME, ISO, UNIX = datetime(2024, 3, 25, 21, 10, tzinfo=UTC), "2024-03-25T21:10:00Z", 1711401000
TEXT, ESCAPED = "Dune & Heat", "Dune &amp; Heat"


def read(content, name="posts.json", **options):
    file = io.BytesIO((content if isinstance(content, str) else json.dumps(content)).encode())
    file.name = name
    return list(read_posts(file, **options))


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_sample_files(case):
    posts = list(read_posts(FILES / case["file"]))
    assert len(posts) == case["posts"]
    for field, value in case.get("first", {}).items():
        assert getattr(posts[0], field) == (datetime.fromisoformat(value) if field == "created_at" else value)


def captured(data):
    return {"item_id": "7", "timestamp_collected": 1712000000000, "source_platform": "a.example", "data": data}


def comment(own_id, **snippet):
    snippet = {"authorDisplayName": "ana", "publishedAt": ISO} | snippet
    return {"kind": "youtube#comment", "id": own_id, "snippet": snippet}


def view(text):
    return {"uri": text, "cid": "c", "author": {"handle": "ana"}, "record": {"text": text}, "indexedAt": ISO}


TWEET = {
    "rest_id": "7",
    "core": {"user_results": {"result": {"core": {"screen_name": "ana"}}}},
    "legacy": {"full_text": ESCAPED, "created_at": "Mon Mar 25 21:10:00 +0000 2024", "lang": "en"},
}
TELEGRAM = {"id": 7, "type": "message", "date": "2024-03-25T22:10:00", "date_unixtime": str(UNIX), "from": "ana",
            "text": [{"type": "bold", "text": "Dune"}, {"type": "italic", "text": " & Heat"}]}  # fmt: skip

RECORDS = {
    "Telegram, a whole account": {
        "about": "",
        "contacts": {"list": [{"first_name": "Bo"}]},
        "chats": {"list": [{"type": "public_channel", "id": 1, "messages": [TELEGRAM]}]},
    },
    "YouTube, a page without the original text": {
        "kind": "youtube#commentListResponse",
        "items": [comment("7", textDisplay=f"<b>{ESCAPED}</b>")],
    },
    "YouTube, a search": {
        "id": {"videoId": "7"},
        "snippet": {"publishedAt": ISO, "title": ESCAPED, "description": "", "channelTitle": "ana"},
    },
    "Zeeschuimer, X": captured(TWEET),
    "Zeeschuimer, a long post on X": captured(
        TWEET
        | {"legacy": TWEET["legacy"] | {"full_text": "Du…"}}
        | {"note_tweet": {"note_tweet_results": {"result": {"text": TEXT}}}}
    ),
    "Zeeschuimer, TikTok": captured({"id": "7", "desc": TEXT, "createTime": UNIX, "author": {"uniqueId": "ana"}}),
    "Zeeschuimer, TikTok's page": captured({"id": "7", "desc": TEXT, "createTime": str(UNIX), "author": "ana"}),
    "Zeeschuimer, TikTok's comments": captured(
        {"cid": "7", "aweme_id": "1", "text": TEXT, "create_time": UNIX, "user": {"unique_id": "ana"}}
    ),
    "Zeeschuimer, Threads": captured(
        {"pk": "7", "code": "C", "taken_at": UNIX, "caption": {"text": TEXT}, "user": {"username": "ana"}}
    ),
    "Zeeschuimer, older Instagram": captured(
        {"id": "7", "shortcode": "C", "taken_at_timestamp": UNIX, "owner": {"username": "ana"},
         "edge_media_to_caption": {"edges": [{"node": {"text": TEXT}}]}}
    ),
    "Zeeschuimer, Gab": captured({"i": "7", "c": f"<p>{ESCAPED}</p>", "ca": ISO, "author_info": {"un": "ana"}}),
    "Zeeschuimer, Truth Social": captured(
        {"id": "7", "content": f"<p>{ESCAPED}</p>", "created_at": ISO, "reblog": None, "account": {"acct": "ana"}}
    ),
    "snscrape, a retweet": {
        "id": 7, "date": ISO, "rawContent": "RT @bo: Du…", "renderedContent": "", "user": {"username": "ana"},
        "retweetedTweet": {"rawContent": ESCAPED},
    },
    "snscrape, Reddit": {
        "_type": "snscrape.modules.reddit.Submission", "author": "ana", "date": ISO, "id": "7", "selftext": None,
        "subreddit": "films", "title": ESCAPED, "url": "https://a.example",
    },
    "Bright Data, Facebook": {"post_id": "7", "user_posted": "ana", "content": TEXT, "date_posted": ISO},
    "Bright Data, LinkedIn": {"id": 7, "user_posted": "ana", "headline": "CEO", "post_text": TEXT, "date_posted": ISO},
    "Bright Data, comments": {"comment_id": "7", "comment_user": "ana", "comment": TEXT, "comment_date": ISO},
    "CrowdTangle's API": {
        "status": 200,
        "result": {"posts": [{"platformId": "7", "date": ISO, "message": TEXT, "account": {"handle": "ana"}}]},
    },
}  # fmt: skip

TABLES = {
    "CrowdTangle, Instagram": "Account,User Name,Post Created,URL,Title,Description\n"
    f"Ana,ana,2024-03-25 17:10:00 EDT,7,,{TEXT}",
    "CrowdTangle, a page with no user name": "Page Name,User Name,Post Created,URL,Message,Description\n"
    f"ana,,2024-03-26 08:10:00 AEDT,7,{TEXT},of a link",
    "minet, Bluesky": f"uri,timestamp_utc,local_time,user_handle,text\n7,{UNIX},2024-03-25T22:10:00,ana,{TEXT}",
    "minet, YouTube": f"video_id,comment_id,author_name,text,published_at\nv,7,ana,{TEXT},{ISO}",
    "snscrape, flattened": f"id,date,rawContent,renderedContent,user.username\n7,{ISO},{ESCAPED},,ana",
}


@pytest.mark.parametrize("case", RECORDS | TABLES)
def test_id_date_author_and_text(case):
    [post] = read(RECORDS[case]) if case in RECORDS else read(TABLES[case], "posts.csv")
    assert (post.text, post.id, post.created_at, post.author) == (TEXT, "7", TIME, "ana")


@pytest.mark.parametrize("value", [None, True, 7, "a", [], [None], ["a", {"text": 7}], {}, {"text": {}}], ids=repr)
def test_a_field_of_the_wrong_type_never_stops_a_run(value):
    item = {"post": view("a"), "reason": {"by": {}}, "replies": []}
    for record in (*RECORDS.values(), TELEGRAM, item, {"timestamp": UNIX, "data": [{"post": "a"}], "title": "b"}):
        record = record["data"] if "source_platform" in record else record
        changed = [record | {field: value} for field in record]
        for records in ([record, *changed], changed):
            posts = read([{"text": "first"}, *records, {"text": "last"}], on_bad=str)
            assert posts[-1].text == "last"
            assert all(
                type(post.text) is type(post.id) is str and isinstance(post.author, str | None) for post in posts
            )


def test_a_record_whose_text_has_moved_is_set_aside():
    bad = []
    assert read(captured(TWEET | {"legacy": {"words": TEXT}}), on_bad=bad.append) == []
    assert "lacks the field 'legacy.full_text'" in bad[0].reason


def test_reposts_are_marked():
    retweet = TWEET | {"legacy": {"full_text": "RT @bo: Du…", "retweeted_status_result": {"result": TWEET}}}
    posts = read([captured(TWEET), captured(retweet), TELEGRAM | {"forwarded_from": "Bo"}])
    assert [(post.text, post.repost) for post in posts] == [(TEXT, False), (TEXT, True), (TEXT, True)]
    [_, shared] = read_posts(FILES / "bluesky_feed_items.json")
    assert (shared.author, shared.repost) == ("ana.example.org", True)


def test_a_named_column_wins_over_an_exports_own():
    [post] = read(TELEGRAM, date_column="date", author_column="type")
    assert (post.text, post.created_at.hour, post.author) == (TEXT, 22, "message")


def test_youtubes_replies_follow_their_comment():
    thread = {
        "kind": "youtube#commentThread",
        "snippet": {"topLevelComment": comment("1", textOriginal="a &amp; b")},
        "replies": {"comments": [comment("2", textOriginal="c")]},
    }
    assert [(post.id, post.text) for post in read({"items": [thread]})] == [("1", "a &amp; b"), ("2", "c")]


def test_yt_dlp_gives_the_video_and_its_comments():
    posts = list(read_posts(FILES / "ytdlp.info.json"))
    assert [(post.id, post.author, post.text) for post in posts] == [
        ("v1", "Chan", "Top ten films\n\nmy ranking of the year"),
        ("Ug1", "@ana", "watched Frozen tonight"),
        ("Ug2", "@ben", "Interstellar is the best film"),
    ]
    assert all(post.created_at for post in posts)


def test_a_bluesky_thread_gives_its_parents_and_replies():
    replies = [{"post": view("c"), "replies": [{"post": view("d")}]}, {"uri": "e", "notFound": True}]
    answer = {"thread": {"post": view("b"), "parent": {"post": view("a")}, "replies": replies}}
    counts = ReadCounts()
    assert [post.text for post in read(answer, counts=counts)] == ["b", "a", "c", "d"]
    assert counts.not_posts == 1
    assert [post.text for post in read(answer, text_column="record.text", on_bad=str)] == ["b", "a", "c", "d"]


def test_a_bluesky_feed_leaves_out_the_posts_that_were_replied_to():
    feed = {"feed": [{"post": view("a"), "reply": {"root": view("b"), "parent": view("b")}}], "cursor": "1"}
    assert [post.text for post in read(feed)] == ["a"]


def test_a_deleted_reddit_comment_keeps_its_replies():
    def listing(body, replies=""):
        data = {"id": body, "body": body, "created_utc": UNIX, "link_id": "t3_a", "replies": replies}
        return {"kind": "Listing", "data": {"children": [{"kind": "t1", "data": data}]}}

    thread = listing("a", listing("[deleted]", listing("c")))
    assert [post.text for post in read(thread)] == ["a", "c"]
    assert [post.text for post in read(thread, text_column="body")] == ["a", "[deleted]", "c"]


def test_facebooks_text_is_decoded():
    [post] = read_posts(FILES / "facebook_export.json")
    assert (post.text, post.author, post.created_at.day) == ("watched Amélie and Frozen tonight", "Ana", 1)
    items = [
        {"timestamp": UNIX, "data": [], "title": "Ana shared a link."},
        {"timestamp": UNIX, "data": [{"comment": {"comment": "ð\x9f\x98\x8d", "author": "JosÃ©"}}], "title": "..."},
    ]
    assert read({"comments_v2": items}) == [Post("😍", "1", TIME, None, "José", False)]


def test_discords_notices_are_not_posts():
    export = json.loads((FILES / "discord_chat_exporter.json").read_text("utf-8"))
    export["messages"][0] |= {"type": "GuildMemberJoin", "content": "Joined the server."}
    counts = ReadCounts()
    assert [post.author for post in read(export, counts=counts)] == ["bo_example"]
    assert counts.not_posts == 1


@pytest.mark.parametrize("user", ["ana", "\"{'username': 'ana', 'created': datetime.datetime(2020, 1, 1, 0, 0)}\""])
def test_snscrapes_author_in_a_csv_file(user):
    (post,) = read(f"date,rawContent,renderedContent,id,user\n{ISO},{ESCAPED},{ESCAPED},7,{user}\n", "posts.csv")
    assert (post.text, post.author) == (TEXT, "ana")


def test_bright_datas_facebook_posts():
    (post,) = read([{"post_id": "7", "user_username_raw": "Ana", "content": TEXT, "date_posted": ISO}])
    assert (post.id, post.created_at, post.author, post.text) == ("7", TIME, "Ana", TEXT)


def test_instagrams_own_download():
    picture, caption = {"uri": "a.jpg", "creation_timestamp": UNIX, "title": ""}, "café".encode().decode("latin-1")
    several = {"media": [picture, picture], "title": caption, "creation_timestamp": UNIX}
    posts = read([{"media": [picture | {"title": caption}]}, several, {"media": [picture]}])
    assert [(post.text, post.created_at) for post in posts] == [("café", TIME)] * 2


@pytest.mark.parametrize(
    "frame", [{"0": {"text": "a"}, "1": {"text": "b"}}, {"columns": ["text"], "index": [0], "data": [["a"]]}]
)
def test_a_whole_data_frame_gets_advice_that_works(frame):
    with pytest.raises(NamedropError, match="orient='records'"):
        read(frame)
