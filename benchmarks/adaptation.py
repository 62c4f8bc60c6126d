"""Adapt the default model to fashion brands: its time, what it learns and forgets, and what self-training adds."""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks.accuracy import MAIN_SETS, f1, table, tagged
from namedrop import Recognizer
from namedrop.evaluation.protocol import SHARED_TYPES
from namedrop.training.neural.adapt import adapt
from recipe.corpora.labelled import read_corpus, read_published, with_open_types


def scores(data: Path, model: Path | str) -> list[str]:
    recognizer = Recognizer(model=model)
    tests = [(read_published(data, "fashion", "test"), ["FASHION_BRAND"])]
    tests += [([*map(with_open_types, read_corpus(data, name, "test"))], SHARED_TYPES) for name in MAIN_SETS]
    return [f1(examples, tagged(recognizer, [each.text for each in examples]), types) for examples, types in tests]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    data = parser.parse_args().data
    posts = read_published(data, "fashion", "train")
    runs = {
        "1,000 posts": (posts[:1000], []),
        "300 posts": (posts[:300], []),
        f"300 posts, and {len(posts) - 300} unlabelled": (posts[:300], [post.text for post in posts[300:]]),
    }
    rows = [["none", "", *scores(data, "default")]]
    with tempfile.TemporaryDirectory() as folder:
        for name, (examples, unlabelled) in runs.items():
            start = time.perf_counter()
            adapt(examples, Path(folder, "model"), unlabelled=unlabelled)
            rows.append([name, f"{time.perf_counter() - start:.0f}", *scores(data, Path(folder, "model"))])
    table("Adapting to fashion brands", ["labels", "seconds", "fashion brands", *MAIN_SETS], rows)


if __name__ == "__main__":
    main()
