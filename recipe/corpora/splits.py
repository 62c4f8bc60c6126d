"""Every labelled corpus by name, with test posts kept out of dev, and both kept out of training."""

from functools import cache
from pathlib import Path

from namedrop.labels.example import Example
from namedrop.text.span import NAME_TYPES
from namedrop.training.written import Group, read_written
from recipe.corpora.field import read_lists
from recipe.corpora.labelled import CORPORA, read_corpus
from recipe.corpora.overlap import letters
from recipe.corpora.streams import texts_by_reference
from recipe.corpora.tagged import TAGGED, read_tagged


def language_of(name: str) -> str:
    """Return a corpus's language."""
    return name.removeprefix("posts-") if name in TAGGED else CORPORA[name].language


def labelled_types(name: str) -> tuple[str, ...]:
    """Return the open types that a corpus marks wherever they occur."""
    return NAME_TYPES if name in TAGGED else CORPORA[name].labelled


@cache
def read_split(data: Path, name: str, split: str) -> list[Example]:
    """Read a test split whole, or another split without repeats and without the posts that it must not share."""
    examples = _read_whole(data, name, split)
    if split == "test":
        return examples
    distinct = {letters(example.text): example for example in examples}
    return [example for key, example in distinct.items() if key not in reserved_posts(data, split)]


def read_written_split(data: Path, split: str) -> list[Group]:
    """Read the model-written train or dev posts, without those that they must not share."""
    reserved = reserved_posts(data, split)
    return [
        group._replace(posts=[post for post in group.posts if letters(post.text) not in reserved])
        for group in read_written(split)
    ]


@cache
def reserved_posts(data: Path, split: str = "train") -> frozenset[str]:
    """Return the `letters` of the posts that `train` or `dev` must not hold."""
    later, field_use = ("dev", "dev") if split == "train" else ("test", "blind")
    texts = [
        *(example.text for name in (*CORPORA, *TAGGED) for example in _read_whole(data, name, later)),
        *(post.text for group in read_written(later) for post in group.posts),
        *(post.text for test in read_lists(field_use) for post in test.labelled_posts(texts_by_reference(data))),
    ]
    return frozenset(map(letters, texts)) | (reserved_posts(data, "dev") if split == "train" else frozenset())


@cache
def _read_whole(data: Path, name: str, split: str) -> list[Example]:
    return (read_tagged if name in TAGGED else read_corpus)(data, name, split)
