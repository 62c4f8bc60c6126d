"""The paper's three rules, which leave only the words that say something about a candidate."""

from collections.abc import Container
from typing import NamedTuple

from namedrop.models.targetable.hashtags import ARTICLES, Lexicon, relevant_hashtags
from namedrop.text.fold import fold
from namedrop.text.tokens import Tokens, is_handle, is_hashtag, is_link

USER = "#USER#"


class Word(NamedTuple):
    """A word of the normalized post, with its offsets in the original text."""

    start: int
    end: int
    text: str
    in_hashtag: bool = False

    @property
    def form(self) -> str:
        """The spelling that features and word vectors use."""
        return self.text if self.text == USER else self.text.lower() if "'" in self.text else fold(self.text)


def normalize(tokens: Tokens, lexicon: Lexicon, newer_words: Container[str] = ()) -> list[Word]:
    """Return a post's words without links, symbols, punctuation, articles and retweet markers.

    Handles become `USER`. Hashtags that belong to a sentence are split into the lexicon's words, and the others are
    dropped.
    """
    bounds = tokens.bounds
    retweets = {
        at for at, word in enumerate(tokens.words[:-1]) if word.upper() == "RT" and is_handle(tokens.words[at + 1])
    }
    kept = [at for at, word in enumerate(tokens.words) if word != "RT" and not (at in retweets or at - 1 in retweets)]
    relevant = relevant_hashtags([tokens.words[at] for at in kept])
    words: list[Word] = []
    for position, at in enumerate(kept):
        text, start, end = tokens.words[at], bounds[2 * at], bounds[2 * at + 1]
        if is_handle(text):
            words.append(Word(start, end, USER))
        elif position in relevant:
            pieces = lexicon.segment(text, newer_words)
            words += [Word(start + first, start + stop, text[first:stop], True) for first, stop in pieces]
        elif text[0] in "'’" and len(text) > 1:
            _add_clitic(words, Word(start, end, "'" + text[1:]))
        elif text[0].isalnum() and not (is_link(text) or is_hashtag(text)):
            words.append(Word(start, end, text))
    return [word for word in words if word.form not in ARTICLES]


def _add_clitic(words: list[Word], clitic: Word) -> None:
    """Append a clitic, and split "hasn't" as the Penn Treebank does, so raw and tokenized text give the same words."""
    if clitic.form == "'t" and words and words[-1].end == clitic.start and words[-1].text[-1] in "nN":
        verb = words.pop()
        if len(verb.text) > 1:
            words.append(verb._replace(end=verb.end - 1, text=verb.text[:-1]))
        clitic = Word(verb.end - 1, clitic.end, verb.text[-1] + clitic.text)
    words.append(clitic)
