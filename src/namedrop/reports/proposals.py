"""Stretches of posts that look like names: tagged, quoted, capitalized, or a hashtag."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import regex

from namedrop.catalog.keys import ARTICLES
from namedrop.results.result import Result
from namedrop.text.common import rank
from namedrop.text.fold import fold
from namedrop.text.span import NAME_TYPES
from namedrop.text.tokens import Tokens, is_hashtag
from namedrop.text.trim import trim

_MAX_WORDS = 7
_MAX_LENGTH = 80
_FUNCTION_WORDS = 150
"""A word ranked below this is no name by itself."""

_LINKING = frozenset("a an the of and & in on to for from at with vs de del la el los las y - : , 's ’s 't ’t".split())
_QUOTED = regex.compile(r"""(?<!\w)["“«'‘]\s?([^"“”«»\n@#]{2,60}?)\s?["”»'’](?!\w)""")
_CAMEL_CUT = regex.compile(r"(?<=\p{Ll})(?=[\p{Lu}\d])|(?<=\d)(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|_")


@dataclass
class Proposal:
    spellings: Counter[str] = field(default_factory=Counter)
    posts: dict[int, float] = field(default_factory=dict)
    """For each post that marks it as a name, how plainly."""
    types: Counter[str] = field(default_factory=Counter)
    """What the tagger took it for."""

    @property
    def name(self) -> str:
        """The commonest spelling, if possible one with capitals and spaces."""

        def merit(spelling: str) -> tuple[float, str]:
            is_cased = not (spelling.islower() or spelling.isupper())
            return self.spellings[spelling] * (1 + 3 * is_cased) * (1 + 9 * (" " in spelling)), spelling

        return max(self.spellings, key=merit)


def name_key(text: str) -> str:
    """The same for "the Lego Movie" and "LegoMovie"."""
    return fold(text[slice(*trim(text, 0, len(text)))])


def propose(results: Iterable[Result]) -> dict[str, Proposal]:
    """By `name_key`."""
    proposals: dict[str, Proposal] = defaultdict(Proposal)
    for number, result in enumerate(results):
        tagged = [entity for entity in result.entities if entity.type in NAME_TYPES and entity.entry is None]
        marked = [(entity.text, 1.0, entity.type) for entity in tagged]
        for text, weight, kind in (*marked, *((text, weight, "") for text, weight in _marked(result.text))):
            if len(text) > _MAX_LENGTH or len(key := name_key(text)) < 2 or rank(key) < _FUNCTION_WORDS:
                continue
            if key.isdigit() and not kind:
                continue
            proposal = proposals[key]
            proposal.spellings[" ".join(text.replace("#", "").split())] += 1
            proposal.posts[number] = max(weight, proposal.posts.get(number, 0))
            if kind:
                proposal.types[kind] += 1
    for key in [key for key in proposals if key.startswith("the") and key[3:] in proposals]:
        if not any(" " in spelling for spelling in proposals[key].spellings) and rank(key) >= rank(key[3:]):
            proposals[key[3:]].posts |= proposals.pop(key).posts  # #thelegomovie, but not "theme"
    return dict(proposals)


def _marked(text: str) -> Iterator[tuple[str, float]]:
    """What the writer set apart, whether or not the model knows it."""
    for quoted in _QUOTED.finditer(text):
        if len(quoted[1].split()) <= _MAX_WORDS and quoted[1][0].isalnum():
            yield quoted[1].rstrip(",.!? "), 1.0
    tokens = Tokens(text)
    words = tokens.words
    for first, word in enumerate(words):
        if is_hashtag(word):
            yield _CAMEL_CUT.sub(" ", word[1:]).strip() if len(word) > 6 else word[1:], 0.6  # "LoTR" stays whole
        elif _is_capitalized(word):
            opens_run = first == 0 or not _is_capitalized(words[first - 1])
            opens_sentence = first == 0 or words[first - 1][-1] in ".!?:…"
            for stop in range(first + 1, min(first + _MAX_WORDS, len(words)) + 1):
                if _is_capitalized(last := words[stop - 1]):
                    is_whole = opens_run and (stop == len(words) or not _is_capitalized(words[stop]))
                    is_plain = is_whole and not (opens_sentence and stop == first + 1)
                    if last.lower() not in _LINKING and (word.lower() not in _LINKING or word.lower() in ARTICLES):
                        yield text[slice(*tokens.span(first, stop))], 0.7 if is_plain else 0.25
                elif last not in _LINKING and not (last == "." and len(words[stop - 2]) < 3):  # "Mr. Nobody"
                    break


def _is_capitalized(word: str) -> bool:
    return (word[0].isupper() and word != "RT") or word[0].isdigit()
