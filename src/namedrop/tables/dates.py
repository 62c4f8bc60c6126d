"""Dates and times as exports and spreadsheets spell them."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any, Literal

DateOrder = Literal["dmy", "mdy"]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_SPREADSHEET_DAYS_FROM, _SPREADSHEET_DAYS_TO = 10_000, 100_000  # 1927 to 2173
_UNIX_SECONDS_FROM, _UNIX_SECONDS_TO = 10**8, 10**10  # 1973 to 2286
_YEARS_FROM, _YEARS_TO = 1900, 2100
_SECONDS_A_DAY = 86_400
_MONTHS = 12
_MAX_DATE_LENGTH = 100
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))
_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "nat", "<na>", "null", "none", "\\n", "unknown", "0"}
_ZONE_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "KST": 9}
_ZONE_HOURS |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE_HOURS |= {"AKST": -9, "AKDT": -8, "HST": -10, "ADT": -3, "BRT": -3, "BRST": -2, "ART": -3, "COT": -5, "PET": -5}
_ZONE_HOURS |= {"CLT": -4, "CLST": -3, "WET": 0, "WEST": 1, "BST": 1, "MSK": 3, "TRT": 3, "WAT": 1, "CAT": 2, "EAT": 3}
_ZONE_HOURS |= {"SAST": 2, "IDT": 3, "PKT": 5, "ICT": 7, "WIB": 7, "SGT": 8, "HKT": 8, "MYT": 8, "PHT": 8, "AWST": 8}
_ZONE_HOURS |= {"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13}

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?")
_CLOCK = re.compile(
    r"(?:T|\b)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([AaPp])\.?\s?[Mm]\b\.?)?"
    r"\s*(Z\b|[A-Z]{2,3}[TC]\b|MSK|WIB)?\s*(?:([+-])(\d\d?):?(\d\d)?\b)?(?:\s*\(.*\))?"
)
_YEAR_LAST = re.compile(
    r"\D*+(?:\d\d?:[\d:]++\D++)?(?P<first>\d\d?)(?P<sign>[/.-])(?P<second>\d\d?)(?P=sign)(?:\d{4}|\d\d)\b"
)
"""A weekday or a time may come first."""


class AmbiguousDate(ValueError):
    """A date that could have its day or its month first."""


def parse_time(value: Any, order: DateOrder | None = None) -> datetime | None:
    """Return a value as a time in UTC, or None if it is empty. Raises ValueError if it is not a date."""
    try:
        if type(value) is str:
            if value[4:5] != "-":
                return _parse_text(value.strip(), order)
            try:
                time = datetime.fromisoformat(value)
            except ValueError:
                return _parse_text(value.strip(), order)
            return time.astimezone(UTC) if time.tzinfo else datetime.combine(time, time.time(), UTC)
        if isinstance(value, datetime):
            return value.astimezone(UTC) if value.tzinfo else datetime.combine(value, value.time(), UTC)
        if isinstance(value, date):
            return datetime(value.year, value.month, value.day, tzinfo=UTC)
        if type(value) in (int, float):
            return _from_number(value) if value and value == value else None
    except OverflowError as error:
        raise ValueError(error) from error
    if value is None:
        return None
    if isinstance(value, dict) and "$date" in value:  # MongoDB's exports
        return parse_time(value["$date"], order)
    raise ValueError(value)


def time_or_none(value: Any) -> datetime | None:
    """Return a value as a time in UTC, or None if it is empty, ambiguous or not a date."""
    try:
        return parse_time(value)
    except ValueError:
        return None


def is_date(value: Any) -> bool:
    """Tell whether a value is a date, in whichever order its day and month are."""
    try:
        return parse_time(value, "dmy") is not None
    except ValueError:
        return False


class FileDates:
    """One file's dates. 01/02/2024 is settled by any date in the file whose day is over 12."""

    def __init__(self, all_values: Callable[[], Iterable[Any]], order: DateOrder | None = None) -> None:
        self._all_values, self._order = all_values, order
        self._has_looked_ahead = False

    def parse(self, value: Any) -> datetime | None:
        """Parse a value as `parse_time` does. At the first ambiguous date, search the whole file for the order."""
        if self._order is None and type(value) is str and not value[:4].isdigit():
            self._order = _order_shown_by(value)
        try:
            return parse_time(value, self._order)
        except AmbiguousDate:
            if self._has_looked_ahead:
                raise
        self._has_looked_ahead = True
        self._order = next(filter(None, map(_order_shown_by, self._all_values())), None)
        return parse_time(value, self._order)


def _order_shown_by(value: Any) -> DateOrder | None:
    """Return the order of day and month, if this date allows only one."""
    if type(value) is not str or not (found := _YEAR_LAST.match(value)):
        return None
    first_is_day, second_is_day = int(found["first"]) > _MONTHS, int(found["second"]) > _MONTHS
    if first_is_day == second_is_day:
        return None
    return "dmy" if first_is_day else "mdy"


def _from_number(number: float) -> datetime:
    """Read a spreadsheet's count of days, digits such as 20240325, or a Unix time."""
    if _SPREADSHEET_DAYS_FROM <= number < _SPREADSHEET_DAYS_TO:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * _SECONDS_A_DAY))
    if (
        1900_01_01 <= number < 2100_01_01  # YYYYMMDD
        or _YEARS_FROM <= number / 10**8 < _YEARS_TO  # YYYYMMDDhhmm
        or _YEARS_FROM <= number / 10**10 < _YEARS_TO  # YYYYMMDDhhmmss
    ):
        digits = f"{number:.0f}"
        return datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}Z")
    for per_second in (1, 10**3, 10**6, 10**9):
        if _UNIX_SECONDS_FROM <= number / per_second < _UNIX_SECONDS_TO:
            return _EPOCH + timedelta(0, number / per_second)
    raise ValueError(number)


def _parse_text(text: str, order: DateOrder | None) -> datetime | None:
    text = text.strip('"')  # Bright Data's tables hold dates as JSON strings
    if text.lower() in _MISSING:
        return None
    if len(text) > _MAX_DATE_LENGTH:
        raise ValueError(text)
    if _NUMBER.fullmatch(text):
        return _from_number(float(text.replace(",", ".")))
    clock = _CLOCK.search(text)
    if clock is None:
        return _parse_day(text, order)
    hour, minute, second, half, zone, sign, zone_hours, zone_minutes = clock.groups()
    hours = int(hour) % 12 + 12 * (half in "Pp") if half else int(hour)
    if hours > 24 or int(minute) > 59 or (zone and zone not in _ZONE_HOURS):
        raise ValueError(text)
    if sign:
        offset = int(sign + "1") * (int(zone_hours) * 60 + int(zone_minutes or 0))
    else:
        offset = 60 * _ZONE_HOURS[zone or "Z"]
    day = _parse_day(f"{text[: clock.start()]} {text[clock.end() :]}", order)
    return day + timedelta(0, (hours * 60 + int(minute) - offset) * 60 + int(second or 0))


@lru_cache(maxsize=8192)
def _parse_day(text: str, order: DateOrder | None) -> datetime:
    """Parse a date without a time. It is cached, since dateutil is slow and many posts share a day."""
    from dateutil.parser import parse

    day_first = False
    if found := _YEAR_LAST.match(text):
        order = _order_shown_by(text) or order or ("dmy" if found["sign"] == "." else None)
        if order is None and int(found["first"]) != int(found["second"]) and int(found["first"]) <= _MONTHS:
            raise AmbiguousDate(text)
        day_first = order == "dmy"
    text = re.sub(r"[·,]|\bat\b", " ", text)
    # dateutil fills in what is missing, so a whole date is one that two defaults agree on.
    first, second = (parse(text, default=default, dayfirst=day_first, ignoretz=True) for default in _DEFAULTS)
    if first != second:
        raise ValueError(text)
    return datetime.combine(first, first.time(), UTC)
