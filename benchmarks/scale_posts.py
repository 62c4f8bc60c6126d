"""Whether runs scale: memory against the number of posts, two cores against one, and every reader and writer.

    python -m benchmarks.scale_posts --data data

The posts are real tweets, numbered so that no two are equal. It needs Linux, and prints Markdown tables.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from benchmarks import reading
from benchmarks.speed import LAUNCHER
from namedrop import Catalog, Recognizer, read_posts
from namedrop.recognizer import BATCH_POSTS
from namedrop.results.formats import format_of
from namedrop.results.json_lines import to_json
from recipe.corpora.catalogs import read_catalog

FILMS = 1000
READERS = "txt csv jsonl json jsonl.gz jsonl.bz2 jsonl.xz jsonl.zst parquet xlsx".split()
PLATFORMS = {
    "X": reading.as_tweet, "Bluesky": reading.as_event, "Mastodon": reading.as_status, "Reddit": reading.as_comment,
}  # fmt: skip
WRITERS = "jsonl jsonl.gz json csv tsv parquet xlsx conll".split()


def rows(texts, size):
    for number, text in enumerate(islice(cycle(texts), size)):
        date = f"2024-03-{number % 16 + 13} {number % 24:02}:{number % 60:02}:00"
        post_id, author = str(10**18 + number), f"user{number % 997}"
        yield {"id": post_id, "date": date, "author": author, "text": f"{text} {number}", "likes": number}


def command(folder, texts, name, size, jobs):
    """Seconds from start to end, and the peak memory of the largest process in MB."""
    posts = folder / f"posts-{size}.jsonl"
    if not posts.exists():
        with posts.open("wb") as file:
            file.writelines(to_json(row) + b"\n" for row in rows(texts, size))
    options = ["--catalog", folder / "films.txt", "--type", "film", "--jobs", jobs, "--quiet", "-o", folder / "out"]
    line = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "namedrop", name, posts, *options]
    return map(float, subprocess.run(list(map(str, line)), check=True, stdout=subprocess.PIPE).stdout.split())


def memory(folder, texts, size):
    print("| `find`, two jobs | seconds | peak MB of a process | against the smaller run |\n|---|--:|--:|--:|")
    smaller = None
    for posts in (size // 10, size):
        seconds, peak = command(folder, texts, "find", posts, 2)
        smaller = smaller or peak
        print(f"| {posts:,} posts | {seconds:.1f} | {peak:.0f} | {peak / smaller - 1:+.0%} |")


def cores(folder, texts, size):
    print("| start-up left out | posts/s, one job | two jobs | gain | gain with start-up |\n|---|--:|--:|--:|--:|")
    for name, posts in (("tag", size // 50), ("find", size // 10)):
        start, one, two = (next(command(folder, texts, name, *run)) for run in ((1, 1), (posts, 1), (posts, 2)))
        rates = f"{posts / (one - start):,.0f} | {posts / (two - start):,.0f}"
        print(f"| `{name}`, {posts:,} posts | {rates} | {(one - start) / (two - start):.2f} | {one / two:.2f} |")


def formats(folder, texts, size):
    sample = list(rows(texts, max(size // 100, 100)))
    reading.write(folder / "sample.jsonl", sample)
    posts = list(read_posts(folder / "sample.jsonl"))
    recognizer = Recognizer(Catalog.load(folder / "films.txt", type="film"))

    def rate(work, *arguments):
        start = time.process_time()
        outcome = work(*arguments)
        return len(sample) / (time.process_time() - start), outcome

    def report(label, speed):
        print(f"| {label} | {speed:,.0f} | {1e6 / speed:.1f} | {speed / model:.1f} |")

    def write(suffix, results):
        render, assemble = format_of(Path(f"out.{suffix}"))
        with (folder / "spool").open("wb") as spool:
            spool.writelines(render(results[at : at + BATCH_POSTS]) for at in range(0, len(results), BATCH_POSTS))
        if assemble:
            with (folder / "whole").open("wb") as file:
                assemble(folder / "spool", file)

    print("| one core | posts a CPU second | µs a post | times the model's rate |\n|---|--:|--:|--:|")
    model, results = rate(list, recognizer.tag_many(posts))
    report("the model (`tag`)", model)
    inputs = {f".{suffix}": (suffix, sample) for suffix in READERS}
    inputs |= {name: ("jsonl", list(map(shape, sample))) for name, shape in PLATFORMS.items()}
    for label, (suffix, records) in inputs.items():
        reading.write(path := folder / f"in.{suffix}", records)
        next(read_posts(path))  # imports are not timed
        speed, count = rate(sum, (1 for _ in read_posts(path)))
        assert count == len(sample), (label, count)
        report(f"read {label}", speed)
    for suffix in WRITERS:
        write(suffix, results[:1])
        report(f"write .{suffix}", rate(write, suffix, results)[0])


def main():
    parts = {"memory": memory, "cores": cores, "formats": formats}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("data"), help="the public data")
    parser.add_argument("--posts", type=int, default=2_000_000, help="the largest run; the others are fractions of it")
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    rng = random.Random(0)
    files = sorted(arguments.data.glob("raw-tweeteval-en/*/*_text.txt"))
    if not files:
        parser.error(f"{arguments.data} does not hold the public data")
    texts = [text for path in files for line in path.read_text("utf-8").split("\n") if (text := line.strip())]
    rng.shuffle(texts)
    with tempfile.TemporaryDirectory() as scratch:
        films = rng.sample(read_catalog(arguments.data, "film"), FILMS)
        Path(scratch, "films.txt").write_text("".join(f"{film.name}\n" for film in films), encoding="utf-8")
        for name in [arguments.only] if arguments.only else parts:
            parts[name](Path(scratch), texts, arguments.posts)
            print()


if __name__ == "__main__":
    main()
