"""How a large catalog builds, opens, runs and takes a new name.

The names are the public catalogs' titles, and then copies of them with words swapped for other titles' words,
so lengths, subtitles and sequel numbers are as in real lists. Each step runs in a process of its own.
"""

import argparse
import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from namedrop import Catalog, Recognizer
from namedrop.catalog.store import editing
from namedrop.cli.main import main as namedrop
from recipe.corpora.catalogs import PUBLIC_KINDS, read_catalog
from recipe.corpora.unlabelled import read_unlabelled

ADDITIONS = 1_000


def many_names(data: Path, count: int) -> dict[str, str]:
    """Names with their kinds, the real ones first."""
    real = [(entry.name, entry.type) for kind in PUBLIC_KINDS for entry in read_catalog(data, kind)]
    rng = random.Random(0)
    rng.shuffle(real)
    words = [word for name, _ in real for word in name.split() if word.isalpha() and len(word) > 3]
    names = dict(real[:count])
    while len(names) < count:
        name, kind = rng.choice(real)
        swapped = (rng.choice(words) if word.isalpha() and len(word) > 3 else word for word in name.split())
        names[" ".join(swapped)] = kind
    return names


def write_inputs(folder: Path, args: argparse.Namespace) -> dict[str, float]:
    rng = random.Random(0)
    rows = iter(many_names(args.data, args.names + ADDITIONS).items())
    with (folder / "names.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "title", "type", "year"])
        writer.writerows((f"n{n}", *row, rng.randrange(1930, 2026)) for n, row in enumerate(islice(rows, args.names)))
    (folder / "new.json").write_text(json.dumps([name for name, _ in rows]))
    posts = read_unlabelled(args.data, held_out=True)[: args.posts]
    (folder / "posts.json").write_text(json.dumps([post.text for post in posts]))
    return {}


def build(folder: Path, args: argparse.Namespace) -> dict[str, float]:
    start, cpu = time.perf_counter(), time.process_time()
    namedrop(["catalog", "build", str(folder / "names.csv"), "-o", str(folder / "names.ndc")], standalone_mode=False)
    return {"seconds": time.perf_counter() - start, "cpu": time.process_time() - cpu, "memory": peak_megabytes()}


def run(folder: Path, args: argparse.Namespace) -> dict[str, float]:
    start = time.perf_counter()
    catalog = Catalog.load(folder / "names.ndc")
    figures = {"open": time.perf_counter() - start}

    posts = json.loads((folder / "posts.json").read_text())
    recognizer = Recognizer(catalog)
    start = time.perf_counter()
    done = sum(1 for _ in recognizer.find_many(posts))
    figures |= {"rate": done / (time.perf_counter() - start), "posts": done, "memory": peak_megabytes()}

    seconds = []
    for name in json.loads((folder / "new.json").read_text()):
        start = time.perf_counter()
        catalog.add(name, type="film")
        seconds.append(time.perf_counter() - start)
    seconds.sort()
    return figures | {
        "median": seconds[len(seconds) // 2],
        "p99": seconds[len(seconds) * 99 // 100],
        "worst": seconds[-1],
    }


def edit(folder: Path, args: argparse.Namespace) -> dict[str, float]:
    start = time.perf_counter()
    with editing(folder / "names.ndc") as catalog:
        catalog.add("A Name Added Today")
    return {"seconds": time.perf_counter() - start}


STEPS = {step.__name__: step for step in (write_inputs, build, run, edit)}


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the public data folder")
    parser.add_argument("--names", type=int, default=1_000_000)
    parser.add_argument("--posts", type=int, default=3_000)
    parser.add_argument("--step", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.step:
        print(json.dumps(STEPS[args.step[0]](Path(args.step[1]), args)))
        return
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "benchmarks.scale_catalog", *sys.argv[1:], "--step"]
        _, built, ran, edited = (json.loads(subprocess.check_output([*command, step, folder])) for step in STEPS)
        size = Path(folder, "names.ndc").stat().st_size
    print(f"| {args.names:,} names | measured | target, for a million |\n|---|---|---|")
    for row in (
        ("Build from CSV and save", f"{built['seconds']:.1f} s ({built['cpu']:.1f} s of CPU)", "20 s"),
        ("Peak memory, building", f"{built['memory']:.0f} MB", ""),
        ("File size", f"{size / 1e6:.0f} MB", ""),
        ("Open", f"{ran['open']:.2f} s", "1 s"),
        (f"Peak memory, `find` on {ran['posts']:,} posts", f"{ran['memory']:.0f} MB", "1,000 MB"),
        ("`find`", f"{ran['rate']:,.0f} posts/s", ""),
        (f"Add a name, median of {ADDITIONS:,}", f"{ran['median'] * 1e3:.2f} ms", "5 ms"),
        ("Add a name, 99th percentile", f"{ran['p99'] * 1e3:.2f} ms", ""),
        ("Add a name, slowest", f"{ran['worst'] * 1e3:.2f} ms", ""),
        ("Add a name to the file", f"{edited['seconds']:.2f} s", ""),
    ):
        print("| " + " | ".join(row) + " |")


if __name__ == "__main__":
    main()
