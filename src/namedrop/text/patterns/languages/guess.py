"""Tell which languages a post is written in, from its common words."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

MARKER_FILE = Path(__file__).with_name("markers.txt")
"""Each line has a language's code, and then the words that speak for it."""

_ENOUGH_FOR_A_SECOND_LANGUAGE = 4


@cache
def languages_by_marker() -> dict[str, tuple[str, ...]]:
    """Return the languages that each marker speaks for."""
    languages: dict[str, tuple[str, ...]] = {}
    for line in MARKER_FILE.read_text(encoding="utf-8").splitlines():
        language, *words = line.split()
        for word in words:
            languages[word] = (*languages.get(word, ()), language)
    return languages


def guess_languages(words: Iterable[str]) -> list[str]:
    """Return the language with the most markers, any that tie with it, and any with several markers of its own.

    English and Spanish win a tie.
    """
    markers = list(filter(None, map(languages_by_marker().get, set(map(str.lower, words)))))
    votes = Counter([language for marker in markers for language in marker])
    most = max(votes.values(), default=0)
    tied = sorted(language for language, count in votes.items() if count == most)
    leaders = [language for language in tied if language in ("en", "es")] or tied
    others = Counter([marker[0] for marker in markers if len(marker) == 1 and marker[0] not in leaders])
    return leaders + sorted(language for language, count in others.items() if count >= _ENOUGH_FOR_A_SECOND_LANGUAGE)
