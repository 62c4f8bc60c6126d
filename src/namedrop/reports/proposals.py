"""Spans of posts that look like names: tagged, quoted, capitalized, or a hashtag."""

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
"""A word ranked below this is not a name by itself."""

# The weight of each sort of evidence.
_TAGGED = _QUOTATION = 1.0
_WHOLE_RUN, _HASHTAG, _PART_OF_RUN = 0.7, 0.6, 0.25

# A spelling counts this many times when the name to show is chosen.
_MIXED_CASE_FACTOR, _SPACES_FACTOR = 4, 10

_LONGEST_UNSPLIT_HASHTAG = 6
"""With its #. "#LoTR" stays whole."""

_LINKING = frozenset("a an the of and & in on to for from at with vs de del la el los las y - : , 's ’s 't ’t".split())
_QUOTED = regex.compile(r"""(?<!\w)["“«'‘]\s?([^"“”«»\n@#]{2,60}?)\s?["”»'’](?!\w)""")
_CAMEL_CUT = regex.compile(r"(?<=\p{Ll})(?=[\p{Lu}\d])|(?<=\d)(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|_")


@dataclass
class Proposal:
    """A possible name, with the evidence for it."""

    spellings: Counter[str] = field(default_factory=Counter)
    posts: dict[int, float] = field(default_factory=dict)
    """For each post that marks it as a name, the weight of that evidence, up to 1."""
    types: Counter[str] = field(default_factory=Counter)
    """What the tagger took it for."""

    @property
    def name(self) -> str:
        """The commonest spelling, if possible one with capitals and spaces. Of equally common ones, the longest."""

        def merit(spelling: str) -> tuple[float, int, str]:
            is_cased = not (spelling.islower() or spelling.isupper())
            factor = (_MIXED_CASE_FACTOR if is_cased else 1) * (_SPACES_FACTOR if " " in spelling else 1)
            return self.spellings[spelling] * factor, len(spelling), spelling

        return max(self.spellings, key=merit)


def name_key(text: str) -> str:
    """Return a key that is the same for "the Lego Movie" and "LegoMovie"."""
    return fold(text[slice(*trim(text, 0, len(text)))])


def propose(results: Iterable[Result]) -> dict[str, Proposal]:
    """Collect everything in the results that looks like a name, by its `name_key`."""
    proposals: dict[str, Proposal] = defaultdict(Proposal)
    for number, result in enumerate(results):
        tagged = [entity for entity in result.entities if entity.type in NAME_TYPES and entity.entry is None]
        marked = [(entity.text, _TAGGED, entity.type) for entity in tagged]
        marked += [(text, weight, "") for text, weight in _marked(result.text)]
        for text, weight, kind in marked:
            if len(text) > _MAX_LENGTH or len(key := name_key(text)) < 2 or rank(key) < _FUNCTION_WORDS:
                continue
            if key.isdigit() and not kind:
                continue
            proposal = proposals[key]
            proposal.spellings[" ".join(text.replace("#", "").split())] += 1
            proposal.posts[number] = max(weight, proposal.posts.get(number, 0))
            if kind:
                proposal.types[kind] += 1
    _merge_joined_articles(proposals)
    return dict(proposals)


def _merge_joined_articles(proposals: dict[str, Proposal]) -> None:
    """Merge "#thelegomovie" into "Lego Movie", but not "theme" into "me"."""
    for key in [key for key in proposals if key.startswith("the") and key.removeprefix("the") in proposals]:
        rest = key.removeprefix("the")
        if not any(" " in spelling for spelling in proposals[key].spellings) and rank(key) >= rank(rest):
            proposals[rest].posts |= proposals.pop(key).posts


def _marked(text: str) -> Iterator[tuple[str, float]]:
    """Yield what the writer marked with quotes, a hashtag or capitals, each with its weight."""
    for quoted in _QUOTED.finditer(text):
        if len(quoted[1].split()) <= _MAX_WORDS and quoted[1][0].isalnum():
            yield quoted[1].rstrip(",.!? "), _QUOTATION
    tokens = Tokens(text)
    for first, word in enumerate(tokens.words):
        if is_hashtag(word):
            is_split = len(word) > _LONGEST_UNSPLIT_HASHTAG
            yield _CAMEL_CUT.sub(" ", word[1:]).strip() if is_split else word[1:], _HASHTAG
        elif _is_capitalized(word):
            yield from _capitalized_runs(tokens, first)


def _capitalized_runs(tokens: Tokens, first: int) -> Iterator[tuple[str, float]]:
    """Yield each run of capitalized and linking words that starts at the word `first`, with its weight."""
    words = tokens.words
    opening = words[first].lower()
    if opening in _LINKING and opening not in ARTICLES:
        return
    opens_run = first == 0 or not _is_capitalized(words[first - 1])
    opens_sentence = first == 0 or words[first - 1][-1] in ".!?:…"
    for stop in range(first + 1, min(first + _MAX_WORDS, len(words)) + 1):
        if _is_capitalized(last := words[stop - 1]):
            is_whole = opens_run and (stop == len(words) or not _is_capitalized(words[stop]))
            is_clear = is_whole and not (opens_sentence and stop == first + 1)
            if last.lower() not in _LINKING:
                yield tokens.text[slice(*tokens.span(first, stop))], _WHOLE_RUN if is_clear else _PART_OF_RUN
        elif last not in _LINKING and not (last == "." and len(words[stop - 2]) < 3):  # "Mr. Nobody"
            break


def _is_capitalized(word: str) -> bool:
    return (word[0].isupper() and word != "RT") or word[0].isdigit()
