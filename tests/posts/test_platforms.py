import io
import json
from datetime import UTC, datetime

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop import Post, read_posts
from namedrop.posts.read import ReadCounts, post_from_record

TIME = datetime(2018, 10, 10, 20, 19, 24, tzinfo=UTC)
ISO = "2018-10-10T20:19:24.000Z"
ID = "1050118621198921728"

V1 = {"id": 1.05e18, "id_str": ID, "created_at": "Wed Oct 10 20:19:24 +0000 2018", "lang": "en", "text": "cut…",
      "user": {"screen_name": "ana"}}  # fmt: skip
V2 = {"id": ID, "created_at": ISO, "lang": "en", "text": "cut…", "author_id": "9", "edit_history_tweet_ids": [ID]}
USERS = {"users": [{"id": "9", "username": "ana"}]}
SKEET = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "3k",
         "record": {"text": "R&amp;B", "langs": ["en"], "createdAt": "1999-01-01T00:00:00Z"}}  # fmt: skip
STATUS = {"id": ID, "created_at": ISO, "language": "en", "account": {"acct": "ana"}, "reblog": None,
          "content": '<p>R&amp;B &amp;lt;3<br/>#<span>Heat</span></p><p><a href="x"><span>https://</span>'
          "<span>a.example</span></a></p>"}  # fmt: skip
TOOT = "R&B &lt;3\n#Heat\n\nhttps://a.example"
REDDIT = {"id": "c1", "created_utc": "1539202764", "author": "ana", "subreddit_id": "t5_1", "subreddit": "films"}
ADDRESS = "at://did:plc:a/app.bsky.feed.post/3k"


def tweet(text, repost=False):
    return Post(text, ID, TIME, "en", "ana", repost)


CASES = {
    "v1 extended": (V1 | {"extended_tweet": {"full_text": "a &amp;lt; b &copy"}}, tweet("a &lt; b &copy")),
    "v1 retweet": (V1 | {"retweeted_status": {"text": "cut", "full_text": "whole"}}, tweet("whole", True)),
    "v2 note": ({"data": [V2 | {"note_tweet": {"text": "R&amp;B"}}], "includes": USERS}, tweet("R&B")),
    "v2 stream": ({"data": V2 | {"note_post": {"text": "whole"}}, "includes": USERS}, tweet("whole")),
    "v2 retweet": (
        {
            "data": [V2 | {"referenced_posts": [{"type": "retweeted", "id": "5"}]}],
            "includes": USERS | {"posts": [{"id": "5", "text": "cut", "note_post": {"text": "whole"}}]},
        },
        tweet("whole", True),
    ),
    "v2 retweet of a deleted post": (
        {"data": [V2 | {"referenced_tweets": [{"type": "retweeted", "id": "5"}]}], "includes": USERS},
        tweet("cut…", True),
    ),
    "v2 bare page": (
        {"data": [{"id": ID, "text": "R&amp;B"}], "meta": {"result_count": 1}},
        Post("R&B", ID, repost=False),
    ),
    "v2 flattened": (
        V2 | {"author": {"username": "ana"}, "referenced_tweets": [{"type": "retweeted", "id": "5", "text": "whole"}]},
        tweet("whole", True),
    ),
    "v2 quote": (
        V2 | {"author": {"username": "ana"}, "referenced_tweets": [{"type": "quoted", "id": "5", "text": "other"}]},
        tweet("cut…"),
    ),
    "Jetstream": (
        {"did": "did:plc:a", "time_us": 1539202764_000_000, "kind": "commit", "commit": SKEET},
        Post("R&amp;B", ADDRESS, TIME, "en", "did:plc:a", False),
    ),
    "Jetstream v2": (
        {"$type": "message", "payload": SKEET | {"did": "did:plc:a", "time": ISO}},
        Post("R&amp;B", ADDRESS, TIME, "en", "did:plc:a", False),
    ),
    "status": (STATUS, tweet(TOOT)),
    "boost": (STATUS | {"content": "", "language": None, "reblog": STATUS}, tweet(TOOT, True)),
    "outbox": (
        {
            "type": "OrderedCollection",
            "orderedItems": [
                {"type": "Announce", "actor": "ana", "object": "https://a.example/1"},
                {"type": "Create", "actor": "ana", "published": ISO,
                 "object": {"id": ID, "content": "<p>hi</p>", "contentMap": {"en": ""}}},
            ],
        },
        tweet("hi"),
    ),
    "comment": (REDDIT | {"body": "&gt; hi"}, Post("> hi", "c1", TIME, None, "ana", False, {"subreddit": "films"})),
    "submission": (
        REDDIT | {"title": "Heat", "selftext": "is good"},
        Post("Heat\n\nis good", "c1", TIME, None, "ana", False, {"subreddit": "films"}),
    ),
}  # fmt: skip


def read(*records, **options):
    return list(read_posts(io.BytesIO("".join(json.dumps(record) + "\n" for record in records).encode()), **options))


@pytest.mark.parametrize("case", CASES)
def test_platforms(case):
    record, post = CASES[case]
    assert read(record) == [post]


def test_one_record():
    assert post_from_record(CASES["Jetstream"][0]) == CASES["Jetstream"][1]
    assert post_from_record({"did": "did:plc:a", "kind": "identity"}) is None
    assert post_from_record([]) is None
    with pytest.raises(ValueError, match="lacks the field 'record'"):
        post_from_record({"did": "a", "kind": "commit", "commit": {"collection": "app.bsky.feed.post"}})


def test_other_events_are_counted():
    events = [
        {"delete": {"status": {"id_str": "1"}}},
        {"limit": {"track": 5}},
        {"errors": [{"title": "Not Found"}], "meta": {"result_count": 0}},
        {"did": "a", "kind": "account", "account": {}},
        {"did": "a", "kind": "commit", "commit": SKEET | {"collection": "app.bsky.feed.like"}},
        {"did": "a", "kind": "commit", "commit": {"operation": "delete", "collection": "app.bsky.feed.post"}},
        REDDIT | {"body": "[removed]"},
    ]
    assert read(*events, V1, counts=(counts := ReadCounts())) == [tweet("cut…")]
    assert counts == ReadCounts(posts=1, not_posts=7)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["text", "id", "type"]), inner),
    max_leaves=4,
)


@given(st.data(), JSON)
def test_a_field_of_the_wrong_type_never_stops_a_run(data, value):
    for record, _ in CASES.values():
        changed = record | {data.draw(st.sampled_from(sorted(record))): value}
        posts = read(V1, changed, V1, on_bad=str)
        assert posts[-1] == tweet("cut…")
        assert all(isinstance(post.text, str) and isinstance(post.id, str) for post in posts)


def test_an_archive_gives_its_posts_whole_and_nothing_private(tmp_path):
    (folder := tmp_path / "data").mkdir()
    item = V1 | {"full_text": "A long post that is cut sh… https://t.co/a", "entities": {}}
    note = {"createdAt": ISO, "core": {"text": "A long post that is cut short &amp; goes on"}}
    files = {"tweets": {"tweet": item}, "note-tweet": {"noteTweet": note}, "account": {}, "direct-messages": V1}
    for name, value in files.items():
        (folder / f"{name}.js").write_text(
            f"window.YTD.{name.replace('-', '_')}.part0 = {json.dumps([value], indent=2)}"
        )
    (folder / "other.txt").write_text("not a post")
    assert list(read_posts(tmp_path)) == [tweet("A long post that is cut short & goes on")]


def test_flattened_exports_keep_their_columns():
    twarc = f"id,referenced_tweets.retweeted.id,author.username,text\n{ID},5,ana,R&amp;B\\nagain\n"
    post = next(read_posts(io.BytesIO(twarc.encode())))
    assert (post.text, post.author, post.repost) == ("R&B\nagain", "ana", True)
    reddit = "id,created_utc,title,selftext,label\nc1,1539202764,R&amp;B,[removed],pos\n"
    assert list(read_posts(io.BytesIO(reddit.encode()))) == [Post("R&B", "c1", TIME, meta={"label": "pos"})]


def test_platform_records_in_parquet(tmp_path):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([CASES["v1 retweet"][0]]), tmp_path / "a.parquet")
    assert list(read_posts(tmp_path)) == [tweet("whole", True)]


@pytest.mark.parametrize(
    ("name", "posts", "not_posts", "bad"),
    [
        ("bluesky", 17, 135, 0), ("mastodon", 12, 3, 0), ("reddit", 3282, 529, 0), ("twitter-v1", 204, 0, 0),
        ("twitter-v2", 110, 0, 1), ("x-archive/tweets.excerpt.js", 20, 0, 0),
    ],
)  # fmt: skip
def test_real_samples(data, name, posts, not_posts, bad):
    read = list(read_posts(data / "format-posts" / name, on_bad=str, counts=(counts := ReadCounts())))
    assert counts == ReadCounts(posts, not_posts, bad)
    assert all(post.created_at and post.id for post in read)


@pytest.mark.parametrize(("claimed", "is_old"), [("2017-01-01T00:00:00Z", True), ("2018-10-10T08:00:00Z", False)])
def test_a_saved_post_from_a_resync_is_as_old_as_it_says(claimed, is_old):
    payload = SKEET | {"did": "did:plc:a", "seq": 7, "time": ISO, "record": {"text": "hi", "createdAt": claimed}}
    post = post_from_record({"$type": "message", "payload": payload})
    assert post.created_at == (datetime.fromisoformat(claimed) if is_old else TIME)
