"""Precision and recall of whole public catalogs on ordinary tweets that were kept out of training.

A seeded sample of each catalog's mentions, and one of its rejected candidates, is looked up in
`false_alarms.tsv`, whose verdicts are model-labelled. `--unlabelled FILE` writes the rows that still need one.
"""

import argparse
import csv
import zlib
from pathlib import Path

from namedrop import Catalog, Recognizer
from namedrop.text.span import overlap
from recipe.corpora.catalogs import read_catalog
from recipe.corpora.unlabelled import read_unlabelled

LABELS = Path(__file__).with_suffix(".tsv")
KINDS = ("film", "tv", "song", "game")
POSTS = 20_000
SAMPLE = 200
# Nearly all rejected candidates are plain words with tiny scores, so the doubtful ones are sampled apart.
DOUBTFUL = 0.03


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--model", default="default")
    parser.add_argument("--unlabelled", type=Path)
    options = parser.parse_args()
    posts = sorted(read_unlabelled(options.data, held_out=True), key=lambda post: zlib.crc32(post.reference.encode()))[
        :POSTS
    ]
    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = {tuple(row[:4]): row[4] == "1" for row in list(csv.reader(file, delimiter="\t"))[1:]}

    missing = []
    print("| catalog | names | mentions | precision | recall |\n| --- | --- | --- | --- | --- |")
    for kind in KINDS:
        catalog = Catalog(read_catalog(options.data, kind))
        results = Recognizer(catalog, model=options.model, explain=True).find_many(post.text for post in posts)
        strata = {"accepted": [], "doubtful": [], "plain": []}
        for post, result in zip(posts, results, strict=True):
            for found, outcome in result.candidates:
                if outcome == "accepted" or not any(
                    overlap(each.start, each.end, found.start, found.end) for each in result.entities
                ):
                    stratum = outcome if outcome == "accepted" else "doubtful" if found.score >= DOUBTFUL else "plain"
                    marked = f"{post.text[: found.start]}[[{found.text}]]{post.text[found.end :]}"
                    strata[stratum].append(
                        ((post.reference, str(found.start), str(found.end), kind), found.entry.name, marked)
                    )
        shares = {}
        for name, rows in strata.items():
            sample = sorted(rows, key=lambda row: zlib.crc32(" ".join(row[0]).encode()))[
                : SAMPLE if name == "accepted" else SAMPLE // 2
            ]
            missing += [(*key, entry, " ".join(marked.split())) for key, entry, marked in sample if key not in labels]
            shares[name] = sum(labels.get(row[0], False) for row in sample) / max(len(sample), 1)
        true = {name: shares[name] * len(rows) for name, rows in strata.items()}
        figures = f"{100 * shares['accepted']:.1f} | {100 * true['accepted'] / (sum(true.values()) or 1):.0f}"
        is_labelled = all(row[3] != kind for row in missing)
        figures = figures if is_labelled else "needs labels | "
        print(f"| {kind} | {len(catalog):,} | {len(strata['accepted'])} | {figures} |")
    if options.unlabelled:
        options.unlabelled.write_text("".join("\t".join(row) + "\n" for row in missing), encoding="utf-8")


if __name__ == "__main__":
    main()
