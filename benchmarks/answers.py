"""The report at scale, the quality of suggestions, and Spark beside the command."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path

import orjson

from namedrop import Catalog, Entity, Entry, Post, Recognizer, Result
from namedrop.reports.proposals import name_key
from namedrop.reports.sample import sample_posts
from namedrop.reports.suggest import suggest
from namedrop.results.json_lines import json_lines
from recipe.corpora.catalogs import film_gazetteer, read_catalog
from recipe.corpora.labelled import read_corpus
from recipe.corpora.unlabelled import read_unlabelled

PARTS = ("report", "suggest", "spark")
_DROPPED = ("the", "a", "an", "of")
WORDS = "so good just saw with the new trailer tonight and honestly could not stop thinking about it 🍿 again".split()


def timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def command_seconds(*arguments):
    return timed(lambda: subprocess.run([sys.executable, "-m", "namedrop", *map(str, arguments)], check=True))


def invented_results(size):
    """A year of posts with two entities each on average: 36,000 films, and open names with a long tail."""
    chance = random.Random(0)
    films = [Entry(f"Film Number {number}", type="film", year=2020) for number in range(36_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(films) + 1)))
    first = datetime(2024, 1, 1, tzinfo=UTC)
    for number in range(size):
        text, entities = " ".join(chance.choices(WORDS, k=12)), []
        for _ in range(chance.randrange(5)):
            if chance.random() < 0.4:
                entry = chance.choices(films, cum_weights=weights)[0]
                name, kind, match = chance.choice((entry.name, entry.name.lower())), "film", "full"
            else:
                name, entry, match = f"Name {int(size ** chance.random())}", None, None
                kind = chance.choice(("PERSON", "LOCATION", "ORGANIZATION", "URL"))
            score = round(1 - 0.7 * chance.random() ** 3, 3)
            entities.append(Entity(len(text) + 1, len(text) + 1 + len(name), name, kind, score, match, entry))
            text += f" {name} {chance.choice(WORDS)}"
        when = first + timedelta(days=365 * chance.random())
        author = f"user{chance.randrange(size // 3 + 1)}"
        yield Result(Post(text, str(10**18 + number), when, "en", author, chance.random() < 0.2), tuple(entities))


def report(options, folder):
    results, page = folder / "results.jsonl", folder / "report.html"
    with results.open("wb") as file:
        file.writelines(json_lines([result]) for result in invented_results(options.results))
    seconds = command_seconds("report", results, "-o", page, "--timezone", "Europe/Madrid")
    yield (
        f"`report`, {options.results:,} results",
        f"{seconds:.1f} s, {page.stat().st_size / 1e6:.1f} MB",
        "60 s, 10 MB",
    )
    seconds = command_seconds("count", results, "--by", "week", "-o", folder / "counts.csv")
    yield f"`count --by week`, {options.results:,} results", f"{seconds:.1f} s", ""


def suggestions(options, _folder):
    """Every entry that is called what the file's labels call a film is taken out of the gazetteer."""
    examples = read_corpus(options.data, *(("films", "train") if options.train else ("films-unseen", "test")))
    keys = Counter(name_key(each.text[span.start : span.end]) for each in examples for span in each.spans)
    films = []
    for key, _ in keys.most_common():
        if not any(key in film or film in key for film in films):  # a longer or shorter form of one film
            films.append(key)
    # The gazetteer has lost its articles and its "of".
    bare = {
        name_key(" ".join(word for word in each.text[span.start : span.end].lower().split() if word not in _DROPPED))
        for each in examples
        for span in each.spans
    }
    gone = bare | set(keys)
    catalog = Catalog(entry for entry in film_gazetteer(options.data) if name_key(entry.name.split(":")[0]) not in gone)
    found = suggest(sample_posts(Post(example.text) for example in examples), catalog, model=options.model)
    ranks = {name_key(each.name): rank for rank, each in reversed(list(enumerate(found, 1)))}
    file = "TrainFile" if options.train else "TestFile2"
    hits = sum(ranks.get(film, 7) <= 6 for film in films[:4])
    yield f"`suggest`, {file}: its four most mentioned films among the top six", f"{hits} of 4", "4 of 4"
    yield "The ranks of those films", ", ".join(f"{film} {ranks.get(film, 'none')}" for film in films[:4]), ""
    yield "The top suggestions", ", ".join(each.name for each in found[: 30 if options.train else 6]), ""


def workload(options, folder):
    """Distinct tweets, 1,000 films, and the command's rate on one core with its start-up left out."""
    texts = [post.text for post in read_unlabelled(options.data, held_out=True)][: options.posts]
    catalog = Catalog(random.Random(0).sample(read_catalog(options.data, "film"), 1000))
    catalog.save(folder / "films.ndc")
    seconds = []
    for name, part in (("few", texts[:8]), ("posts", texts)):
        posts = folder / f"{name}.jsonl"
        posts.write_bytes(b"".join(orjson.dumps({"id": at, "text": text}) + b"\n" for at, text in enumerate(part)))
        asked = ("-c", folder / "films.ndc", "--model", options.model, "-j", 1, "-q", "-o", folder / "tagged.jsonl")
        seconds.append(command_seconds("tag", posts, *asked))
    return texts, Recognizer(catalog, model=options.model), (len(texts) - 8) / (seconds[1] - seconds[0])


def spark_session():
    from pyspark.sql import SparkSession

    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    return builder.config("spark.ui.showConsoleProgress", "false").getOrCreate()


def spark(options, folder):
    """JSON Lines to JSON Lines in one task slot. The first run starts the worker and warms the JVM."""
    from namedrop.integrations.spark import with_entities

    if hasattr(os, "sched_setaffinity"):  # the JVM must share the worker's core, or its work would be free
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    texts, recognizer, command_rate = workload(options, folder)
    yield f"`namedrop tag --jobs 1`, {len(texts):,} tweets", f"{command_rate:,.0f} posts/s", ""
    with spark_session() as session:
        tagged = with_entities(
            session.read.schema("id string, text string").json(str(folder / "posts.jsonl")), recognizer
        )
        seconds = [timed(lambda: tagged.write.mode("overwrite").json(str(folder / "spark"))) for _ in range(2)]
    rate = len(texts) / seconds[1]
    theirs = [
        orjson.loads(line) for part in (folder / "spark").glob("*.json") for line in part.read_bytes().splitlines()
    ]
    ours = [orjson.loads(line) for line in (folder / "tagged.jsonl").read_bytes().splitlines()]
    same = sum(one["entities"] == other["entities"] for one, other in zip(ours, theirs, strict=True))
    yield "Spark, one core", f"{rate:,.0f} posts/s, {rate / command_rate:.0%} of the command's", "70%"
    yield "Spark's results that equal the command's", f"{same:,} of {len(ours):,}", "all"
    yield "A billion posts at that rate", f"{1e9 / rate / 3600:,.0f} core-hours", ""


def measures(options, folder):
    if "report" in options.parts:
        yield from report(options, folder)
    if "suggest" in options.parts:
        yield from suggestions(options, folder)
    if "spark" in options.parts:
        yield from spark(options, folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--results", type=int, default=1_000_000, help="for the report")
    parser.add_argument("--posts", type=int, default=20_000, help="for the rates")
    parser.add_argument("--model", default="default")
    parser.add_argument("--train", action="store_true", help="measure suggestions on the training file, to develop")
    options = parser.parse_args()
    print("| Measure | Result | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for row in measures(options, Path(folder)):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
