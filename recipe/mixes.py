"""How much of each source the small network reads in an epoch."""

from collections.abc import Mapping
from typing import NamedTuple


class Mix(NamedTuple):
    epochs: int
    rate: float
    """The peak learning rate."""
    corpora: Mapping[str, int]
    """How many posts are drawn from each public corpus."""
    tagged: float
    """How often each model-labelled post is read."""
    written: float
    """The share of the model-written posts."""
    hits: float
    """The share of the training lists' hits."""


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
    epochs=1,
    rate=5e-4,
    corpora={name: 2 * count for name, count in (_ENGLISH | _OTHER_POSTS).items()} | _OTHER_TEXT,
    tagged=0,
    written=0.4,
    hits=1,
)
"""First the public corpora, most of which are not posts."""

POSTS_MIX = Mix(
    epochs=4,
    rate=4e-4,
    corpora=_ENGLISH | _OTHER_POSTS | {name: count // 4 for name, count in _OTHER_TEXT.items()},
    tagged=1,
    written=0.25,
    hits=0.55,
)
"""Then real posts in every language."""
