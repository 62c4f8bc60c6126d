"""How fast each format of posts and catalogs is read, on made-up rows.

python -m benchmarks.reading --posts 100000 --names 1000000
"""

import argparse
import bz2
import csv
import gzip
import lzma
import random
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

import orjson

from namedrop import read_posts
from namedrop.catalog.sources import read_entries

WORDS = (
    "just saw the new one in Madrid and it was great, honestly café 😂 with my sister last night @sam #weekend".split()
)
SYLLABLES = "ka ri mo ten sha lu ver on de bri sto an el mar qui zo".split()


def posts(size, rng):
    for number in range(size):
        date = f"2024-{number * 12 // size + 1:02}-{number % 16 + 13} {number % 24:02}:{number % 60:02}:00"
        text = " ".join(rng.choices(WORDS, k=16))
        yield {"id": str(10**18 + number), "date": date, "author": f"user{number % 997}", "text": text, "likes": number}


def names(size, rng):
    for number in range(size):
        title = " ".join("".join(rng.choices(SYLLABLES, k=3)).title() for _ in range(3))
        yield {"id": f"f{number}", "title": title, "year": 1950 + number % 75}


def as_tweet(post):
    time_of_day = post["date"][11:]
    return {
        "created_at": f"Wed Oct 10 {time_of_day} +0000 2018", "id_str": post["id"], "full_text": post["text"],
        "truncated": False, "entities": {"hashtags": []}, "user": {"screen_name": post["author"]}, "lang": "en",
    }  # fmt: skip


def as_event(post):
    record = {"$type": "app.bsky.feed.post", "text": post["text"], "langs": ["en"]}
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": post["id"], "record": record}
    return {"did": "did:plc:abc", "time_us": 1_700_000_000_000_000, "kind": "commit", "commit": commit}


def as_status(post):
    content = f"<p>{post['text']}</p>"
    return {"id": post["id"], "created_at": post["date"], "content": content, "reblog": None, "account": {"acct": "a"}}


def as_comment(post):
    return {"id": post["id"], "created_utc": 1_700_000_000, "body": post["text"], "link_id": "t3_a", "author": "a"}


def as_telegram(post):
    message = {"id": post["likes"], "type": "message", "date": post["date"], "date_unixtime": "1700000000"}
    return message | {"from": post["author"], "text": [{"type": "bold", "text": "Today"}, f" {post['text']}"]}


def as_captured(post):
    data = {"pk": post["id"], "taken_at": 1_700_000_000, "user": {"username": "a"}, "caption": {"text": post["text"]}}
    return {"source_platform": "instagram.com", "data": data}


def json_lines(rows):
    return b"".join(orjson.dumps(row) + b"\n" for row in rows)


def write(path, rows):
    zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    packers = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lambda data: lzma.compress(data, preset=1)}
    if pack := (packers | {".zst": zstd.compress, ".jsonl": bytes}).get(path.suffix):
        path.write_bytes(pack(json_lines(rows)))
    elif path.suffix == ".json":
        path.write_bytes(orjson.dumps(rows, option=orjson.OPT_INDENT_2))
    elif path.suffix == ".txt":
        path.write_text("".join(f"{row.get('text') or row['title']}\n" for row in rows), encoding="utf-8")
    elif path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    elif path.suffix == ".parquet":
        import_module("pyarrow.parquet").write_table(import_module("pyarrow").Table.from_pylist(rows), path)
    else:
        with import_module("xlsxwriter").Workbook(path, {"constant_memory": True}) as book:
            sheet = book.add_worksheet()
            for number, cells in enumerate([rows[0].keys(), *(row.values() for row in rows)]):
                sheet.write_row(number, 0, cells)


def measure(label, read, path, rows):
    write(path, rows)
    start = time.process_time()
    count = sum(1 for _ in read(path))
    seconds = time.process_time() - start
    assert count == len(rows), (path, count)
    print(f"| {label} | {count:,} | {seconds:.2f} | {seconds / count * 1e6:.1f} | {count / seconds:,.0f} |")
    path.unlink()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--posts", type=int, default=50_000, help="rows in each file of posts")
    parser.add_argument("--names", type=int, default=1_000_000, help="rows in the CSV and text catalogs")
    parser.add_argument("--data", type=Path, help="the public data, to time its catalogs too")
    arguments = parser.parse_args()
    rng = random.Random(0)
    post_rows, name_rows = list(posts(arguments.posts, rng)), list(names(arguments.names, rng))
    print("| input | rows | CPU seconds | µs a row | rows a second |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for suffix in "txt csv jsonl jsonl.gz jsonl.bz2 jsonl.xz jsonl.zst json parquet xlsx".split():
            measure(f"posts, .{suffix}", read_posts, folder / f"posts.{suffix}", post_rows)
        shapes = {"X": as_tweet, "Bluesky": as_event, "Mastodon": as_status, "Reddit": as_comment}
        for label, shape in (shapes | {"Telegram": as_telegram, "Zeeschuimer": as_captured}).items():
            measure(f"posts, {label}", read_posts, folder / "posts.jsonl", list(map(shape, post_rows)))
        for suffix in "txt csv jsonl json parquet xlsx".split():
            rows = name_rows if suffix in ("txt", "csv") else name_rows[: arguments.posts]
            measure(f"catalog, .{suffix}", read_entries, folder / f"names.{suffix}", rows)
    for catalog in sorted(arguments.data.glob("catalog-*")) if arguments.data else ():
        start = time.process_time()
        count = sum(1 for _ in read_entries(catalog))
        seconds = time.process_time() - start
        print(f"| {catalog.name} | {count:,} | {seconds:.2f} | {seconds / count * 1e6:.1f} | {count / seconds:,.0f} |")


if __name__ == "__main__":
    main()
