"""What the readers of numbers and trigger words share.

A reader looks at one place in a post, and at a bounded stretch around it, so a post takes linear time.
It works on the post's plain form, where `\\b`, `\\d` and `[a-z]` mean what they say in any language.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cached_property

from namedrop.text.span import Span

Reader = Callable[[str, str, int, str], Span | None]
"""Takes the text, its plain form, where the trigger starts, and the word that chose this reader."""


class LazyPattern:
    """A regular expression that is compiled when a post first needs it. Line breaks and indents are left out."""

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile("".join(line.lstrip(" ") if at else line for at, line in enumerate(self._source.split("\n"))))

    @cached_property
    def match(self) -> Callable[..., re.Match[str] | None]:
        """The compiled pattern's `match` method."""
        return self._compiled.match

    @cached_property
    def search(self) -> Callable[..., re.Match[str] | None]:
        """The compiled pattern's `search` method."""
        return self._compiled.search

    def ending_at(self, plain: str, end: int, reach: int) -> re.Match[str] | None:
        """Search the `reach` characters before `end`. The pattern must be anchored at its end."""
        return self.search(plain, max(end - reach, 0), end)


class Leads:
    """Phrases, separated by commas, that may stand one space before a trigger."""

    def __init__(self, phrases: str) -> None:
        self._by_ending: dict[str, list[str]] = {}
        for phrase in sorted((phrase.strip() + " " for phrase in phrases.split(",")), key=len, reverse=True):
            self._by_ending.setdefault(phrase[-2:], []).append(phrase)

    def length(self, plain: str, end: int) -> int:
        """Return the length, with its space, of the longest phrase that stops at `end`, or 0 if none does."""
        for phrase in self._by_ending.get(plain[end - 2 : end], ()):
            start = end - len(phrase)
            if plain.endswith(phrase, 0, end) and (start == 0 or plain[start - 1] not in _INSIDE_WORD):
                return len(phrase)
        return 0


_INSIDE_WORD = frozenset("abcdefghijklmnopqrstuvwxyz0123456789_#@")
_SIGNS = dict(zip("–−‑’％٪：／．٫٬\u202f\u2009", "---'%%:/..,  ", strict=True))
_replace_signs = re.compile(f"[{''.join(_SIGNS)}₠-⃀฿＄￠￡￥￦٠-٩۰-۹०-९০-৯๐-๙０-９]").sub


def _plain_sign(found: re.Match[str]) -> str:
    sign = found[0]
    return _SIGNS.get(sign) or (str(int(sign)) if sign.isdecimal() else "$")


def _plain_latin(character: str) -> int:
    if character in "¢£¥":
        return ord("$")
    base = unicodedata.normalize("NFKD", character)[0].lower()
    # "½" and "²" are no digits.
    return ord(base if base.isascii() and not character.isnumeric() else character.lower())


_LATIN = bytes(_plain_latin(chr(code)) for code in range(256))


def plain_form(text: str) -> str:
    """Return the text at the same length, in lower case, without accents and with ASCII digits.

    Any currency sign becomes `$`, and any other character outside Latin-1 becomes `?`.
    """
    if text.isascii():
        return text.lower()
    return _replace_signs(_plain_sign, text).encode("latin-1", "replace").translate(_LATIN).decode("latin-1")


_NUMBER_WORDS = frozenset(
    """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion trillion
    uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciseis diecisiete dieciocho
    diecinueve veinte veintiun veintiuno veintidos veintitres veinticuatro veinticinco veintiseis veintisiete veintiocho
    veintinueve treinta cuarenta cincuenta sesenta setenta ochenta noventa cien ciento doscientos trescientos
    cuatrocientos quinientos seiscientos setecientos ochocientos novecientos mil millon millones""".split()
)
_MAX_NUMBER_WORDS = 8
_ONE = Leads("a, an, un, una, half a, medio")
_WORD_BEFORE = LazyPattern(r"(?<![\w#@])([a-z]+)(?: and | y | de |[ -])\Z")


def spelled_number_start(plain: str, end: int) -> int:
    """Return where the number in words before `end` starts, as in "two hundred and five ".

    If there is none, return `end`.
    """
    start = end
    for _ in range(_MAX_NUMBER_WORDS):
        found = _WORD_BEFORE.ending_at(plain, start, 18)
        if not found or found[1] not in _NUMBER_WORDS:
            break
        start = found.start()
    return start - _ONE.length(plain, start) if plain.startswith(("hun", "tho", "mil", "bil", "tri"), start) else start
