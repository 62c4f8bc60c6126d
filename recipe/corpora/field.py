"""Lists as users type them, each with the streams of real posts that it is tried on.

A field test is such a list with labels that say which entries each of a sample of posts names. A training
list has verdicts on a sample of its hits. All labels are model-labelled.
"""

import random
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import regex

from namedrop.catalog.entry import Entry
from namedrop.text.tokens import UNSPACED
from recipe.corpora import OWN_DATA
from recipe.corpora.catalogs import whole_catalog
from recipe.corpora.overlap import letters
from recipe.corpora.streams import read_streams

POSTS_PER_ENTRY = 12
_WHOLE_CATALOG_POSTS = 400
_LONGEST_POST = 700
_LONGEST_INITIALS = 5
_LINK = regex.compile(r"(?:https?://|www\.)\S+")


class LabelledPost(NamedTuple):
    """A post, with the entries that it names."""

    reference: str
    text: str
    named: frozenset[str]
    unclear: frozenset[str]
    """The entries that count neither for nor against a system."""


class LabelledHit(NamedTuple):
    """A candidate in a post, with its label."""

    reference: str
    start: int
    end: int
    entry: str
    """The entry's name."""
    is_true: bool
    weight: float
    """How many hits it stands for: most of a whole catalog's are plain words, and few of those were drawn.

    A hit that was drawn for being doubtful stands for none.
    """


@dataclass(frozen=True)
class NameList:
    """A list of names as its user would type it, and how the project uses it."""

    path: Path
    about: str
    use: str
    """`train`, `dev` or `blind`."""
    kind: str
    streams: Sequence[str]
    entries: Sequence[Mapping[str, Any]] = ()
    """Each has a `name`, the other `spellings` that a careful keyword search would add, and the user's columns."""
    catalog: str = ""
    """The public catalog that stands in place of `entries`."""
    size: int | None = None
    """How many of the catalog's entries to take, at random. By default, all."""

    @property
    def name(self) -> str:
        """The name of the list's file."""
        return self.path.stem

    def typed_entries(self, data: Path) -> list[Entry]:
        """Return the list as its user would give it, with no kind and without the other spellings."""
        if self.catalog:
            whole = whole_catalog(data, self.catalog)
            return whole if self.size is None else random.Random(self.name).sample(whole, self.size)
        entries = []
        for row in self.entries:
            meta = {column: cell for column, cell in row.items() if column not in ("name", "spellings", "year")}
            entries.append(Entry(row["name"], year=row.get("year"), meta=meta))
        return entries

    def keyword_hits(self, text: str, *, with_spellings: bool = True) -> Iterator[tuple[str, int, int]]:
        """Yield the entry's name, the start and the end of each hit of a keyword search."""
        text = _LINK.sub(lambda link: " " * len(link[0]), text)
        for name, patterns in self._patterns.items():
            yield from ((name, found.start(), found.end()) for found in patterns[with_spellings].finditer(text))

    @cached_property
    def _patterns(self) -> dict[str, tuple[regex.Pattern[str], regex.Pattern[str]]]:
        patterns = {}
        for row in self.entries:
            typed = [row[column] for column in ("name", "ticker", "symbol", "handle") if column in row]
            patterns[row["name"]] = _keywords(typed), _keywords([*typed, *row.get("spellings", ())])
        return patterns

    def draw(self, data: Path) -> dict[str, str]:
        """Draw a dozen posts that hold some spelling of each entry or, for a whole catalog, any posts."""
        posts = {letters(post.text): post for post in read_streams(data, self.streams)}
        pool = [post for post in posts.values() if len(post.text) <= _LONGEST_POST]
        random.Random(self.name).shuffle(pool)
        if self.catalog:
            return {post.reference: post.text for post in pool[:_WHOLE_CATALOG_POSTS]}
        drawn: dict[str, str] = {}
        for _, pattern in self._patterns.values():
            holding = (post for post in pool if pattern.search(post.text) and pattern.search(_LINK.sub(" ", post.text)))
            drawn |= {post.reference: post.text for _, post in zip(range(POSTS_PER_ENTRY), holding, strict=False)}
        return drawn

    def labelled_posts(self, texts: Mapping[str, str]) -> list[LabelledPost]:
        """Read a field test's labels. `texts` gives each post by its reference."""
        return [
            LabelledPost(reference, texts[reference], *(frozenset(filter(None, cell.split("|"))) for cell in cells))
            for reference, *cells in self._labels()
        ]

    def labelled_hits(self) -> list[LabelledHit]:
        """Read a training list's labels."""
        return [
            LabelledHit(reference, int(start), int(end), entry, is_true == "1", float(weight))
            for reference, start, end, entry, is_true, weight in self._labels()
        ]

    def _labels(self) -> list[list[str]]:
        lines = self.path.with_suffix(".tsv").read_text(encoding="utf-8").split("\n")
        return [line.split("\t") for line in lines[1:] if line]


def read_lists(*uses: str) -> list[NameList]:
    """Read the project's lists that have one of these uses."""
    lists = map(read_list, sorted(OWN_DATA.glob("*/*.toml")))
    return [each for each in lists if each.use in uses]


def read_list(path: Path) -> NameList:
    """Read a list's TOML file."""
    return NameList(path, **tomllib.loads(path.read_text(encoding="utf-8")))


def _keywords(spellings: Sequence[str]) -> regex.Pattern[str]:
    return regex.compile("|".join(map(_keyword, sorted(spellings, key=len, reverse=True))), regex.VERSION1)


def _keyword(spelling: str) -> str:
    """Match whole words in any case, but initials only in capitals. A closing * stands for any ending.

    In a hashtag, a spelling of four letters or more matches anywhere.
    """
    stem = spelling.removesuffix("*")
    body = r"\s?".join(regex.escape(word) for word in stem.split()).replace(r"\&", "&(?:amp;)?").replace("'", "['’]?")
    if not (stem.isupper() and len(stem) <= _LONGEST_INITIALS):
        body = f"(?i-f:{body})"
    letter = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
    whole = rf"(?<!{letter}){body}" + (f"{letter}*" if stem != spelling else f"(?!{letter})")
    return whole if len(stem) < 4 else rf"{whole}|{body}(?<=#\w+)"
