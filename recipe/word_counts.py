"""How often each language uses each word, from wordfreq and from real posts."""

from collections import Counter, defaultdict
from itertools import islice

from wordfreq import available_languages, get_frequency_dict

from namedrop.models.neural.vocabulary import lexicon_key
from namedrop.text.tokens import Tokens, is_handle, is_link
from recipe.corpora.unlabelled import read_unlabelled
from recipe.mentions import Sources

Shares = dict[str, dict[str, float]]
"""By language, each word's share of the text."""

_LISTED_WORDS = 60_000
_LEAST_USES = 2


def word_shares(sources: Sources) -> Shares:
    """Add up wordfreq's shares and, for the languages other than English, those in the unlabelled posts."""
    plan = sources.plan
    shares: Shares = defaultdict(dict)
    for language in available_languages():
        for word, share in islice(get_frequency_dict(language).items(), plan.scaled(_LISTED_WORDS)):
            # wordfreq folds the Greek final sigma.
            shares[language][word[:-1] + "ς" if word.endswith("σ") else word] = share
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    posts = [post for post in read_unlabelled(sources.data, streams=[""]) if post.language not in {"en", *plan.without}]
    for post in posts[:: round(1 / plan.scale)]:
        counts[post.language].update(Tokens(post.text).words)
    for language, words in counts.items():
        uses: Counter[str] = Counter()
        for word, count in words.items():
            if not is_handle(word) and not is_link(word):
                uses[lexicon_key(word)] += count
        total = uses.total()
        for word, count in uses.items():
            if count >= _LEAST_USES:
                shares[language][word] = shares[language].get(word, 0) + count / total
    return shares
