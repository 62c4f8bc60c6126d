"""Dates and times in words in Portuguese, French, German and Italian.

A post is read in three steps. It needs a *cue*, which is a word such as "demain" or "Uhr". Its *markers*, the common
words of each language, then choose the languages to read it in. Last, each language's *forms* are matched against it.
"""

from collections.abc import Iterator

from namedrop.text.patterns.languages.forms import grammar_of
from namedrop.text.patterns.languages.guess import guess_languages, languages_by_marker
from namedrop.text.patterns.languages.vocabulary import read_cues
from namedrop.text.patterns.reading import LazyPattern, plain_form
from namedrop.text.span import Span

_CUES = read_cues()
CUE_WORDS = frozenset(
    form
    for cues in _CUES.values()
    for word in {*cues, *plain_form(" ".join(cues)).split()} - {"jan"}
    for form in (word, word.capitalize(), word.upper())
)
_CONTEXT = {
    **{month: LazyPattern(rf"\.(?<=\d.) ?(?i:{month})") for month in ("april", "august", "september", "november")},
    "as": LazyPattern(r"[sS] (?<=\b[aA]. )[12]?\d(?!\d)"),
    "sept": LazyPattern(r"sept (?!\d)"),
}
"""What a cue that is an English word too must stand in: "3. April", "as 5", "sept ans"."""
_LIKELY_NAME = 0.3


def is_cue(text: str, word: str) -> bool:
    """Tell whether one of `CUE_WORDS` makes this text worth reading."""
    context = _CONTEXT.get(word.lower())
    return context is None or context.search(text) is not None


def add_other_languages(text: str, words: list[str], spans: list[Span]) -> list[Span]:
    """Return `spans` with the dates and times of the post's languages, and without those languages' false friends."""
    languages = guess_languages(words)
    is_sole = len(languages) == 1
    for language in languages:
        if language in _CUES:
            lower = _lower_form(text)
            if is_sole:
                false_friends = grammar_of(language).false_friends
                spans = [span for span in spans if lower[span.start : span.end] not in false_friends]
            spans = _longest([*spans, *_read(text, lower, language, is_sole=is_sole)])
    return spans


def _lower_form(text: str) -> str:
    """Return the text at the same length, in lower case with its accents, and with `?` for all past Latin-1."""
    text = text.replace("’", "'").replace("\u202f", " ").replace("\xa0", " ").replace("–", "-").replace("€", "$")
    return text.encode("latin-1", "replace").decode("latin-1").lower()


def _read(text: str, lower: str, language: str, *, is_sole: bool) -> Iterator[Span]:
    """Yield every match outside the idioms. Words that languages share count alone only in a post of one language."""
    grammar = grammar_of(language)
    in_idiom = {at for idiom in grammar.idiom.finditer(lower) for at in range(*idiom.span())}
    for kind, score, pattern in grammar.forms:
        for found in pattern.finditer(lower):
            start, end = found.span("span" if pattern.groupindex else 0)
            if start in in_idiom or end - 1 in in_idiom:
                continue
            if is_sole or not all(map(_is_shared, found[0].split())):
                is_name = found[0] in grammar.names and text[start].isupper() and text[end : end + 3].istitle()
                yield Span(start, end, kind, _LIKELY_NAME if is_name else score)


def _is_shared(word: str) -> bool:
    return len(languages_by_marker().get(word, ())) > 1


def _longest(spans: list[Span]) -> list[Span]:
    """Drop each span that lies inside a longer or likelier one."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end, -span.score)):
        if not kept or span.end > kept[-1].end:
            kept.append(span)
    return kept
