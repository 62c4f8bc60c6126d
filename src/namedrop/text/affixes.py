"""Particles that Korean, Arabic, Persian and Hebrew write as part of the word."""

from collections.abc import Iterator

_PREFIXES = frozenset(["", *"و ب ل ف ك وب ول ال بال وال لل بـ لـ ו ה ב ל מ ש כ וה וב ול מה שה שב".split()])
_SUFFIXES = frozenset(
    [
        "",
        *"은 는 이 가 을 를 의 에 도 만 와 과 랑 로 나 야 님 씨 요 임 다 이랑 으로 에서 에게 "
        "한테 하고 보다 처럼 부터 까지 이나 이다 이야 라는 이라는 라고 이라고 "
        "에는 에도 에서는 에서도 인데 예요 이에요 입니다 ها رو را ی".split(),
    ]
)
_LONGEST_AFFIX = max(map(len, _PREFIXES | _SUFFIXES))
_SHORTEST_STEM = 2


def is_stem(word: str, start: int, end: int) -> bool:
    """Tell whether all of the word outside `word[start:end]` is particles."""
    return word[:start] in _PREFIXES and word[end:].lstrip("\u200c") in _SUFFIXES


def stems(word: str) -> Iterator[str]:
    """Yield what is left of a word without a particle at its start or its end, the longest first."""
    for length in range(1, min(_LONGEST_AFFIX, len(word) - _SHORTEST_STEM) + 1):
        if word[:length] in _PREFIXES:
            yield word[length:]
        if word[-length:] in _SUFFIXES:
            yield word[:-length]
