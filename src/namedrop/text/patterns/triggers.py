"""Hand each number and each trigger word in a post to the readers that may know it."""

import re
from collections.abc import Iterable

from namedrop.text.patterns import amounts, dates, relative, times
from namedrop.text.patterns.languages import CUE_WORDS, add_other_languages, is_cue
from namedrop.text.patterns.phones import read_further_phones, read_phone
from namedrop.text.patterns.reading import Reader, plain_form
from namedrop.text.span import Span

_BY_WORD: dict[str, Reader] = {
    word: reader
    for reader, words in (
        (amounts.read_spelled_money, amounts.CURRENCY_NAMES.split()),
        (amounts.read_spelled_percent, ["percent", "porciento", "cent", "cien", "ciento"]),
        (dates.read_month, dates.MONTHS),
        (relative.read_day_word, relative.DAY_WORDS),
        (relative.read_weekday, relative.WEEKDAYS),
        (relative.read_short_weekday, relative.SHORT_WEEKDAYS),
        (relative.read_period, relative.PERIODS),
        (relative.read_ago, ["ago"]),
        (relative.read_hace, ["hace"]),
        (relative.read_within_the_hour, ["hour", "hora"]),
        (times.read_part_of_hour, ["half", "quarter"]),
        (times.read_time_word, times.TIME_WORDS),
        (times.read_spelled_hour, ["clock", "oclock"]),
        (relative.read_number_word, [*times.HOURS_IN_ENGLISH, *times.HOURS_IN_SPANISH]),
    )
    for word in words
}
_ACCENTED = "mañana mñn mñana miércoles mié sábado sábados sáb año mediodía dólar dólares céntimos".split()
_READ_WORDS = frozenset(form for word in (*_BY_WORD, *_ACCENTED) for form in (word, word.capitalize(), word.upper()))
TRIGGER_WORDS = _READ_WORDS | CUE_WORDS

_BY_UNIT: dict[str, list[Reader]] = {}
"""By the word or sign after a number."""
for _reader, _units in (
    (amounts.read_money, [*amounts.CURRENCIES, *amounts.SCALES, *amounts.NATIONS, "'"]),
    (amounts.read_pence, ["p"]),
    (amounts.read_percent, "% ' percent per pct por porciento x prozent pour pourcent".split()),
    (dates.read_day_and_month, dates.MONTHS_AFTER_A_DAY),
    (dates.read_decade, ["s", "'"]),
    (times.read_clock, times.CLOCK_UNITS),
    (relative.read_from_now, relative.UNITS),
):
    for _unit in _units:
        _BY_UNIT.setdefault(_unit, []).append(_reader)

# A digit that starts a word, or follows a currency's code. The digit comes first because that scans fastest.
find_number = re.compile(r"\d(?:(?<![\dA-Za-zÀ-ÿ_#＃].)|(?<=\b(?:Rs|RM|Rp|Bs).)|(?<=\b(?:USD|EUR|GBP|INR).))").search
_match_number = re.compile(r"(\d+(?:[.,:/-]\d+)*+)(st|nd|rd|th|e?ro|o\b|°)?(?: (?:of|de|d) |[ /-]?)([a-z]+|.?)").match
_BEFORE_AN_HOUR = frozenset(["at ", "as ", "la ", "il ", "ll ", "st ", "to "])
"""The last three characters of "at ", "las ", "la ", "until ", "till ", "past " and "to "."""
_ORDINALS = ("st", "nd", "rd", "th")
_BETWEEN_DAY_AND_DATE = (" ", ", ", ". ", "., ")
_LONGEST_GAP = max(map(len, _BETWEEN_DAY_AND_DATE))
_SHORTEST_PHONE = 7
_SHORTEST_DATE = len("1/2")
_YEAR_DIGITS = 4
_HOUR_DIGITS = 2
_DAY_NAMES = (*relative.WEEKDAYS, *relative.SHORT_WEEKDAYS, "hoy", "manana", "ayer")


def read_triggers(text: str, number: re.Match[str] | None, triggers: Iterable[str], words: list[str]) -> list[Span]:
    """Return the spans at the numbers from `number` on, and at the `triggers` among the `words`.

    They are in order, and do not overlap.
    """
    plain = plain_form(text)
    spans = []
    has_cue = False
    while number:
        start = number.start()
        parts = _match_number(plain, start)
        end = parts.end(1) if parts else start + 1
        if parts and (span := _read_number(text, plain, start, *parts.groups())):
            spans.append(span)
            if span.type == "TELEPHONE":
                spans += read_further_phones(text, plain, span)
            end = max(end, spans[-1].end)
        number = find_number(text, end)
    for written in triggers:
        if written in CUE_WORDS:
            has_cue = has_cue or is_cue(text, written)
            if written not in _READ_WORDS:
                continue
        start = text.find(written)
        while start >= 0:
            end = start + len(written)
            before = plain[start - 1 : start]
            if not (before.isalnum() or plain[end : end + 1].isalnum() or before in ("#", "@", "_")):
                word = plain[start:end]
                if span := _BY_WORD[word](text, plain, start, word):
                    spans.append(span)
            start = text.find(written, end)
    if has_cue:
        spans = add_other_languages(text, words, spans)
    return _without_overlaps(plain, spans) if len(spans) > 1 else spans


def _read_number(text: str, plain: str, start: int, digits: str, ordinal: str | None, unit: str) -> Span | None:
    """Try the readers that may fit one number, and return the first span that any of them finds."""
    before = plain[start - 3 : start] if start > 2 else plain[:start].rjust(3)
    if before[2] == "@":  # a handle, unless it is "@8pm"
        return times.read_clock(text, plain, start, unit) if unit in ("am", "pm") or ":" in digits else None
    may_follow_sign = "$" in before or before in amounts.CODE_ENDINGS or "s/" in before
    if may_follow_sign and (span := amounts.read_signed_money(text, plain, start)):
        return span
    is_grouped = unit.isdigit() or unit in ("(", ")")
    if is_grouped and (span := amounts.read_money(text, plain, start, unit)):
        return span
    for reader in _BY_UNIT.get(unit, ()):
        if span := reader(text, plain, start, unit):
            return span
    if ordinal in _ORDINALS:
        return dates.read_ordinal(plain, start)
    # In the plain form, "?" is any character outside Latin-1, and "z" may start "zł".
    if unit in ("?", "z") and (
        span := dates.read_cjk_date(text, start)
        or times.read_cjk_clock(text, start)
        or amounts.read_non_latin_money(text, start)
    ):
        return span
    size = len(digits)
    if (size >= _SHORTEST_PHONE or is_grouped or digits.startswith("1-8")) and (span := read_phone(text, plain, start)):
        return span
    if size >= _SHORTEST_DATE and not digits.isdigit() and (span := dates.read_numeric_date(plain, start)):
        return span
    if size >= _YEAR_DIGITS and digits[:_YEAR_DIGITS].isdigit():
        return dates.read_year(plain, start)
    if ":" in digits or before in _BEFORE_AN_HOUR or unit == "to" or (size <= _HOUR_DIGITS and unit == "-"):
        return times.read_clock(text, plain, start, unit)
    # These end "el día" and "los años".
    return dates.read_named_number(plain, start) if before in ("ia ", "os ") else None


def _without_overlaps(plain: str, spans: list[Span]) -> list[Span]:
    """Sort the spans and remove their overlaps.

    Overlapping spans of one type are joined, as are a weekday and its date. Otherwise the likelier span stays.
    """
    spans.sort()
    kept = [spans[0]]
    for span in spans[1:]:
        last = kept[-1]
        overlaps = span.start < last.end
        if last.type == span.type and (overlaps or (span.type == "DATE" and _is_day_of(plain, last, span))):
            kept[-1] = Span(last.start, max(last.end, span.end), last.type, max(last.score, span.score))
        elif not overlaps:
            kept.append(span)
        elif span.score > last.score and span.end > last.end:
            kept[-1] = span
    return kept


def _is_day_of(plain: str, day: Span, date: Span) -> bool:
    """Tell whether two spans are one date, as in "Monday, March 5" and "hoy lunes", but not "Monday, Tuesday"."""
    if date.start - day.end > _LONGEST_GAP or plain[day.end : date.start] not in _BETWEEN_DAY_AND_DATE:
        return False
    if plain.endswith(("hoy", "manana", "ayer"), 0, day.end) and date.start == day.end + 1:
        return True
    has_figures = any(map(str.isdigit, plain[date.start : date.end]))
    return has_figures and plain.endswith(_DAY_NAMES, 0, day.end) and not plain.startswith(_DAY_NAMES, date.start)
