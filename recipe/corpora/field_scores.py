"""Score a system on a field test, over pairs of post and entry."""

from collections.abc import Iterable, Sequence

from namedrop.catalog.entry import Entry
from namedrop.evaluation.scores import Score
from namedrop.text.fold import fold
from recipe.corpora.field import LabelledPost, NameList


def label_of(test: NameList, entry: Entry) -> str:
    """Return what a test's labels call an entry: its name or, in the whole list of companies, its ticker."""
    return str(entry.meta["symbol"]) if test.catalog == "company" else entry.name


def pair_truths(post: LabelledPost, labels: Iterable[str]) -> dict[str, bool]:
    """Return, by label, whether the post names each entry. Unclear entries are left out."""
    named, unclear = ({*map(_key, each)} for each in (post.named, post.unclear))
    return {
        label: key in named for key, label in {_key(label): label for label in labels}.items() if key not in unclear
    }


def pair_score(posts: Sequence[LabelledPost], found: Iterable[Iterable[str]]) -> Score:
    """Score the labels of the entries that a system found in each post."""
    truths = [true for post, labels in zip(posts, found, strict=True) for true in pair_truths(post, labels).values()]
    return Score(sum(truths), len(truths), sum(len(pair_truths(post, post.named)) for post in posts))


def _key(label: str) -> str:
    return fold(label).removeprefix("the") if label.startswith("The ") else fold(label)
