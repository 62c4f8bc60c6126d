"""Run as a module with the data folder, this rewrites the table of word and phrase usage.

Words' frequencies come from wordfreq. Phrases' frequencies, and all shares of lower case, are counted in real posts.
The names that hold a word are counted in the public catalogs and their films' casts.
"""

import math
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import regex
from wordfreq import available_languages, get_frequency_dict

from namedrop.text.fold import fold, fold_words
from namedrop.text.usage import BEARER_STEPS, LONGEST_PHRASE, SHARE_STEPS, UNKNOWN, USAGE_FILE, ZIPF_STEPS
from recipe.corpora.catalogs import PUBLIC_KINDS, read_catalog, whole_catalog
from recipe.corpora.overlap import letters
from recipe.corpora.splits import reserved_posts
from recipe.corpora.streams import TEST_STREAMS, read_streams

_LEAST_USES = 6
# Most posts are in English, so another language's word is less likely to be there by chance.
_DISCOUNTS = {"en": 0.0, "es": 0.3, "": 0.7}
_LEAST_ZIPFS = {"en": 2.0, "es": 2.5, "": 3.2}
_NO_WORDS = regex.compile(r"https?://\S+|[@#]\w+|&\w+;")
_BREAK = regex.compile(r"[^\p{L}\p{M}\p{N} '’&-]+")


def write_usage_table(data: Path) -> None:
    """Count the posts in `data`, and write the table into the package."""
    zipfs = _word_zipfs()
    lower, capitalized, uses = _count(_clauses(data))
    total = sum(count for phrase, count in uses.items() if " " not in phrase)
    for phrase, count in uses.items():
        key = phrase.replace(" ", "")
        if " " in phrase or key not in zipfs:
            zipfs[key] = max(zipfs.get(key, 0), math.log10(count / total * 1e9))
    bearers = _bearers(data)
    zipfs = dict.fromkeys((word for word, count in bearers.items() if count > 2), UNKNOWN.zipf) | zipfs
    rows = {}
    for key, zipf in sorted(zipfs.items(), key=lambda pair: (pair[1], pair[0])):
        expected = 0.5 if zipf >= 3 else UNKNOWN.lower_share
        share = (lower[key] + 2 * expected) / (lower[key] + capitalized[key] + 2)
        rows[zlib.crc32(key.encode())] = (
            round(zipf * ZIPF_STEPS),
            round(share * SHARE_STEPS),
            round(math.log1p(bearers[key]) * BEARER_STEPS),
        )
    checksums = sorted(rows)
    columns = np.array([rows[checksum] for checksum in checksums], np.uint8).T.copy()
    np.savez(
        USAGE_FILE,
        checksums=np.array(checksums, np.uint32),
        zipfs=columns[0],
        lower_shares=columns[1],
        bearers=columns[2],
    )


def _word_zipfs() -> dict[str, float]:
    zipfs: dict[str, float] = {}
    for language in available_languages():
        group = language if language in _DISCOUNTS else ""
        for word, frequency in get_frequency_dict(language).items():
            if (zipf := math.log10(frequency) + 9 - _DISCOUNTS[group]) < _LEAST_ZIPFS[group]:
                break
            if key := fold(word):
                zipfs[key] = max(zipfs.get(key, 0), zipf)
    return zipfs


def _bearers(data: Path) -> Counter[str]:
    """Count the distinct names that hold each word, or each pair of words. A series counts once."""
    names = {entry.name for kind in PUBLIC_KINDS for entry in read_catalog(data, kind)}
    names |= {actor for film in whole_catalog(data, "film") for actor in film.meta.get("cast", ())}
    stems = {tuple(word for word in fold_words(name.partition(":")[0]) if not word.isdigit()) for name in names}
    return Counter(key for words in stems for key in {*words, *map("".join, pairwise(words))})


def _clauses(data: Path) -> Iterator[list[str]]:
    """Yield the runs of words between punctuation, from distinct posts that are not headlines or shouting."""
    seen = set(reserved_posts(data))
    for post in read_streams(data):
        if (key := letters(post.text)) in seen or post.reference.startswith(TEST_STREAMS):
            continue
        seen.add(key)
        clauses = [clause.replace("-", " ").split() for clause in _BREAK.split(_NO_WORDS.sub(".", post.text))]
        capitals = [word[0].isupper() for clause in clauses for word in clause]
        if 2 * sum(capitals) <= len(capitals):
            yield from clauses


def _count(clauses: Iterable[list[str]]) -> tuple[Counter[str], Counter[str], Counter[str]]:
    """Return the uses in lower case and capitalized, by key, and all uses, by phrase."""
    folded = [
        ([sys.intern(fold(word)) for word in clause], [word != "I" and word != word.lower() for word in clause])
        for clause in clauses
    ]
    lower: Counter[str] = Counter()
    capitalized: Counter[str] = Counter()
    uses: Counter[str] = Counter()
    for size in range(1, LONGEST_PHRASE + 1):
        counts = Counter(
            " ".join(words[first : first + size]) for words, _ in folded for first in range(len(words) - size + 1)
        )
        uses.update({phrase: count for phrase, count in counts.items() if count >= _LEAST_USES and phrase.strip()})
        del counts
        for words, capitals in folded:
            # A clause's first word may have a capital for its place alone.
            for first in range(size == 1, len(words) - size + 1):
                phrase = " ".join(words[first : first + size])
                if size == 1 or phrase in uses:
                    is_name = capitals[first] and capitals[first + size - 1]
                    (capitalized if is_name else lower)[phrase.replace(" ", "")] += 1
    return lower, capitalized, uses


if __name__ == "__main__":
    write_usage_table(Path(sys.argv[1]))
