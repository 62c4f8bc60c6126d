"""What is done to each batch, in whichever process has it."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import add
from typing import NamedTuple

from namedrop.posts.post import Post
from namedrop.recognizer import Recognizer
from namedrop.results.formats import Render
from namedrop.results.json_lines import to_json
from namedrop.results.pseudonyms import Pseudonyms


class Totals(NamedTuple):
    posts: int = 0
    posts_with_entities: int = 0
    entities: int = 0
    checksum: int = 0

    def plus(self, other: "Totals") -> "Totals":
        return Totals(*map(add, self, other))


class Done(NamedTuple):
    output: bytes
    tally: Totals


@dataclass(frozen=True)
class Job:
    recognizer: Recognizer
    render: Render
    tag: bool
    """Every entity, or only catalog mentions."""
    resumable: bool = False
    pseudonyms: Pseudonyms | None = None

    def __call__(self, posts: Sequence[Post]) -> Done:
        results = list((self.recognizer.tag_many if self.tag else self.recognizer.find_many)(posts))
        if self.pseudonyms:
            results = list(map(self.pseudonyms, results))
        counts = [len(result.entities) for result in results if result.entities]
        tally = Totals(len(posts), len(counts), sum(counts), checksum(posts) if self.resumable else 0)
        return Done(self.render(results), tally)


def checksum(posts: Iterable[Post]) -> int:
    """By which a resumed run knows its input, a pipe too. It is a sum, so it does not depend on the batches."""
    return sum(map(zlib.crc32, map(to_json, map(tuple, posts))))
