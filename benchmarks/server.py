"""`namedrop serve` on loopback: latency, rate beside the command's, catalog changes under load, and a large review."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import numpy as np

from benchmarks.accuracy import table
from benchmarks.speed import command_rate
from namedrop import Catalog
from recipe.corpora.catalogs import read_catalog
from recipe.corpora.unlabelled import read_unlabelled

BATCH = 1000
PAIR = ("Zorblax Rising", "Quendrith Falls")
"""Invented names, which are added and removed together."""


@contextmanager
def service(*arguments: object) -> Iterator[int]:
    """Yields its port."""
    command = [sys.executable, "-m", "namedrop", "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            for line in process.stderr:
                if line.startswith("Serving on"):
                    break
            else:
                sys.exit(line)
            yield int(line.split()[2].rpartition(":")[2])
        finally:
            process.terminate()


def connect(port: int) -> closing[HTTPConnection]:
    return closing(HTTPConnection("127.0.0.1", port, timeout=120))


def ask(connection: HTTPConnection, method: str, path: str, body: object = None) -> bytes:
    encoded = None if body is None else json.dumps(body).encode()
    connection.request(method, path, encoded, {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer = response.read()
    if response.status != 200:
        raise RuntimeError(f"{response.status} {answer.decode()}")
    return answer


def in_milliseconds(seconds: list[float]) -> list[str]:
    return [f"{1000 * value:.1f}" for value in np.percentile(seconds, [50, 99, 100])]


def latencies(port: int, task: str, texts: list[str]) -> list[float]:
    """One client, which pauses between requests."""
    seconds = []
    with connect(port) as connection:
        for text in texts:
            start = time.perf_counter()
            ask(connection, "POST", f"/{task}", {"text": text})
            seconds.append(time.perf_counter() - start)
            time.sleep(0.002)
    return seconds


def rate(port: int, path: str, bodies: list[dict], posts: int, clients: int) -> float:
    def send(share: int) -> None:
        with connect(port) as connection:
            for body in bodies[share::clients]:
                ask(connection, "POST", path, body)

    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(send, range(clients)))
    return posts / (time.perf_counter() - start)


def under_changes(port: int, texts: list[str], requests: int) -> Counter[str]:
    """Readers ask for both names, in one post or at the two ends of a batch that takes several slices."""
    one, far_apart = [" and ".join(PAIR)], [PAIR[0], *(texts * 2100)[:2100], PAIR[1]]

    def read(posts: list[str], times: int) -> Counter[str]:
        counts: Counter[str] = Counter()
        with connect(port) as connection:
            for _ in range(times):
                try:
                    results = json.loads(ask(connection, "POST", "/find/batch?threshold=0", {"posts": posts}))[
                        "results"
                    ]
                except (RuntimeError, OSError):
                    counts["failed"] += 1
                    continue
                found = sum(entity["entry"]["name"] in PAIR for result in results for entity in result["entities"])
                counts[("neither name", "half-updated", "both names")[found]] += 1
        return counts

    changes = Counter({"changes": 0, "both names": 0, "neither name": 0, "half-updated": 0, "failed": 0})
    with ThreadPoolExecutor(4) as pool, connect(port) as connection:
        readers = [pool.submit(read, *load) for load in [(one, requests)] * 3 + [(far_apart, max(requests // 50, 2))]]
        while changes["changes"] < requests and not all(reader.done() for reader in readers):
            ask(connection, "POST", "/catalog", {"entries": [{"name": name, "id": name[0]} for name in PAIR]})
            ask(connection, "DELETE", "/catalog?id=Z&id=Q")
            changes["changes"] += 2
    for reader in readers:
        changes.update(reader.result())
    return changes


def large_review(folder: Path, texts: list[str], posts: int) -> list[str]:
    """Each post gets one made-up span, on its number."""
    scores = random.Random(0)
    with (folder / "results.jsonl").open("w") as file:
        for number in range(posts):
            entity = {"start": 0, "end": len(str(number)), "type": "film", "score": scores.random()}
            entity |= {"match": "full", "entry": {"id": str(number % 5000), "name": "A film"}}
            record = {"id": str(number), "text": f"{number} {texts[number % len(texts)]}", "entities": [entity]}
            file.write(json.dumps(record) + "\n")
    start, seconds = time.perf_counter(), []
    with service("--review", folder / "results.jsonl") as port, connect(port) as connection:
        view = json.loads(ask(connection, "GET", "/review"))
        opening = time.perf_counter() - start
        for _ in range(min(posts, 100)):
            step = {"post": view["post"]["key"], "action": "accept", "span": view["post"]["spans"][0]}
            start = time.perf_counter()
            view = json.loads(ask(connection, "POST", "/review", step))
            seconds.append(time.perf_counter() - start)
    return [f"{posts:,}", f"{opening:.1f}", *in_milliseconds(seconds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--posts", type=int, default=5000, help="for tag's rate; find gets four times as many")
    parser.add_argument("--jobs", type=int, default=1, help="for the service and the command alike")
    parser.add_argument("--review-posts", type=int, default=100_000)
    options = parser.parse_args()
    texts = [post.text for post in read_unlabelled(options.data, held_out=True)]
    random.Random(0).shuffle(texts)
    singles = texts[-(options.posts // 5) :]

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        Catalog(random.Random(0).sample(read_catalog(options.data, "film"), 1000)).save(folder / "films.ndc")
        settings = ("--catalog", folder / "films.ndc", "--jobs", options.jobs)
        waits, rates = [], []
        with service(*settings) as port:
            for task, chosen in (("tag", texts[: options.posts]), ("find", texts[: 4 * options.posts])):
                waits.append([f"`/{task}`", len(singles), *in_milliseconds(latencies(port, task, singles))])
                batches = [{"posts": chosen[start : start + BATCH]} for start in range(0, len(chosen), BATCH)]
                batched = rate(port, f"/{task}/batch", batches, len(chosen), options.jobs + 1)
                apart = rate(port, f"/{task}", [{"text": text} for text in singles], len(singles), 32)
                command = command_rate(folder, chosen, task, *settings)[0]
                rates.append([task, f"{command:,.0f}", f"{batched:,.0f}", f"{batched / command:.0%}", f"{apart:,.0f}"])
            changes = under_changes(port, texts[:2100], options.posts // 10)
        review = large_review(folder, texts, options.review_posts)

    spread = ["median ms", "99th percentile ms", "slowest ms"]
    table("Single posts at light load", ["route", "requests", *spread], waits)
    columns = ["task", "the command", f"batches of {BATCH:,}", "share of the command's", "single posts, 32 clients"]
    table(f"Posts a second with --jobs {options.jobs}", columns, rates)
    table("Answers while the catalog changes", list(changes), [list(changes.values())])
    table("A review, and each judgement in it", ["posts", "seconds to open", *spread], [review])


if __name__ == "__main__":
    main()
