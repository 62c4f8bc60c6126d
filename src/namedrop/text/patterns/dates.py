"""Dates of the calendar: those with a month's name, and those in digits."""

from namedrop.text.patterns.reading import LazyPattern, Leads
from namedrop.text.span import Span

_SURE_MONTHS = frozenset(
    """january february july september october november december enero febrero marzo junio agosto septiembre setiembre
    octubre noviembre diciembre""".split()
)
_ENGLISH_MONTHS = frozenset("march april may june august jan feb apr jun jul aug sep sept oct nov dec".split())
_SPANISH_MONTHS = frozenset("abril mayo julio ene abr dic".split())
MONTHS = _SURE_MONTHS | _ENGLISH_MONTHS | _SPANISH_MONTHS | {"mar"}
MONTHS_AFTER_A_DAY = MONTHS | {"ago"}
_ALSO_WORDS = frozenset("may march mar ago mayo".split())

_LAST_MONTH, _LAST_DAY = 12, 31
_YEAR_DIGITS = 4
_USUAL_YEARS = range(1901, 2040)

_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_ORDINAL = r"(?:st|nd|rd|th|ro|ero|o|°)"
_NUMBER_ENDS = r"(?![\w%$]|[.,:/]\d| ?[ap]\.?m\b)"
_YEAR = rf"(?:\.?(?:,? ?| del? | of |[/-])(?:1[5-9]|20)\d\d|,? '\d\d){_NUMBER_ENDS}"
_DAY_FIRST = LazyPattern(
    rf"""{_DAY}(?:-{_DAY})?(?P<ordinal>{_ORDINAL})?(?P<of> (?:of|de|d) |[ /-]?)(?P<month>[a-z]+)
    (?:(?P<year>{_YEAR}|[/-]?\d\d\b)|\b(?!'))"""
)
_MONTH_FIRST = LazyPattern(
    rf"""(?:\.? (?:the )?(?P<day>{_DAY})(?P<ordinal>{_ORDINAL})?(?: ?- ?{_DAY}{_ORDINAL}?)?{_NUMBER_ENDS})?
    (?P<year>{_YEAR})?"""
)
_EARLIER_DAYS = LazyPattern(rf"\b(?:del )?(?:{_DAY}, ){{0,3}}{_DAY}{_ORDINAL}? (?:al|y|to|and|&|&amp;|-) \Z")
_COUNT = LazyPattern(r" (?:be|have|[a-z]{2,}[^isu]s|km|people|more)\b")
_ARTICLE = Leads("el, the, este, el proximo, el pasado, el dia")
_FIRST_TO_NINTH = "first second third fourth fifth sixth seventh eighth ninth".split()
_LATER_DAYS = """tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth
    twentieth thirtieth thirty-first""".split()
_SPANISH_DAYS = """primero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciseis
    diecisiete dieciocho diecinueve veinte veintiuno veintidos veintitres veinticuatro veinticinco veintiseis
    veintisiete veintiocho veintinueve treinta""".split()
_SPELLED_DAY = Leads(
    ",".join(
        [f"{tens}{day} of" for tens in ("", "twenty-", "twenty ") for day in _FIRST_TO_NINTH]
        + [f"{day} of" for day in _LATER_DAYS]
        + [f"{day} de" for day in (*_SPANISH_DAYS, "treinta y uno")]
    )
)
_WHICH_MONTH = Leads("next, last, this, early, late, mid, every, este, el proximo, el pasado")
_IN_ENGLISH = Leads("in, since, until, till, til, end of, month of, during, through, from, before, back in, by")
_IN_SPANISH = Leads("en, desde, hasta, mes de, finales de, principios de, mediados de, fines de, durante")
_IN_A_YEAR = Leads(
    "in, since, until, till, from, of, for, by, year, circa, en, de, del, el, desde, hasta, ano, em, seit"
)

_FULL = LazyPattern(
    r"""(?:(?:19|20)\d\d([./-])(?:1[0-2]|0?[1-9])\1(?:3[01]|[12]\d|0?[1-9])
    (?:t\d\d:\d\d(?::\d\d)?(?:\.\d+)?(?:z|[+-]\d\d:?\d\d)?)?
    |(?P<first>\d\d?)(?P<sign>[./-])(?P<second>\d\d?)(?:(?P=sign)(?P<year>(?:1[89]|20)?\d\d))?
    |(?P<month>1[0-2]|0[1-9])/(?:19|20)\d\d)(?![\w%$]|[.,:/-]\d)"""
)
_ON = Leads(
    """on, until, till, thru, due, since, starting, el, del, al, hasta, desde, dia, hoy, manana, today, tomorrow,
    monday, tuesday, wednesday, thursday, friday, saturday, sunday, mon, tue, tues, wed, thu, thurs, fri, sat, sun,
    lunes, martes, miercoles, jueves, viernes, sabado, domingo"""
)
_NO_DATE = Leads("version, ver, update, ios, android, build, patch, firmware, rated, rating, score, record, went")
_ONE_OF_MANY = Leads("thread, part, pt, page, chapter, shot, hilo, parte, pagina, capitulo")
_FRACTIONS = ("1/2", "1/3", "1/4", "2/3", "3/4")
_RATING_SCALES = ("5", "10", "20")
_SMALL_COUNT = 10
_YEARS = LazyPattern(r"(?:1[5-9]|20)\d\d(?:[/-](?:19|20)?\d\d)?(?![\w%$]|[.,:/-]\d)")
_QUANTITY = LazyPattern(
    r" ?(?:\+|(?:people|followers|words|miles|points|times|years|calories|km|kg|mg|rpm|likes|views|tweets|votes"
    r"|personas|seguidores|puntos|veces|anos|metros|palabras)\b)"
)
_DECADE = LazyPattern(r"(?:19|20)?\d0'?s\b")
_DECADE_LEAD = Leads("the, los, early, late, mid, the early, the late, los anos")
_AGE_OR_WEATHER = Leads("my, your, his, her, their, our, high, low, upper, for, in")
_DAY_ALONE = LazyPattern(
    rf"{_DAY}(?:st|nd|rd|th)(?:(?P<century> century\b)|(?= ?(?:[^\w '-]|\Z)| (?:at|and|so|but|for|to|i)\b))"
)
_ON_THE = Leads("on the, until the, till the, by the")
_NAMED_NUMBER = LazyPattern(rf"(?:(?<=el dia ){_DAY}|(?<=los anos )[2-9]0){_NUMBER_ENDS}")
_NUMBER_NAME = Leads("el dia, los anos")
_CJK_DATE = LazyPattern(r"\d{4}[年년](?: ?\d\d?[月월](?: ?\d\d?[日号號일])?)?|\d\d?[月월](?: ?\d\d?[日号號일])?")


def read_day_and_month(text: str, plain: str, start: int, _unit: str) -> Span | None:
    """Read a date whose day comes first: "el 3 de marzo", "26th of November", "08ene12"."""
    found = _DAY_FIRST.match(plain, start)
    if not found or (month := found["month"]) not in MONTHS_AFTER_A_DAY:
        return None
    score = 0.97
    if month in _ALSO_WORDS and not (found["year"] or found["ordinal"] or found["of"] != " "):
        if month == "ago" or (month == "may" and text[found.start("month")] == "m" and not _ON.length(plain, start)):
            return None
        score = 0.6
    if plain[start - 2 : start - 1] in "lyod&;-" and (earlier := _EARLIER_DAYS.ending_at(plain, start, 26)):
        start = earlier.start()
    return Span(start - _ARTICLE.length(plain, start), found.end(), "DATE", score)


def read_month(text: str, plain: str, start: int, word: str) -> Span | None:
    """Read a date around a month's name: "March 5th, 2012", "may 2011", "next June".

    A month alone counts only where it is unlikely to be a name or a verb.
    """
    end = start + len(word)
    found = _MONTH_FIRST.match(plain, end)
    if found and found[0]:
        is_sure = found["year"] or found["ordinal"] or word not in _ALSO_WORDS
        if is_sure and (word != "mar" or not plain.endswith(("el ", "al "), 0, start)):
            return Span(start, found.end(), "DATE", 0.96)
        if not _COUNT.match(plain, found.end()) and (word != "mar" or text[start] == "M"):
            return Span(start, found.end(), "DATE", 0.9 if text[start] == "M" else 0.65)
    if word == "mar":
        return None
    if lead := _SPELLED_DAY.length(plain, start):
        return Span(start - lead - _ARTICLE.length(plain, start - lead), end, "DATE", 0.85)
    lead = len("mid-") if plain.endswith("mid-", 0, start) else _WHICH_MONTH.length(plain, start)
    is_verb = word in ("may", "march", "mayo") and plain.endswith(("this ", "every "), 0, start)
    if lead and not (is_verb and not text[start:end].istitle()):
        return Span(start - lead, end, "DATE", 0.85)
    if word in _SURE_MONTHS:
        return Span(start, end, "DATE", 0.8)
    if (_IN_SPANISH if word in _SPANISH_MONTHS else _IN_ENGLISH).length(plain, start):
        is_name = plain.endswith(("by ", "from "), 0, start) or plain.startswith((" be ", " have ", " not "), end)
        return Span(start, end, "DATE", 0.3 if is_name and word in ("may", "jan") else 0.8)
    if word in ("april", "june", "august", "feb", "sept", "oct", "nov") or text[start:end] in ("abril", "julio"):
        return Span(start, end, "DATE", 0.45)
    return None


def read_numeric_date(plain: str, start: int) -> Span | None:
    """Read a date in digits: "2024-03-02", "17/12/99", and "6/17" where it is not a score, rating or fraction."""
    found = _FULL.match(plain, start)
    if not found or _NO_DATE.length(plain, start):
        return None
    first, sign, second, year = found.group("first", "sign", "second", "year")
    if first is None:  # "2024-03-02" or "03/2024"
        return Span(start, found.end(), "DATE", 0.8 if found["month"] else 0.98)
    low, high = sorted((int(first), int(second)))
    if not 1 <= low <= _LAST_MONTH or high > _LAST_DAY:
        return None
    is_padded = "0" in (first[0], second[0])
    if not year:
        if sign != "/" or found[0] == "24/7":
            return None
        may_be_count = second in _RATING_SCALES or high <= _SMALL_COUNT or low == high
        score = _score_without_year(plain, start, found[0], is_padded=is_padded, may_be_count=may_be_count)
    elif len(year) == _YEAR_DIGITS:
        score = 0.97
    elif sign == "/":
        score = 0.9
    elif is_padded or _ON.length(plain, start):
        score = 0.8
    else:
        score = 0.2 if sign == "." else 0.4
    return Span(start, found.end(), "DATE", score) if score else None


def _score_without_year(plain: str, start: int, written: str, *, is_padded: bool, may_be_count: bool) -> float:
    """Score two numbers such as "6/17" as a date. A likely rating, score or page number gets 0."""
    if _ON.length(plain, start):
        return 0.3 if written in _FRACTIONS else 0.85
    if is_padded:
        return 0.75
    return 0 if may_be_count or _ONE_OF_MANY.length(plain, start) else 0.45


def read_year(plain: str, start: int) -> Span | None:
    """Read a year or a range of years, unless the number counts something: "1999", "2011-12"."""
    found = _YEARS.match(plain, start)
    if not found or _QUANTITY.match(plain, found.end()):
        return None
    year = int(found[0][:_YEAR_DIGITS])
    is_round = year % 100 == 0
    if not _IN_A_YEAR.length(plain, start):
        score = 0.6 if year in _USUAL_YEARS and not is_round else 0.2
    elif is_round:
        score = 0.6 if plain.endswith(("n ", "el ", "ano ", "year ", "since "), 0, start) else 0.3
    else:
        score = 0.9
    return Span(start, found.end(), "DATE", score)


def read_decade(_text: str, plain: str, start: int, _unit: str) -> Span | None:
    """Read a decade, unless it is an age or a temperature: "the 90s", "1980's"."""
    found = _DECADE.match(plain, start)
    if not found:
        return None
    lead = _DECADE_LEAD.length(plain, start)
    if len(found[0]) > _YEAR_DIGITS:
        return Span(start - lead, found.end(), "DATE", 0.9)
    if plain[start] < "5" or _AGE_OR_WEATHER.length(plain, start):
        return None
    return Span(start - lead, found.end(), "DATE", 0.7 if lead else 0.55)


def read_ordinal(plain: str, start: int) -> Span | None:
    """Read an ordinal that is a day or a century: "on the 5th", "14th century"."""
    found = _DAY_ALONE.match(plain, start)
    if found and found["century"]:
        return Span(start, found.end(), "DATE", 0.8)
    return Span(start - len("the "), found.end(), "DATE", 0.75) if found and _ON_THE.length(plain, start) else None


def read_named_number(plain: str, start: int) -> Span | None:
    """Read a number that the Spanish words before it make a date: "el día 15", "los años 80"."""
    found = _NAMED_NUMBER.match(plain, start)
    if not found or _COUNT.match(plain, found.end()) or not (lead := _NUMBER_NAME.length(plain, start)):
        return None
    return Span(start - lead, found.end(), "DATE", 0.8)


def read_cjk_date(text: str, start: int) -> Span | None:
    """Read a Chinese, Japanese or Korean date, such as "2024年3月5日"."""
    found = _CJK_DATE.match(text, start)
    return Span(start, found.end(), "DATE", 0.95) if found else None
