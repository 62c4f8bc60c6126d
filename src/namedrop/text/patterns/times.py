"""Times of day."""

from namedrop.text.patterns.reading import LazyPattern, Leads, spelled_number_start
from namedrop.text.span import Span

CLOCK_UNITS = "am pm a p h hs hr hrs horas uhr o oclock ish in la est edt et pst pdt pt cst gmt utc bst cet".split()
CLOCK_UNITS += ["noon", "midnight"]
HOURS_IN_SPANISH = "una dos tres cuatro cinco seis siete ocho nueve diez once doce".split()
# "one" is left out: "at one with", "I for one am".
HOURS_IN_ENGLISH = "two three four five six seven eight nine ten eleven twelve".split()

_NOON, _MIDNIGHT = 12, 24
_LONGEST_USUAL_DURATION = 5
"""In hours: "2.30 horas" may well be a duration."""

_HOUR = r"(?:2[0-4]|[01]?\d)"
_MINUTES = r"(?:[:.h][0-5]\d(?::[0-5]\d)?)"
_PART_OF_DAY = (
    r"(?: in the (?:morning|afternoon|evening)| at night| de la (?:manana|tarde|noche|madrugada)| del mediodia)"
)
_CLOCK = LazyPattern(
    rf"""(?:{_HOUR}{_MINUTES}?(?: ?[ap]m)?(?: ?- ?| to )(?=\d\d?(?::\d\d|(?:\.\d\d)? ?[ap]\.?m\b))
    |(?<=\bde ){_HOUR} a (?=\d\d?(?::\d\d| ?(?:hs?|[ap]m)\b)))?
    (?P<hour>{_HOUR})(?P<minutes>{_MINUTES}|[0-5]\d(?= ?[ap]m\b))?
    (?:
        (?P<sure> ?[ap](?:\. ?m\.|\.?m\b)| ?o'? ?clock\b| ?uhr\b)
        |(?P<named>(?<=12) ?(?:noon|midnight)\b)
        |(?P<hours> ?(?:h|hs|hrs?|horas)\b)
        |(?P<loose>[ap]| ?-?ish)?(?![\w%$°]|[.,:/'-]\d)
    )
    (?P<past> y (?:media|cuarto|pico)| menos cuarto| en punto)?(?P<part>{_PART_OF_DAY}\b)?
    (?P<zone> ?(?:[ecmp][sd]t|[ecp]t|gmt|utc|bst|ces?t|ist|aest)\b)?"""
)
_SPELLED_TAIL = LazyPattern(rf"(?: y (?:media|cuarto|pico)| menos cuarto| en punto)?{_PART_OF_DAY}?\b")
_AT_SPANISH = Leads(
    "a las, a la, alas, a eso de las, desde las, hasta las, sobre las, son las, eran las, de las, para las, es la"
)
_PART_OF_HOUR = LazyPattern(
    r"""(?:half past|quarter past|quarter to) (?:1[0-2]|[1-9]|one|two|three|four|five|six|seven|eight|nine|ten|eleven
    |twelve)(?![\w%$]|[.,:/-]\d)"""
)
_AT_ENGLISH = Leads("at, until, till, til, half past, quarter past, quarter to")
_NEAR = Leads("at, until, till, til, by, from, around, before, after, it's, its, las, um")
_NO_CLOCK = Leads(
    """john, luke, matthew, mark, psalm, psalms, proverbs, romans, genesis, isaiah, corinthians, philippians, jeremiah,
    james, acts, hebrews, ephesians, peter, juan, lucas, mateo, marcos, salmo, salmos, proverbios, romanos, isaias,
    ratio, scale, escala, odds, won, lost, score, minute, minuto, min, ran, in, with, pace, skip to"""
)
_NO_CLOCK_AFTER = (" left", " remaining", " min", " to go", " scale", " ratio")
_NOT_AN_HOUR = Leads("look, looking, looked, rated, ranked, debuts, debuted, peaked, tied, batting, stands, priced")
_CLAUSE_ENDS = LazyPattern(
    r""" ?(?:[^\w '"-]|\Z)|\s(?:to(?:day|night|morrow)|tmrw?|on|and|but|so|then|for|with|to|in|at|this|next
    |sharp|if|i|lol|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b"""
)
_SURE_TAIL = LazyPattern(r" (?:[ap](?:\.m\.|\.?m\b(?!'))|in the (?:morning|afternoon|evening)\b|at night\b)")
_HOUR_ENDS = LazyPattern(
    r"""[.!?]*\s*\Z|[.!?]+\s
    | (?:to(?:day|night|morrow)|sharp|(?:on )?(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b"""
)
_COUNTED = LazyPattern(
    r" (?!(?:nos|les|los|las|mas|pues|es|tienes|vamos|[a-z]+mos)\b)(?:[a-z]+s|mil|veces|de (?:ellas|las))\b"
)
_NO_MERIDIEM = LazyPattern(r" am (?:i|not|so|going)\b")
_CJK_CLOCK = LazyPattern(r"\d\d?[時点點시](?![間间])(?: ?\d\d?[分분]|半)?")

_WITH_PART_OF_DAY = Leads("this, last, esta, este")
_FINAL = ("the last ", "my last ", "our last ", "his last ", "their last ")  # "saw her last night" is a time
_NAMED = {"noon": 0.85, "midnight": 0.75, "midday": 0.8, "mediodia": 0.85, "medianoche": 0.8, "anoche": 0.95}
_NAMED |= dict.fromkeys("tonight tonite 2nite 2night tonights anteanoche antenoche".split(), 0.9)
TIME_WORDS = [*_NAMED, *"morning afternoon evening night nite tarde noche madrugada".split()]


def read_clock(_text: str, plain: str, start: int, _unit: str) -> Span | None:
    """Read a time in digits: "8pm", "19:30 hrs", "3-5pm EST", and a bare hour after "at" or "a las"."""
    found = _CLOCK.match(plain, start)
    if not found:
        return None
    hour, minutes, end = int(found["hour"]), found["minutes"], found.end()
    if found["sure"]:
        return None if _NO_MERIDIEM.match(plain, found.start("sure")) else Span(start, end, "TIME", 0.97)
    if found["named"]:
        return Span(start, end, "TIME", 0.85)  # under a date's score, which keeps the 12 in "May 12 noon"
    if found["part"] or (found["zone"] and (minutes or len(found["zone"]) > len(" et"))):
        return Span(start - (0 if minutes else _AT_SPANISH.length(plain, start)), end, "TIME", 0.93)
    if minutes or found["hours"] or found["loose"]:
        score = _marked_score(plain, start, end, hour, minutes or "", found["hours"] or "")
        return Span(start, end, "TIME", score) if score else None
    if lead := _AT_SPANISH.length(plain, start):
        is_count = _COUNTED.match(plain, end) or (hour != 1 and plain.endswith(" la ", 0, start))
        return None if is_count else Span(start - lead, end, "TIME", 0.9 if plain[start - lead] == "a" else 0.65)
    lead = _AT_ENGLISH.length(plain, start)
    if lead and 1 <= hour <= _NOON and not _NOT_AN_HOUR.length(plain, start - lead):
        return Span(start - lead, end, "TIME", 0.7 if _CLAUSE_ENDS.match(plain, end) else 0.15)
    return None


def _marked_score(plain: str, start: int, end: int, hour: int, minutes: str, hours: str) -> float:
    """Score a time that may also be a duration, a decimal, a Bible verse or a ratio."""
    if minutes and (hours or minutes[0] == "h"):
        may_be_duration = minutes[0] == "." and hours == " horas" and hour <= _LONGEST_USUAL_DURATION
        return 0.5 if may_be_duration else 0.9
    if minutes.startswith(":"):
        if _NO_CLOCK.length(plain, start) or plain.startswith(_NO_CLOCK_AFTER, end):
            return 0
        return 0.95 if _NEAR.length(plain, start) else 0.7
    if _AT_SPANISH.length(plain, start):
        return 0.9 if hour < _MIDNIGHT else 0.3
    if hours:
        is_late_hour = _NOON < hour < _MIDNIGHT and hours in ("h", "hs", " hs")
        return 0.5 if is_late_hour and not _NO_CLOCK.length(plain, start) else 0
    if plain.endswith("ish", 0, end):
        return 0.7 if _NEAR.length(plain, start) else 0
    return 0.55 if _AT_ENGLISH.length(plain, start) and minutes[-1:] in ("", "0", "5") else 0


def read_cjk_clock(text: str, start: int) -> Span | None:
    """Read a Chinese, Japanese or Korean time, such as "8時30分"."""
    found = _CJK_CLOCK.match(text, start)
    if not found:
        return None
    # 点 also counts points.
    return Span(start, found.end(), "TIME", 0.3 if found[0][-1] in "点點" else 0.85)


def read_spelled_hour(_text: str, plain: str, start: int, word: str) -> Span | None:
    """Read an hour in words: "a las cinco y media", "five o'clock"."""
    end = start + len(word)
    if word in ("clock", "oclock"):
        unit = start - len("o'") * (word == "clock")
        first = spelled_number_start(plain, unit) if plain.startswith(("o'", "oc"), unit) else unit
        return Span(first, end, "TIME", 0.95) if first < unit else None
    lead = _AT_SPANISH.length(plain, start)
    if not lead or not (tail := _SPELLED_TAIL.match(plain, end)):
        return None
    if tail[0]:
        return Span(start - lead, tail.end(), "TIME", 0.95)
    is_time = plain.startswith(("a l", "a eso ", "son ", "hasta "), start - lead) and not _COUNTED.match(plain, end)
    return Span(start - lead, end, "TIME", 0.5 if word == "dos" else 0.75) if is_time else None


def read_english_hour(plain: str, start: int, word: str) -> Span | None:
    """Read "seven am", and "at five" where a day or the sentence's end follows."""
    end = start + len(word)
    lead = _AT_ENGLISH.length(plain, start)
    if tail := _SURE_TAIL.match(plain, end):
        # "take two in the morning" counts pills, and "twenty five pm" ends in minutes.
        is_hour = lead or ("m" in tail[0][:4] and spelled_number_start(plain, start) == start)
        return Span(start, tail.end(), "TIME", 0.9) if is_hour and not _NO_MERIDIEM.match(plain, end) else None
    if lead and _HOUR_ENDS.match(plain, end) and not _NOT_AN_HOUR.length(plain, start - lead):
        return Span(start - lead, end, "TIME", 0.6)
    return None


def read_part_of_hour(_text: str, plain: str, start: int, _word: str) -> Span | None:
    """Read a time such as "half past five" or "quarter to 8"."""
    found = _PART_OF_HOUR.match(plain, start)
    return Span(start, found.end(), "TIME", 0.85) if found and not _COUNTED.match(plain, found.end()) else None


def read_time_word(_text: str, plain: str, start: int, word: str) -> Span | None:
    """Read a named time of day: "tonight", "noon", "this morning", "esta noche"."""
    if score := _NAMED.get(word):
        return Span(start, start + len(word), "TIME", score)
    lead = _WITH_PART_OF_DAY.length(plain, start)
    if not lead or plain.endswith(_FINAL, 0, start):
        return None
    return Span(start - lead, start + len(word), "TIME", 0.9)
