"""How often each language uses each word, from wordfreq and from real posts."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from wordfreq import available_languages, get_frequency_dict

from namedrop.models.neural.vocabulary import lexicon_key
from namedrop.text.tokens import Tokens, is_handle, is_link

_LEAST_USES = 2


def word_shares(posts: Iterable[tuple[str, str]], most: int) -> dict[str, Counter[str]]:
    """Return, by language, each word's share of the text. `posts` holds pairs of a language and a text.

    wordfreq gives the `most` frequent words. Where it has the language and there are posts in it, each counts for half.
    """
    shares: dict[str, Counter[str]] = defaultdict(Counter)
    for language in available_languages():
        listed = get_frequency_dict(language).items()
        for (word, share), _ in zip(listed, range(most), strict=False):
            # wordfreq folds the Greek final sigma.
            shares[language][word[:-1] + "ς" if word.endswith("σ") else word] = share  # type: ignore[assignment]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for language, text in posts:
        counts[language].update(Tokens(text).words)
    for language, words in counts.items():
        uses: Counter[str] = Counter()
        for word, count in words.items():
            if not is_handle(word) and not is_link(word):
                uses[lexicon_key(word)] += count
        total = uses.total()
        shares[language].update({word: count / total for word, count in uses.items() if count >= _LEAST_USES})  # type: ignore[misc]
    return shares
