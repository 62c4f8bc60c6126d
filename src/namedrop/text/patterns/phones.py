"""Telephone numbers of any country, with no region to go by."""

from collections.abc import Iterator
from functools import lru_cache

from namedrop.text.patterns.reading import LazyPattern
from namedrop.text.span import Span

_GROUPS = LazyPattern(
    r"\d{1,15}(?:(?:\)[ -]?| ?\(|[ .-])\d{1,10}){0,6}(?:(?=/(?!\d\d?\.)\d[\d .-]{6})|(?![\w%$]|[.,:/-]?\d))"
)
_SLASH = LazyPattern(r" ?/ ?\(?(?=\d)(?!\d\d?[.-]\d\d?\b)")  # not before opening hours
_NORTH_AMERICAN = LazyPattern(r"(?:1[ .-]?\(?)?[2-9]\d\d(?:\)[ -]?|[ .-])\d{3}[ .-]\d{4}\b(?!-\d)")
_IN_LETTERS = LazyPattern(r"1-8(?:00|33|44|55|66|77|88)-(?=[\dA-Z-]{7})[\dA-Z]{1,10}(?:-[\dA-Z]{1,8}){0,2}\b")
_SPANISH = LazyPattern(r"[6-9]\d(?:\d(?:[ .]\d\d){3}| \d{3} \d\d \d\d|\d \d{3} (?!000)\d{3})\Z")
_OTHER_NUMBER = LazyPattern(
    r"\d{1,3}(?:\.\d{3})+\Z|\d+\.\d+\Z|(?![6-9]\d\d)(?:\d{1,3}\.){3}\d{1,3}\Z"
    r"|(?:(?:19|20)\d\d[ -]?)+\Z|\d{1,3}(?: \d{3})* 000\Z"
    r"|\d\d?[.-]\d\d?[.-](?:19|20)?\d\d\b(?![.-])|(?:19|20)\d\d[.-]\d\d[.-]\d\d\b"
)
_CUE = LazyPattern(
    r"""\b(?:
        (?P<other>order|isbn|tracking|ref|id|code|codigo|pedido|account|cuenta|ticket|pin|flight|serial|dni)
        |(?:call(?:ing)?|ring)(?! of\b)|te?xt|dial|sms|fax|(?:tele)?phone|ph|tel[ef]?
        |telefonos?|tlfn?o?|tfno|cell?|celular|mobile|movil
        |whats?app|wh?asap|wsp|hotline|helpline|contact[a-z]*|llam[ae][a-z]*|fono
        |informes|info|reservas?|citas?|my number|mi numero
    )\b\D{0,18}\Z"""
)
"""A word that announces a telephone number, or in the group `other`, another sort of number."""
_COUNTED = LazyPattern(r" (?:views|followers|likes|points|people|times|visitas|seguidores|puntos|personas|veces)\b")
_SCORED = LazyPattern(r"\b(?:(?:high)?scored?|puntuacion)(?: of| is| was| de)?:? ?\Z")
_SEPARATORS = str.maketrans("", "", " ().-")
_SHORTEST, _LONGEST = 7, 15
_USUAL_LENGTHS = range(8, 14)
_SHORTEST_WITH_ZERO = 9
_FEWEST_DISTINCT_DIGITS = 3


def read_phone(text: str, plain: str, start: int, least_score: float = 0) -> Span | None:
    """Read the telephone number whose first digit is at `start`.

    `least_score` is for a number that has neither a word such as "call" before it nor a convincing shape.
    """
    sign = plain[start - 1 : start]
    if lettered := plain.startswith("1-8", start) and _IN_LETTERS.match(text, start):
        return Span(start, lettered.end(), "TELEPHONE", 0.95)
    found = _GROUPS.match(plain, start)
    if not found or len(digits := found[0].translate(_SEPARATORS)) < _SHORTEST:
        return None
    written = found[0]
    if sign == "+" or digits.startswith("00"):
        first = start - (sign == "+")
        first -= plain[first - 1 : first] == "(" and ")" in written[:4]
        if length := _international_length(written):
            return Span(first, start + length, "TELEPHONE", 0.99)
    else:
        first = start - (sign == "(" and ")" in written[:6])
    if american := _NORTH_AMERICAN.match(plain, start):
        return Span(first, american.end(), "TELEPHONE", 0.95)
    if len(digits) > _LONGEST or _OTHER_NUMBER.match(written) or written.count("(") > written.count(")"):
        return None
    if _COUNTED.match(plain, found.end()) or _SCORED.ending_at(plain, first, 18):
        return None
    if cue := _CUE.ending_at(plain, first, 32):
        if cue["other"] and (later := _CUE.search(plain, cue.end("other"), first)) and not later[0].startswith("info"):
            cue = later  # "to order call 555-0132", but not "order info 5550132"
        return None if cue["other"] else Span(first, found.end(), "TELEPHONE", 0.9)
    score = max(_shape_score(written, digits, has_prefix=first < start), least_score)
    return Span(first, found.end(), "TELEPHONE", score) if score else None


def read_further_phones(text: str, plain: str, phone: Span) -> Iterator[Span]:
    """Yield the numbers that slashes join to `phone`. It supports them as a word such as "call" would."""
    end, score = phone.end, min(phone.score, 0.9)
    while (slash := _SLASH.match(plain, end)) and (further := read_phone(text, plain, slash.end(), score)):
        yield further
        end = further.end


def _shape_score(written: str, digits: str, *, has_prefix: bool) -> float:
    """Score how much a number looks like a telephone number, with no word nearby to say so."""
    separators = len(written) - len(digits)
    if len(digits) not in _USUAL_LENGTHS or 2 * separators > len(digits) or len(set(digits)) < _FEWEST_DISTINCT_DIGITS:
        return 0
    if has_prefix or (digits[0] == "0" and len(digits) >= _SHORTEST_WITH_ZERO):
        return 0.75
    if _SPANISH.match(written.replace("-", " ")):
        return 0.6
    if len(digits) in (10, 11) and not digits.endswith("000"):
        return 0.5 if separators in (1, 2) and written[-4:].isdigit() else 0.25
    return 0


@lru_cache(maxsize=256)
def _international_length(written: str) -> int:
    """Return how much of `written` is a valid number with its country code. Another number may follow it."""
    import phonenumbers  # slow to import, and few posts get here

    while len(digits := written.translate(_SEPARATORS)) >= _SHORTEST:
        try:
            if phonenumbers.is_valid_number(phonenumbers.parse("+" + digits.removeprefix("00"))):
                return len(written)
        except phonenumbers.NumberParseException:
            pass
        written = written.rpartition(" ")[0]
    return 0
