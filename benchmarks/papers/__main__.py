"""Regenerate the tables of docs/papers.md, as Markdown."""

import argparse
import sys
from importlib import import_module
from pathlib import Path

from namedrop import NamedropError

PAPERS = {"nerit": "Nerit", "targetable": "Ashwini and Choi"}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public corpora")
    parser.add_argument("--paper", choices=PAPERS, help="only this paper's tables")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the word vectors from one run to the next")
    arguments = parser.parse_args()
    options = {"targetable": {"cache": arguments.cache}}
    try:
        for paper in [arguments.paper] if arguments.paper else PAPERS:
            print(f"## {PAPERS[paper]}", end="\n\n", flush=True)
            for table in import_module(f"benchmarks.papers.{paper}").tables(arguments.data, **options.get(paper, {})):
                print(table, end="\n\n", flush=True)
    except (NamedropError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
