"""The unlabelled posts that the encoder learns from."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from recipe.corpora.overlap import letters
from recipe.corpora.splits import reserved_posts
from recipe.corpora.streams import TEST_STREAMS, RawPost, read_streams

_TWEETS = ("raw-tweeteval-en", "raw-es-", "raw-spanglish", "raw-xlmt")
_HELD_OUT_PERCENT = 16
_YEARS = {
    "raw-es-sadit": 2021,
    "raw-tweeteval-en/sentiment": 2014,
    "raw-xlmt": 2014,
    "raw-reddit-all": 2022,
    "raw-reddit-misc": 2024,
    "raw-reddit-titles": 2018,
    "raw-gaming": 2023,
    "raw-hn-titles": 2014,
    "tweet-linking": 2011,
    "": 2017,
}


def rough_year(reference: str) -> int:
    """Guess a post's year from its source, to within a year or two. The posts have no dates."""
    return next(year for source, year in _YEARS.items() if reference.startswith(source))


def read_unlabelled(data: Path, *, held_out: bool = False, streams: Sequence[str] = _TWEETS) -> list[RawPost]:
    """Distinct posts that equal no dev or test post.

    A sixth of the English ones are held out of training, to measure speed and false alarms on.
    """
    seen = set(reserved_posts(data))
    posts = []
    for post in read_streams(data, streams):
        if (key := letters(post.text)) not in seen and not post.reference.startswith(TEST_STREAMS):
            seen.add(key)
            if held_out == (post.language == "en" and zlib.crc32(key.encode()) % 100 < _HELD_OUT_PERCENT):
                posts.append(post)
    return posts
