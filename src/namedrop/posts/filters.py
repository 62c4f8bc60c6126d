"""Dropping repeats and other languages."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from namedrop.errors import NamedropError
from namedrop.posts.columns import Columns
from namedrop.posts.post import Post

_LINK = re.compile(r"https?://\S+")
_POSTS_TO_SEE_A_LANGUAGE = 1000

# Listening tools name the language, and Goodreads-style exports use three letters. X still says `in` and `iw`.
_OTHER_NAMES = (
    "en english eng, es spanish spa, pt portuguese por, fr french fra fre, de german deu ger, it italian ita, "
    "nl dutch nld, sv swedish swe, no norwegian nor nb, da danish dan, fi finnish fin, pl polish pol, ru russian rus, "
    "uk ukrainian ukr, tr turkish tur, ar arabic ara, fa persian fas, he hebrew heb iw, hi hindi hin, "
    "id indonesian ind in, th thai tha, vi vietnamese vie, ja japanese jpn, ko korean kor, zh chinese zho"
)
_CODES = {name: names.split()[0] for names in _OTHER_NAMES.split(",") for name in names.split()}


@dataclass
class ReadCounts:
    """What became of the records so far."""

    posts: int = 0
    """Read, whether or not a filter then dropped them."""
    not_posts: int = 0
    """Likes, deletions, rate notices and the like."""
    bad: int = 0
    repeats: int = 0
    """Dropped by `dedupe`."""
    other_languages: int = 0
    """Dropped by `langs`."""
    bytes: int = field(default=0, compare=False)
    """How far into the files reading has come, for a progress bar."""
    private: int = 0
    """Direct messages and posts for followers only, which were left out."""
    columns: dict[str, list[str]] = field(default_factory=dict, compare=False)
    """The names of the columns that were read as `text`, `id`, `date`, `lang` and `author`."""

    def add_bytes(self, size: int) -> None:
        """Count more bytes as read."""
        self.bytes += size

    def add_columns(self, columns: Columns) -> None:
        """Note the columns of one more table."""
        for role in ("text", "id", "date", "lang", "author"):
            names = self.columns.setdefault(role, [])
            used = columns.text if role == "text" else [getattr(columns, role)]
            names += [name for name in used if name and name not in names]


def is_repost(post: Post) -> bool:
    """Tell whether a post is marked as a repost, or starts with "RT @"."""
    return post.repost or post.text.startswith("RT @")


def without_repeats(posts: Iterable[Post], counts: ReadCounts) -> Iterator[Post]:
    """Drop reposts, and texts seen before. Case, spacing and links are ignored, as each copy gets a new short link."""
    seen: set[int] = set()
    for post in posts:
        text = post.text
        key = hash(" ".join(_LINK.sub("", text).casefold().split()) or text)
        if is_repost(post) or key in seen:
            counts.repeats += 1
        else:
            seen.add(key)
            yield post


def in_languages(posts: Iterable[Post], langs: Iterable[str], counts: ReadCounts) -> Iterator[Post]:
    """Keep the posts that state one of these languages. Raises NamedropError if no post states any language."""
    wanted = {_code(lang) for given in langs for lang in given.split(",")}
    any_stated = False
    for post in posts:
        any_stated = any_stated or post.lang is not None
        further = post.meta.get("langs") if post.meta else None
        stated = [post.lang, *further] if isinstance(further, list) else [post.lang]
        if any(isinstance(lang, str) and _code(lang) in wanted for lang in stated):
            yield post
            continue
        counts.other_languages += 1
        if not any_stated and counts.other_languages >= _POSTS_TO_SEE_A_LANGUAGE:
            break
    if counts.other_languages and not any_stated:
        raise NamedropError("the posts do not state their language: pass --lang-column, or leave out --lang")


@lru_cache(maxsize=1024)
def _code(lang: str) -> str:
    primary = re.split(r"[-_ (]", lang.strip().lower())[0]
    return _CODES.get(primary, primary)
