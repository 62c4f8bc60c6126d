"""Measure the grouping of open entities on tweets whose names are linked to Wikipedia, and its time and memory.

The tweets are tagged and grouped as `namedrop count` does it, one collection at a time. A mention is scored if the
tagger found a linked span exactly. The rules were written on Microposts and Mena. Brian is for testing only.
"""

import argparse
import random
import resource
import string
import time
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from math import comb
from pathlib import Path
from xml.etree import ElementTree

from namedrop import Entity, Post, Recognizer, Result
from namedrop.reports.forms import SIGNS
from namedrop.reports.study import Study
from namedrop.text.fold import fold

COLLECTIONS = {
    "microposts": "Microposts2014_Collection_train.xml",
    "mena": "Mena Collection.xml",
    "brian": "Brian Collection.xml",
}


def linked_tweets(path: Path) -> Iterator[tuple[str, dict[tuple[int, int], str]]]:
    """Yield each text with the page of each linked span. Spans with a wrong offset or no page are left out."""
    for tweet in ElementTree.parse(path).iter("Tweet"):
        text, pages = tweet.findtext("TweetText", ""), {}
        for mention in tweet.iter("Mention"):
            written, page = mention.findtext("Text", ""), mention.findtext("Entity", "")
            start = int(mention.findtext("StartIndx", "0"))
            if written and text.startswith(written, start) and page.startswith("http"):
                pages[start + (written[0] in SIGNS), start + len(written)] = page.rsplit("/", 1)[-1]
        yield text, pages


def scored_mentions(path: Path) -> list[tuple[str, str, int]]:
    """Return the page, the folded spelling and the row of each linked mention that is counted."""
    tweets = list(linked_tweets(path))
    mentions = Study().mentions(Recognizer().tag_many(text for text, _ in tweets))
    spans = zip(*(each.tolist() for each in (mentions.post, mentions.start, mentions.end, mentions.name)), strict=True)
    return [
        (page, fold(tweets[post][0][start:end]), name)
        for post, start, end, name in spans
        if mentions.names[name].tier == 1 and (page := tweets[post][1].get((start, end)))
    ]


def pairs(keys: Iterable[Hashable]) -> int:
    """Count the pairs of mentions that have the same key."""
    return sum(comb(size, 2) for size in Counter(keys).values())


def accuracy(name: str, path: Path) -> None:
    """Print the precision of all pairs, and the precision and recall of those that are spelled differently."""
    found = scored_mentions(path)
    together, right = pairs(row for *_, row in found), pairs((page, row) for page, _, row in found)
    joined, rightly_joined = together - pairs(each[1:] for each in found), right - pairs(found)
    apart = pairs(page for page, *_ in found) - pairs(each[:2] for each in found)
    print(
        f"{name}: {len(found):,} mentions. Of {together:,} pairs put together, {right / together:.1%} are one thing"
        f" ({rightly_joined / max(joined, 1):.1%} of the {joined:,} with different spellings)."
        f" Of {apart:,} true pairs with different spellings, {rightly_joined / apart:.1%} are joined."
    )


def invented_results(size: int) -> Iterator[Result]:
    """Yield posts that each name one of 200,000 people, a few of them often, in full or by surname."""
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=7)).title() for _ in range(202_000)]
    for number in range(size):
        person = int(200_000 ** chance.random())
        name = words[person] if number % 2 else f"{words[-1 - person % 2_000]} {words[person]}"
        yield Result(Post(f"{name} spoke", str(number)), (Entity(0, len(name), name, "PERSON", 0.9),))


def scale() -> None:
    """Print the processor time and the peak memory for growing numbers of results, with the time to invent them."""
    for size in (250_000, 1_000_000):
        started = time.process_time()
        mentions = Study().mentions(invented_results(size))
        seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{size:,} results, {len(mentions.spellings):,} spellings: {seconds:.1f} s, {peak:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds tweet-linking")
    parser.add_argument("--parts", nargs="+", choices=[*COLLECTIONS, "scale"], default=["microposts", "mena"])
    arguments = parser.parse_args()
    for part in arguments.parts:
        if part == "scale":
            scale()
        else:
            accuracy(part, arguments.data / "tweet-linking" / COLLECTIONS[part])
