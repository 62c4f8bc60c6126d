"""Which hashtags play a part in their sentence, and what words they are made of."""

from collections.abc import Container, Mapping, Sequence
from itertools import groupby
from math import inf, log

from namedrop.text.fold import fold
from namedrop.text.tokens import is_hashtag, is_link

ARTICLES = frozenset(("the", "a", "an"))

# A sentence cannot end on these: prepositions, conjunctions, determiners, intensifiers and transitive verbs.
_NEEDS_MORE = ARTICLES | frozenset(
    """about after against at before between by during for from in into like of on over than to versus vs with without
    and but or because my your his our their new first second third latest next so very is was are were
    see saw seen seeing watch watched watching rewatch rewatched rewatching read reading play played playing
    love loved loving liked hate hated enjoy enjoyed enjoying finish finished get got buy bought""".split()
)
_SENTENCE_ENDS = ".!?…"
_LONGEST_WORD = 24
_COST_OF_UNKNOWN_LETTER = 2.5


def relevant_hashtags(words: Sequence[str]) -> set[int]:
    """Return the positions of the hashtags that belong to a sentence, in the manner of Kaufmann (2010).

    A hashtag belongs if a word follows it. After the last word, it belongs only if it completes the sentence.
    """
    last = max((at for at, word in enumerate(words) if word[0].isalnum() and not is_link(word)), default=-1)
    relevant = {at for at in range(last) if is_hashtag(words[at])}
    is_open = last >= 0 and fold(words[last]) in _NEEDS_MORE
    for at in range(last + 1, len(words)):
        if is_hashtag(words[at]):
            # Its own full stop puts it inside the sentence: "... was #great!"
            follows_last_word = last >= 0 and at == last + 1
            if is_open or (follows_last_word and at + 1 < len(words) and words[at + 1][0] in _SENTENCE_ENDS):
                relevant.add(at)
            is_open = False
        elif words[at] in ("&", "&amp;", "/") or (words[at] == "," and at - 1 in relevant):
            is_open = last >= 0
        elif words[at][0] in _SENTENCE_ENDS or is_link(words[at]):
            break
    return relevant


class Lexicon:
    """The gazetteer's folded words, with the number of times that each occurs in it."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts = counts
        self._cost_of_rarest = log(sum(counts.values()) + 2)

    def segment(self, hashtag: str, newer_words: Container[str] = ()) -> list[tuple[int, int]]:
        """Split a hashtag into its likeliest words, as offsets into it. `newer_words` count as the gazetteer's too."""
        offsets, start = [], 0
        for is_word, run in groupby(hashtag, lambda character: character not in "#＃_"):
            letters = list(map(fold, run))
            if is_word:
                offsets += [(start + first, start + stop) for first, stop in self._cheapest(letters, newer_words)]
            start += len(letters)
        return offsets

    def _cheapest(self, letters: list[str], newer_words: Container[str]) -> list[tuple[int, int]]:
        """Find the split with the lowest total cost, by dynamic programming."""
        costs, starts = [0.0], [0]  # for each prefix: its lowest cost, and where its last word then starts
        for stop in range(1, len(letters) + 1):
            word, choice = "", (inf, 0)
            for first in range(stop - 1, max(stop - _LONGEST_WORD, 0) - 1, -1):
                word = letters[first] + word
                if letters[first] or not first:  # an accent stays with its letter
                    choice = min(choice, (costs[first] + self._cost(word, newer_words), first))
            cost, start = choice
            costs.append(cost)
            starts.append(start)
        words, stop = [], len(letters)
        while stop:
            words.append((starts[stop], stop))
            stop = starts[stop]
        return words[::-1]

    def _cost(self, word: str, newer_words: Container[str]) -> float:
        """Return a word's negative log probability. An unknown word costs more for each letter."""
        if count := self.counts.get(word) or int(word in newer_words):
            return self._cost_of_rarest - log(count)
        return self._cost_of_rarest + _COST_OF_UNKNOWN_LETTER * len(word)
