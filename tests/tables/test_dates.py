import io
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop import NamedropError, read_posts
from namedrop.tables.dates import parse_time

MOMENT = datetime(2024, 3, 25, 21, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-25T21:10:00.000Z", "2024-03-25 21:10", " 2024-03-25 21:10:00 ", "2024-03-26T02:40:00+05:30",
        "2024-03-25 22:10:00 +0100", "2024-03-25 21:10:00 UTC", "2024/03/25 21:10", "2024-3-25 21:10",
        "Mon Mar 25 21:10:00 +0000 2024", "Mon, 25 Mar 2024 21:10:00 GMT", "25/03/2024 21:10", "3/25/24 9:10 PM",
        "25.03.2024, 21:10", "25-Mar-2024 09:10PM", "March 25, 2024 at 5:10 pm EDT", "Mar 25, 2024 · 9:10 PM UTC",
        "Mon Mar 25 2024 22:10:00 GMT+0100 (Central European Standard Time)", "20240325211000", "202403252110",
        1711401000, "1711401000", "1711401000.0", 1711401000_000, 1711401000_000_000, 45376.8819444, "45376,8819444",
        datetime(2024, 3, 25, 21, 10), {"$date": "2024-03-25T21:10:00Z"},
    ],
)  # fmt: skip
def test_spellings(written):
    assert parse_time(written) == MOMENT


@pytest.mark.parametrize("written", ["2024-03-25", "20240325", "25 March 2024", date(2024, 3, 25), 45376])
def test_days(written):
    assert parse_time(written) == datetime(2024, 3, 25, tzinfo=UTC)


@pytest.mark.parametrize("written", [None, "", " ", "NaT", "N/A", float("nan"), 0])
def test_missing(written):
    assert parse_time(written) is None


@pytest.mark.parametrize("written", ["2h ago", "Mar 25", "21:10", "2024", "2024-13-45", 1e300, True, [], "9" * 5000])
def test_nothing_is_filled_in_from_today(written):
    with pytest.raises(ValueError):
        parse_time(written)


@given(st.datetimes(datetime(1980, 1, 1), datetime(2060, 1, 1)))
def test_round_trips(time):
    time = time.replace(microsecond=0, tzinfo=UTC)
    assert parse_time(f"{time:%d/%m/%Y %H:%M:%S}", "dmy") == parse_time(f"{time:%m/%d/%Y %H:%M:%S}", "mdy") == time
    assert parse_time(time.timestamp()) == parse_time(time.isoformat()) == time


def days(tmp_path, *dates, **options):
    (path := tmp_path / "posts.csv").write_text("date,text\n" + "".join(f"{date},hi\n" for date in dates))
    return [post.created_at and f"{post.created_at:%m-%d}" for post in read_posts(path, **options)]


def test_any_date_in_the_file_settles_the_order(tmp_path):
    assert days(tmp_path, *["01/02/2024"] * 9000, "25/02/2024")[0] == "02-01"
    assert days(tmp_path, "02/25/2024", "01/02/2024") == ["02-25", "01-02"]


def test_an_ambiguous_date_is_never_guessed(tmp_path):
    with pytest.raises(NamedropError, match=r"line 3: the date '01/02/2024' .* --date-order"):
        days(tmp_path, "02/02/2024", "01/02/2024")
    assert days(tmp_path, "01/02/2024", date_order="dmy") == ["02-01"]


@pytest.mark.parametrize(
    "dates", [("25-3-2024", "1-2-2024"), ("21:10 25/03/2024", "21:10 01/02/2024"), ("Mon 25/03/24", "Thu 01/02/24")]
)
def test_an_earlier_date_of_any_spelling_settles_the_order_in_a_stream(dates):
    stream = io.BytesIO(("date,text\n" + "".join(f"{date},hi\n" for date in dates)).encode())
    assert [f"{post.created_at:%m-%d}" for post in read_posts(stream)] == ["03-25", "02-01"]


def test_a_post_outlives_its_date(tmp_path, caplog):
    (path := tmp_path / "posts.csv").write_text("date,text\n2h ago,hi\n3h ago,ho\n")
    assert [(post.created_at, post.meta["date"]) for post in read_posts(path)] == [(None, "2h ago"), (None, "3h ago")]
    assert caplog.text.count("is not a date") == 1


def test_date_and_time_columns(tmp_path):
    (path := tmp_path / "posts.csv").write_text("Date,Time,Hit Sentence\n25-Mar-2024,9:10 PM,hi\n")
    assert next(read_posts(path)).created_at == MOMENT
