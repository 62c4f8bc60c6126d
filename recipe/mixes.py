"""How much of each source a network reads in an epoch."""

from collections.abc import Mapping
from typing import NamedTuple


class Mix(NamedTuple):
    """The sources of one epoch."""

    corpora: Mapping[str, int]
    """How many posts are drawn from each public corpus."""
    tagged: int
    """How many model-labelled posts are drawn."""
    written: float
    """The share of the model-written posts."""
    hits: float
    """The share of the training lists' hits."""
    rehearsed: float
    """On the English corpora, this share of the target is the small network's first answer. It evens out noise."""
    unlabelled: int = 0
    """How many English and Spanish posts are drawn, with the answers of the `average` stage as their targets."""


_ENGLISH = {
    "tweebank": 3200, "wnut17": 3200, "btc": 2500, "tweetner7": 2000, "twitter2015": 2500, "mitchell-en": 500,
    "films": 2100, "music": 1000, "stackoverflow": 1200, "multiconer2-en": 800,
}  # fmt: skip
_OTHER_POSTS = {
    "mitchell-es": 3500, "xlime-es": 1200, "xlime-it": 1200, "xlime-de": 800, "parstwiner": 2500, "weibo": 700,
    "darwish": 3200, "uner-arabizi": 600,
}  # fmt: skip
_OTHER_TEXT = {
    "turku": 7000, "nemo": 4900, "nerkor": 2000, "nergrit": 3000, "stockmark": 4800, "thainer": 2500,
    "uner-pt": 7000, "uner-sv": 2000, "uner-zh": 3000, "multiconer1-de": 7000, "multiconer1-ko": 15000,
    "multiconer1-nl": 6000, "multiconer1-tr": 9000, "multiconer1-es": 2000,
}  # fmt: skip

CORPORA_MIX = Mix(
    corpora={name: 2 * count for name, count in (_ENGLISH | _OTHER_POSTS).items()} | _OTHER_TEXT,
    tagged=0,
    written=0.4,
    hits=1,
    rehearsed=0.35,
)
"""First the public corpora, most of which are not posts."""

POSTS_MIX = Mix(
    corpora=_ENGLISH | _OTHER_POSTS | {name: count // 4 for name, count in _OTHER_TEXT.items()},
    tagged=100_000,
    written=0.25,
    hits=0.65,
    rehearsed=0.25,
)
"""Then real posts in every language."""

REHEARSAL_MIX = Mix(
    corpora={name: count // 3 for name, count in POSTS_MIX.corpora.items()},
    tagged=55_000,
    written=0.15,
    hits=0.55,
    rehearsed=0.25,
    unlabelled=65_000,
)
"""Averaging costs the verifier and the newer languages a little. This wins it back, and holds on to the rest."""

LARGE_MIX = Mix(
    corpora={"tweebank": 1500, "wnut17": 1200, "films": 300, "mitchell-es": 700, "darwish": 600, "parstwiner": 300}
    | dict.fromkeys(("btc", "stackoverflow", "xlime-es", "uner-arabizi", *_OTHER_TEXT), 70),
    tagged=15_000,
    written=0.01,
    hits=0.05,
    rehearsed=0,
)
"""The large network knows the languages already, and costs twenty times as much for each post."""
