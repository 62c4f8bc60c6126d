"""The whole command's speed on one core, beside spaCy in the same run. Linux only. Prints Markdown tables."""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from benchmarks import peers
from benchmarks.accuracy import table
from namedrop import Catalog, Recognizer
from namedrop.models.base import Query
from namedrop.models.folder import load_model
from namedrop.recognizer import BATCH_POSTS
from namedrop.text.tokens import Tokens
from recipe.corpora.catalogs import read_catalog
from recipe.corpora.unlabelled import read_unlabelled

REPEATS = 3
SLOW_POSTS = {"spaCy trf": 300, "accurate": 1500, peers.BERT: 300, "spaCy sm": 10_000, "spaCy lg": 3000}
# A child inherits its parent's peak memory, so a small process starts the command and reports on it.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def run(*arguments: object, repeats: int = REPEATS) -> tuple[float, float]:
    """The median seconds of a namedrop command, and its peak memory in MB."""
    command = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "namedrop", *map(str, arguments)]
    runs = [tuple(map(float, subprocess.check_output(command).split())) for _ in range(repeats)]
    return statistics.median(seconds for seconds, _ in runs), max(memory for _, memory in runs)


def command_rate(folder: Path, texts: list[str], *arguments: object, repeats: int = REPEATS) -> tuple[float, float]:
    """Posts a second from JSON Lines to JSON Lines, without the time that one post takes, and peak memory."""
    timings = []
    for chosen in (texts[:1], texts):
        (folder / "posts.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in chosen))
        timings.append(run(arguments[0], folder / "posts.jsonl", "--jobs", 1, *arguments[1:], repeats=repeats))
    return (len(texts) - 1) / (timings[1][0] - timings[0][0]), timings[1][1]


def peer_rate(peer: str, texts: list[str]) -> float:
    tag = peers.load(peer)
    tag(texts[-20:])
    start = time.perf_counter()
    tag(texts[: SLOW_POSTS[peer]])
    return SLOW_POSTS[peer] / (time.perf_counter() - start)


def encoder_rate(texts: list[str]) -> float:
    """The rate if the ONNX session were all there is."""
    model = load_model("default")
    session, spent = model._session, []

    class Timed:
        def run(self, *arguments):
            start = time.perf_counter()
            answers = session.run(*arguments)
            spent.append(time.perf_counter() - start)
            return answers

    model._session = Timed()
    for start in range(0, len(texts), BATCH_POSTS):
        model.run([Query(Tokens(text)) for text in texts[start : start + BATCH_POSTS]])
    return len(texts) / sum(spent)


def single_call_share(one: Callable, many: Callable, texts: list[str]) -> float:
    """The rate of one Python call a post, as a share of the rate of one call for all. Each gets half of the posts."""
    list(many(texts[:200]))
    start = time.perf_counter()
    list(many(texts[200::2]))
    middle = time.perf_counter()
    list(map(one, texts[201::2]))
    return (middle - start) / (time.perf_counter() - middle)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--peers", nargs="*", default=["spaCy lg", "spaCy trf", peers.BERT], help="besides spaCy sm")
    parser.add_argument("--accurate", action="store_true", help="time the accurate model too")
    parser.add_argument("--released", type=Path, help="the src folder of another commit, to time beside this one")
    options = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ["OMP_NUM_THREADS"] = "1"
    texts = [post.text for post in read_unlabelled(options.data, held_out=True)]
    random.Random(0).shuffle(texts)
    texts = texts[:20_000]
    films = read_catalog(options.data, "film")
    few_films = random.Random(0).sample(films, 1000)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        Catalog(few_films).save(folder / "few.catalog")
        Catalog(films).save(folder / "all.catalog")
        rates = {peer: (peer_rate(peer, texts), None) for peer in ("spaCy sm", *options.peers)}
        commands = {
            "`tag`": ["tag"],
            "`find`, 1,000 films": ["find", "--catalog", folder / "few.catalog"],
            "`find`, 36,000 films": ["find", "--catalog", folder / "all.catalog"],
        }
        for title, arguments in commands.items():
            rates[title] = command_rate(folder, texts, *arguments)
            if options.released:
                with patch.dict(os.environ, PYTHONPATH=str(options.released), ORT_DISABLE_TELEMETRY="1"):
                    rates[f"{title}, released"] = command_rate(folder, texts, *arguments)
        rates["the encoder alone"] = (encoder_rate(texts), None)
        if options.accurate:
            rates["`tag --model accurate`"] = command_rate(
                folder, texts[: SLOW_POSTS["accurate"]], "tag", "--model", "accurate"
            )
    rows = [
        [name, f"{rate:,.0f}", f"{rate / rates['spaCy sm'][0]:.2f}", f"{memory:.0f}" if memory else ""]
        for name, (rate, memory) in rates.items()
    ]
    table("One core", ["system", "posts a second", "times spaCy sm", "peak MB"], rows)
    share = rates["`tag`"][0] / rates["the encoder alone"][0]
    print(f"\n`tag` runs at {share:.0%} of the encoder's rate.")
    tagger, finder = Recognizer(), Recognizer(few_films)
    for name, one, many in (("tag", tagger.tag, tagger.tag_many), ("find", finder.find, finder.find_many)):
        print(
            f"One `{name}` call a post runs at {single_call_share(one, many, texts[:8000]):.0%} of the rate for many."
        )
    print(f"`tag --text` takes {run('tag', '--text', 'landed in Berlin at 8pm')[0]:.2f} s from start to end.")


if __name__ == "__main__":
    main()
