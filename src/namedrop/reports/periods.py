"""Hours, days, weeks and months on the clocks of a time zone, as consecutive numbers."""

from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo, available_timezones

import numpy as np

from namedrop.errors import NamedropError
from namedrop.reports.mentions import UNDATED, Numbers

UNITS = ("hour", "day", "week", "month")

_HOUR = 3_600
_DAY = 86_400
_EPOCH_WEEKDAY = 3  # 1970 began on a Thursday, and a week begins on a Monday
_QUARTER_HOUR = 900  # clocks change only on a quarter hour
_SAFE_TIMES = (-(2**35), 2**37)  # well inside the years that `datetime` has
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def time_zone(name: str) -> tzinfo:
    """Return the time zone with this name, in any case of letters."""
    if name.upper() == "UTC":
        return UTC
    known = {zone.lower(): zone for zone in available_timezones()}
    if name.lower() not in known:
        raise NamedropError(f"the time zone {name!r} is unknown: give a name such as Europe/Madrid or America/New_York")
    return ZoneInfo(known[name.lower()])


def are_plain_dates(times: Numbers) -> bool:
    """Tell whether no time has a time of day. A plain date is stored as midnight in UTC."""
    return not (times[times != UNDATED] % _DAY).any()


def on_local_clocks(times: Numbers, zone: tzinfo) -> Numbers:
    """Convert times in UTC to local times.

    Plain dates stay as they are, or every post would move to the day before in the Americas.
    """
    if zone is UTC or are_plain_dates(times):
        return times
    quarters, which = np.unique(times.clip(*_SAFE_TIMES) // _QUARTER_HOUR, return_inverse=True)
    moments = (_EPOCH + since for since in (quarters * _QUARTER_HOUR).astype("timedelta64[s]").tolist())
    offsets = np.array([moment.astimezone(zone).utcoffset() for moment in moments], "timedelta64[s]").astype(np.int64)
    return np.where(times == UNDATED, UNDATED, times + offsets[which])


def periods_of(times: Numbers, unit: str) -> Numbers:
    """Return the number of each time's hour, day, week or month, counted from 1970."""
    if unit == "month":
        periods = times.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64)
    elif unit == "week":
        periods = (times // _DAY + _EPOCH_WEEKDAY) // 7
    else:
        periods = times // (_HOUR if unit == "hour" else _DAY)
    return np.where(times == UNDATED, UNDATED, periods)


def period_labels(periods: Numbers, unit: str) -> list[str]:
    """Return a label for each period. A week has the date of its Monday, and `UNDATED` has an empty label."""
    if unit == "week":
        periods = np.where(periods == UNDATED, UNDATED, periods * 7 - _EPOCH_WEEKDAY)
    starts = periods.astype({"hour": "datetime64[h]", "month": "datetime64[M]"}.get(unit, "datetime64[D]"))
    labels: list[str] = np.datetime_as_string(starts, "m" if unit == "hour" else None).tolist()
    return ["" if label == "NaT" else label.replace("T", " ") for label in labels]
