"""Dates counted from the day of the post: "tomorrow", "next fri", "la semana pasada", "3 days ago"."""

from namedrop.text.patterns.reading import LazyPattern, Leads, spelled_number_start
from namedrop.text.patterns.times import HOURS_IN_ENGLISH, read_english_hour, read_spelled_hour, read_time_word
from namedrop.text.span import Span

DAY_WORDS = """today todays 2day tomorrow tomorrows tommorow tommorrow tomorow tomoro tomoz tmrw tmr tmrrw tmw 2morrow
    2moro 2morow 2mrw yesterday yday hoy ayer anteayer antier manana mnana mnn""".split()
_ENGLISH_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
WEEKDAYS = [*_ENGLISH_WEEKDAYS, *(day + "s" for day in _ENGLISH_WEEKDAYS)]
WEEKDAYS += "lunes martes miercoles jueves viernes sabado sabados domingo domingos".split()
SHORT_WEEKDAYS = "mon tue tues wed weds thu thur thurs fri sat sun lun mie jue vie sab dom".split()
PERIODS = """week wk weekend wknd month year yr summer winter spring fall autumn semana finde mes ano verano
    invierno""".split()
_SHORT_UNITS = "sec secs second seconds min mins minute minutes hr hrs hour hours segundos minuto minutos hora horas"
_LONG_UNITS = (
    "day days week weeks wks month months year years yr yrs decades dia dias semana semanas mes meses ano anos"
)
UNITS = dict.fromkeys(_SHORT_UNITS.split(), "TIME") | dict.fromkeys(_LONG_UNITS.split(), "DATE")

_PART_OF_DAY = LazyPattern(
    r" (?:night|nite|morning|afternoon|evening|(?:por|en|a) la (?:manana|tarde|noche)|noche"
    r"|pasado|proximo|q(?:ue)? viene)\b"
)
_SPANISH_WHICH = LazyPattern(r" (?:pasad[oa]|proxim[oa]|q(?:ue)? (?:viene|entra))\b")
_WHICH_DAY = Leads(
    """next, last, this, every, this coming, this past, el, este, cada, el proximo, el pasado, este proximo, proximo,
    el prox, los"""
)
_WHICH_PERIOD = Leads(
    """next, last, this, this past, this coming, later this, earlier this, este, esta, el proximo, la proxima, proximo,
    proxima, el prox, la prox, el pasado, la pasada, este fin de, el proximo fin de, el pasado fin de"""
)
_THE = Leads("el, la, el fin de")
_WEEKEND = Leads("the, el, el fin de, fin de")
_FURTHER = Leads("the day after, day after, the day before, day before, pasado, antes de")
_NOT_A_DAY = Leads("usa, russia, india, no, santo, sto, placido, san, don, de tal, psychology")
_MORNING = Leads("la, una, cada, las, buena, linda, bonita, media, toda, otra, el, del, un")
_FINAL = Leads("my, your, his, her, our, their, its, the, mi, su")
_ON = Leads("on, until, till, til, by, see you, see u, see ya, cya")
_SUBJECT_OR_ARTICLE = Leads("the, i, we, he, she, they")
_SPANISH_THE = Leads("el, este, el proximo, el prox, el pasado")
_SHORT_DAY = f"(?:{'|'.join(SHORT_WEEKDAYS)})"
_AND = r"(?: ?[-/&,] ?| (?:&amp;|and|or|to|thru|through|a|y) )"
_DAY_AFTER = LazyPattern(rf"{_AND}({_SHORT_DAY})\b")
_DAY_BEFORE = LazyPattern(rf"(?<![\w#@'])({_SHORT_DAY}){_AND}\Z")
_WHEN = LazyPattern(
    r"""\.?,? (?:night|nite|morning|afternoon|evening|\d\d?(?:st|nd|rd|th|/\d|:\d\d| ?[ap]m\b)
    |(?:at |@ ?)\d\d?(?::\d\d| ?[ap]m\b)
    |(?:\d\d? (?:de )?)?(?:jan|ene|feb|mar|apr|abr|may|jun|jul|aug|ago|sep|oct|nov|dec|dic)[a-z]*
    (?:\.? \d|(?<=\d ...)\b|(?<=\d de ...)\b))"""
)
_DAY_NUMBER = LazyPattern(
    r" (?:the \d\d?(?:st|nd|rd|th)|\d\d?(?:st|nd|rd|th)|(?:3[01]|[12]?\d)(?= a las| ?[,.!]\B|\Z))\b"
)
_AFTER_SUN_OR_SAT = LazyPattern(
    r""" (?:is|was|has|down|there|here|in the|shining|tan|burn|prep|test|score
    |(?:lounger|bed|screen|cream|block|hat|dress)(?:e?s)?|glasses)\b"""
)

_FEW = r"""(?:\d{1,4}|(?:half )?an?|(?:a )?few|(?:a )?couple(?: of)?|several|many
    |un[ao]?s?|un par de|varios|varias|pocos|media)"""
_UNIT_AGO = LazyPattern(rf"(?<![\w.,#@])(?:(?P<count>{_FEW}) ?)?(?P<unit>[a-z]+) \Z")
_SINCE = LazyPattern(rf" (?:ya |casi |mas de |como )?(?:{_FEW} ?|(?P<word>[a-z]+) )??(?P<unit>{'|'.join(UNITS)})\b")
_FROM_NOW = LazyPattern(r"\d{1,3} ?(?P<unit>[a-z]+)(?P<from_now> from now\b)?")
_WITHIN = Leads("in, en, dentro de")
_SPELLED_FROM_NOW = LazyPattern(r" (minutes|mins|hours|days|weeks|months|minutos|horas|dias|semanas|meses)\b(?!-)")
_LOOKING_BACK = LazyPattern(
    r"\b(?:first|twice|times|most|best|worst|ha(?:ve|s|d)(?:n'?t| not)|primer[ao]?|veces)\b[^.!?]*\Z"
)
_WITHIN_THE_HOUR = Leads("in an, in half an, en una, en media, dentro de una, dentro de media")


def read_day_word(text: str, plain: str, start: int, word: str) -> Span | None:
    """Read a word such as "tomorrow" or "ayer", with the words that extend it: "the day after tomorrow"."""
    if word in ("manana", "mnana", "mnn"):
        if _MORNING.length(plain, start):
            return None
        if morning := read_time_word(text, plain, start, word):
            return morning
    end = start + len(word)
    if _NOT_A_DAY.length(plain, start) and (text[start].isupper() or word == "tomorrow"):
        return None
    if word == "hoy" and plain.startswith((" en dia", " por hoy"), end):
        return None
    part = _PART_OF_DAY.match(plain, end)
    return Span(start - _FURTHER.length(plain, start), part.end() if part else end, "DATE", 0.92)


def read_weekday(text: str, plain: str, start: int, word: str) -> Span | None:
    """Read a weekday, with the words that extend it: "next Friday night", "el lunes 5"."""
    end = start + len(word)
    if word == "domingo" and _NOT_A_DAY.length(plain, start):
        return None
    lead = _WHICH_DAY.length(plain, start)
    tail = _PART_OF_DAY.match(plain, end) or _DAY_NUMBER.match(plain, end)
    if tail or lead:
        return Span(start - lead, tail.end() if tail else end, "DATE", 0.95)
    is_name = text[start:end] == "Domingo" and text[end : end + 2].istitle()
    return Span(start, end, "DATE", 0.3 if is_name else 0.85)


def read_short_weekday(text: str, plain: str, start: int, word: str) -> Span | None:
    """Read a short weekday, such as "fri" or "sat".

    Most of these are ordinary words too, so they need a word such as "next" or "on" before them, a date or time after
    them, or another day beside them.
    """
    end = start + len(word)
    if word == "mon" and plain.endswith(("c'", "come on "), 0, start):
        return None
    if _WHEN.match(plain, end) and not _SUBJECT_OR_ARTICLE.length(plain, start):
        return read_weekday(text, plain, start, word)
    if _is_among_days(plain, start, word):
        return Span(start - _WHICH_DAY.length(plain, start), end, "DATE", 0.85)
    if word in ("lun", "mie", "jue", "vie", "sab", "dom"):
        lead = _SPANISH_THE.length(plain, start)
        return Span(start - lead, end, "DATE", 0.8) if lead and text[start:end] != "DOM" else None
    if word in ("sun", "sat") and (
        _AFTER_SUN_OR_SAT.match(plain, end) or text[start:end] == "SAT" != text[start - 2 : end].upper()
    ):
        return None
    if not plain.endswith(("el ", "los "), 0, start) and (lead := _WHICH_DAY.length(plain, start)):
        is_sunshine = word == "sun" and plain.endswith("this ", 0, start) and text[start] == "s"
        return Span(start - lead, end, "DATE", 0.3 if is_sunshine else 0.9)
    if _ON.length(plain, start):
        return Span(start, end, "DATE", 0.8)
    return Span(start, end, "DATE", 0.7) if word in ("fri", "tues", "thurs", "thur", "weds") else None


def _is_among_days(plain: str, start: int, word: str) -> bool:
    """Tell whether another day is beside this one: "Mon-Fri", but not "sun, sun, sun" or "in the sun and sat"."""
    if other := _DAY_AFTER.match(plain, start + len(word)):
        first, end = start, other.end()
    elif other := _DAY_BEFORE.ending_at(plain, start, 14):
        first, end = other.start(), start + len(word)
    else:
        return False
    is_verb = plain.endswith(("sun and sat", "sun, sat"), 0, end)
    return other[1] != word and not is_verb and not _SUBJECT_OR_ARTICLE.length(plain, first)


def read_period(_text: str, plain: str, start: int, word: str) -> Span | None:
    """Read a week, month, year or season that is relative to today: "next week", "el mes pasado"."""
    end = start + len(word)
    if lead := _WHICH_PERIOD.length(plain, start):
        is_final = plain.startswith("last", start - lead) and _FINAL.length(plain, start - lead)
        return Span(start - lead, end, "DATE", 0.3 if is_final else 0.9)
    if which := _SPANISH_WHICH.match(plain, end):
        return Span(start - _THE.length(plain, start), which.end(), "DATE", 0.92)
    if word in ("weekend", "finde", "semana") and (lead := _WEEKEND.length(plain, start)):
        return Span(start - lead, end, "DATE", 0.55)
    return None


def read_ago(_text: str, plain: str, start: int, word: str) -> Span | None:
    """Read a date or time such as "3 days ago" or "half an hour ago"."""
    found = _UNIT_AGO.ending_at(plain, start, 24)
    if not found or not (kind := UNITS.get(found["unit"])):
        return None
    first = found.start() if found["count"] else spelled_number_start(plain, found.start())
    return Span(first, start + len(word), kind, 0.9)


def read_hace(_text: str, plain: str, start: int, word: str) -> Span | None:
    """Read a Spanish date or time such as "hace dos años"."""
    found = _SINCE.match(plain, start + len(word))
    if not found or (found["word"] and spelled_number_start(plain, found.start("unit")) == found.start("unit")):
        return None
    return Span(start, found.end(), UNITS[found["unit"]], 0.9)


def read_within_the_hour(_text: str, plain: str, start: int, word: str) -> Span | None:
    """Read a time such as "in an hour" or "en media hora"."""
    lead = _WITHIN_THE_HOUR.length(plain, start)
    end = start + len(word)
    return Span(start - lead, end, "TIME", 0.55) if lead and not plain.startswith(("-", " long"), end) else None


def read_number_word(text: str, plain: str, start: int, word: str) -> Span | None:
    """Read "in two weeks" (but not in "my first run in two weeks"), or else an hour of the day."""
    if (unit := _SPELLED_FROM_NOW.match(plain, start + len(word))) and (lead := _WITHIN.length(plain, start)):
        is_length = _LOOKING_BACK.ending_at(plain, start, 50)
        return None if is_length else Span(start - lead, unit.end(), UNITS[unit[1]], 0.55)
    if word in HOURS_IN_ENGLISH:
        return read_english_hour(plain, start, word)
    return read_spelled_hour(text, plain, start, word)


def read_from_now(_text: str, plain: str, start: int, _unit: str) -> Span | None:
    """Read "in 3 days" or "dentro de 2 horas". A length of time alone is not a date."""
    lead = _WITHIN.length(plain, start)
    found = _FROM_NOW.match(plain, start)
    if not found or not (lead or found["from_now"]) or not (kind := UNITS.get(found["unit"])):
        return None
    return Span(start - lead, found.end(), kind, 0.55)
