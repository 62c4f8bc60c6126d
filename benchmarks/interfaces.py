"""Posts a second for `tag` through each interface, by kind of post and size of catalog, on one core. Linux only.

Start-up is left out. Each interface meets a fresh model and catalog, so that no other has filled their caches.
"""

import argparse
import json
import os
import shutil
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pandas
import spacy

from benchmarks.accuracy import table
from benchmarks.answers import spark_session, timed
from benchmarks.scale_catalog import many_names
from benchmarks.server import ask, connect, service
from benchmarks.speed import command_rate
from namedrop import Catalog, Entry, Recognizer
from namedrop.integrations.frames import mentions
from namedrop.integrations.spark import with_entities
from namedrop.models.folder import DEFAULT_FOLDER
from recipe.corpora.labelled import read_corpus
from recipe.corpora.splits import read_split
from recipe.corpora.unlabelled import read_unlabelled

WARM_UP = ["watching Frozen in Madrid at 8pm, call +34 612 345 678"]


def inputs(data: Path) -> dict[str, list[str]]:
    def texts(corpus: str, *splits: str) -> list[str]:
        return list(dict.fromkeys(each.text for split in splits for each in read_corpus(data, corpus, split)))

    comments = texts("fashion", "train", "test")
    return {
        "tweets": [post.text for post in read_unlabelled(data, held_out=True)][::10][:2000],
        "long Reddit comments": sorted(comments, key=len)[-300:],
        "Spanish": texts("xlime-es", "test")[:2000],
        "Chinese": texts("weibo", "train")[:600],
        "Arabic": [each.text for each in read_split(data, "posts-ar", "train")][:1000],
        "Korean": [each.text for each in read_split(data, "posts-ko", "train")][:1000],
    }


@contextmanager
def python_many(catalog: Path, model: Path):
    recognizer = Recognizer(Catalog.load(catalog), model=model)
    yield lambda texts: list(recognizer.tag_many(texts))


@contextmanager
def python_one(catalog: Path, model: Path):
    recognizer = Recognizer(Catalog.load(catalog), model=model)
    yield lambda texts: list(map(recognizer.tag, texts))


@contextmanager
def server(catalog: Path, model: Path):
    with service("--catalog", catalog, "--model", model, "--jobs", 1) as port, connect(port) as connection:
        yield lambda texts: [
            ask(connection, "POST", "/tag/batch", {"posts": texts[at : at + 1000]}) for at in range(0, len(texts), 1000)
        ]


@contextmanager
def spacy_pipe(catalog: Path, model: Path):
    nlp = spacy.blank("xx")
    nlp.add_pipe("namedrop", config={"catalog": str(catalog), "model": str(model)})
    yield lambda texts: list(nlp.pipe(texts))


@contextmanager
def data_frame(catalog: Path, model: Path):
    recognizer = Recognizer(Catalog.load(catalog), model=model)
    yield lambda texts: mentions(pandas.Series(texts), recognizer)


@contextmanager
def spark(session, catalog: Path, model: Path):
    posts = catalog.with_name("spark.jsonl")
    recognizer = Recognizer(Catalog.load(catalog), model=model)

    def run(texts: list[str]) -> None:
        posts.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        tagged = with_entities(session.read.schema("text string").json(str(posts)), recognizer)
        tagged.write.mode("overwrite").json(str(catalog.with_name("tagged")))

    yield run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--names", type=int, nargs="+", default=[10, 100_000, 1_000_000])
    options = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    posts, names = inputs(options.data), list(many_names(options.data, max(options.names)).items())
    rows = []
    with tempfile.TemporaryDirectory() as scratch, spark_session() as session:
        folder, catalog = Path(scratch), Path(scratch, "names.ndc")
        interfaces = {
            "Python, many": python_many, "Python, one": python_one, "server": server, "spaCy": spacy_pipe,
            "pandas": data_frame, "Spark": partial(spark, session),
        }  # fmt: skip
        for size in options.names:
            Catalog(Entry(name, type=kind) for name, kind in names[:size]).save(catalog)
            columns = [[command_rate(folder, own, "tag", "-c", catalog, repeats=1)[0] for own in posts.values()]]
            for title, interface in interfaces.items():
                with interface(catalog, shutil.copytree(DEFAULT_FOLDER, folder / f"{title}{size}")) as run:
                    run(WARM_UP)
                    idle = timed(partial(run, WARM_UP))
                    columns.append([len(own) / (timed(partial(run, own)) - idle) for own in posts.values()])
            rows += [
                [f"{size:,}", title, *(f"{rate:,.0f}" for rate in rates)]
                for title, *rates in zip(posts, *columns, strict=True)
            ]
    table("Interfaces", ["names", "posts", "command", *interfaces], rows)
    for title, own in posts.items():
        print(f"\n{title}: {len(own):,} posts of {sum(map(len, own)) / len(own):.0f} characters on average", end="")
    print()


if __name__ == "__main__":
    main()
