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
    """Counts over some posts, and the checksum of those posts."""

    posts: int = 0
    posts_with_entities: int = 0
    entities: int = 0
    checksum: int = 0

    def plus(self, other: "Totals") -> "Totals":
        """Return the sum of both totals, field by field."""
        return Totals(*map(add, self, other))


class BatchOutput(NamedTuple):
    """A batch's rendered results and its totals."""

    output: bytes
    tally: Totals


@dataclass(frozen=True)
class Job:
    """The work on one batch: recognize its posts, apply any pseudonyms, and render the results."""

    recognizer: Recognizer
    render: Render
    tag: bool
    """Whether to find every entity, and not only catalog mentions."""
    resumable: bool = False
    pseudonyms: Pseudonyms | None = None

    def __call__(self, posts: Sequence[Post]) -> BatchOutput:
        results = list((self.recognizer.tag_many if self.tag else self.recognizer.find_many)(posts))
        if self.pseudonyms:
            results = list(map(self.pseudonyms, results))
        counts = [len(result.entities) for result in results if result.entities]
        tally = Totals(len(posts), len(counts), sum(counts), checksum(posts) if self.resumable else 0)
        return BatchOutput(self.render(results), tally)


def checksum(posts: Iterable[Post]) -> int:
    """Return the checksum by which a resumed run recognizes its input, even from a pipe.

    It is a sum, so it does not depend on how the posts are batched.
    """
    return sum(map(zlib.crc32, map(to_json, map(tuple, posts))))
