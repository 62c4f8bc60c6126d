"""One web page that holds its own data, style and script."""

import base64
import hashlib
import html
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import tzinfo
from importlib.resources import files
from itertools import islice
from string import Template
from typing import Any

import numpy as np

from namedrop.reports.comparison import posts_by_segment
from namedrop.reports.corrections import Corrections
from namedrop.reports.counts import Counts, count, first_in_post, places_in_group
from namedrop.reports.evidence import UNSURE, clipped, evidence, rejected_examples
from namedrop.reports.mentions import ENTRY_TIER, NOBODY, OPEN_TIER, PATTERN_TIER, UNDATED, Mentions, Numbers
from namedrop.reports.periods import on_local_clocks, period_labels, periods_of
from namedrop.reports.trends import rising, timeline, together
from namedrop.reports.user_columns import UserColumns
from namedrop.results.delimited import delimited_rows
from namedrop.results.json_lines import to_json
from namedrop.text.span import PATTERN_TYPES

FORMAT_VERSION = 2

# With the page around them, these keep a report under 10 MB whatever the results hold.
_NAME_BYTES, _DETAIL_BYTES, _COMPARED_BYTES = 3_500_000, 4_500_000, 700_000
_MOST_COMPARED = 300
_MOST_NAMES = 20_000
_MOST_DETAILS = 3_000
_MOST_TYPES = 100
_MOST_LISTED = 8
_MOST_RISING = 100
_LABEL_LENGTH, _CSV_CELL_LENGTH = 60, 2_000

_TURN_INTERVALS = {ENTRY_TIER: 1, OPEN_TIER: 5, PATTERN_TIER: 100}
"""When space is short, a type gets one more row in every so many turns."""

_SCRIPTS = ("draw.js", "data.js", "overview.js", "search.js", "detail.js", "table.js", "compare.js", "report.js")


def report_page(
    source: Mentions, zone: tzinfo, *, title: str, unit: str | None = None, review: Corrections | None = None
) -> tuple[bytes, int]:
    """Return the page, and the number of names that it counts."""
    data = _Report(source, zone, unit).data()
    data["review"] = review and review.summary()
    page = files(__package__) / "page"
    style = (page / "report.css").read_text("utf-8")
    script = "\n".join((page / name).read_text("utf-8") for name in _SCRIPTS)
    filled = Template((page / "report.html").read_text("utf-8")).substitute(
        title=html.escape(clipped(title)),
        style=style,
        script=script,
        policy=f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}",
        data=_embedded(data).decode(),
    )
    return filled.encode(errors="replace"), data["totals"]["names"]


def _digest(code: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"


def _embedded(value: Any) -> bytes:
    """Return JSON that cannot end the script element that holds it."""
    return to_json(value).replace(b"<", rb"\u003c")


def _within(budget: int, values: Iterable[Any]) -> list[Any]:
    """Return the first values, as many as fit in `budget` bytes of JSON."""
    kept = []
    for value in values:
        if (budget := budget - len(_embedded(value)) - 1) < 0:
            break
        kept.append(value)
    return kept


class _Report:
    """Builds the page's data. The page refers to a name by its index in a list that is in order of priority."""

    def __init__(self, source: Mentions, zone: tzinfo, unit: str | None) -> None:
        self._source, self._zone = source, zone
        # The user's columns filter the comparison only, so the table has one row for each name.
        self._counts = count(replace(source, columns=UserColumns(), segments=np.zeros_like(source.segments)), zone)
        self._times = on_local_clocks(source.times, zone)
        self._timeline = timeline(self._times, unit)
        self._totals = self._timeline.tally(np.flatnonzero(~source.reposts))
        tiers = np.array([name.tier for name in source.names], np.int64)
        named = first_in_post(source) & ~source.reposts[source.post] & (tiers[source.name] != PATTERN_TIER)
        self._posts, self._names = source.post[named], source.name[named]
        self._pairs = together(self._posts, self._names)
        self._mentions_of = _Index(source)
        self._near_misses_of = _Index(source.near_misses) if source.near_misses else None
        self._place = np.full(len(tiers), -1)

    def data(self) -> dict[str, Any]:
        """Return everything that the page's scripts read."""
        source, counts, line = self._source, self._counts, self._timeline
        all_rises = rising(self._names, line.place[self._posts], self._totals, line.recent)
        rises = all_rises[:_MOST_RISING]
        top_pairs = np.stack([column[:_MOST_LISTED] for column in self._pairs], 1).tolist()
        pairs = [(one, other, posts) for one, other, posts in top_pairs if posts > 1]
        featured = [rise.name for rise in rises] + [name for one, other, _ in pairs for name in (one, other)]
        rows = _by_priority(counts, featured)
        names = _within(_NAME_BYTES, map(_listed, rows.tolist(), counts.rows(rows)))
        listed = counts.name[rows[: len(names)]]
        self._place[listed] = np.arange(len(listed))
        charted = self._times[line.place >= 0]
        types = Counter(source.names[name].type for name in counts.name.tolist())
        return {
            "format": FORMAT_VERSION,
            "zone": str(self._zone),
            "unit": line.unit,
            "periods": period_labels(line.periods, line.unit),
            "days": period_labels(periods_of(np.sort(charted)[[0, -1]] if len(charted) else charted, "day"), "day"),
            "recent": line.recent,
            "unsure": UNSURE,
            "patternTypes": PATTERN_TYPES,
            "totals": self._summary(len(all_rises)),
            "posts": self._totals,
            "naming": line.tally(np.unique(self._posts)),
            "types": [[clipped(kind), size] for kind, size in list(types.items())[:_MOST_TYPES]],
            "rising": [[self._place[rise.name], rise.before, rise.recent, rise.factor] for rise in rises],
            "together": [[self._place[one], self._place[other], posts] for one, other, posts in pairs],
            "csvHeader": delimited_rows([counts.header]).decode(),
            "columns": counts.header,
            "compare": self._comparison(),
            "names": names,
            "details": _within(_DETAIL_BYTES, map(self._detail, listed[:_MOST_DETAILS].tolist(), self._companions())),
        }

    def _summary(self, rises: int) -> dict[str, int]:
        source, counts, line = self._source, self._counts, self._timeline
        is_original = ~source.reposts
        return {
            "posts": int(is_original.sum()),
            "reposts": int(source.reposts.sum()),
            "authors": len(np.unique(source.authors[is_original & (source.authors != NOBODY)])),
            "naming": len(np.unique(self._posts)),
            "names": len(counts.name),
            "rising": rises,
            "undated": int((is_original & (source.times == UNDATED)).sum()),
            "offChart": int((is_original & (source.times != UNDATED) & (line.place < 0)).sum()),
            "repeated": source.repeated,
            "deleted": source.deleted,
        }

    def _companions(self) -> list[list[list[int]]]:
        """Return, for each name that may get details, the listed names that share the most posts with it."""
        low, high, posts = self._place[self._pairs.one], self._place[self._pairs.other], self._pairs.posts
        both_ways = np.stack([low, high, posts, high, low, posts], 1)[(low >= 0) & (high >= 0)].reshape(-1, 3)
        companions: list[list[list[int]]] = [[] for _ in range(_MOST_DETAILS)]
        owners = both_ways[:, 0]
        has_details = owners < _MOST_DETAILS
        is_top = places_in_group(owners[has_details]) < _MOST_LISTED
        for place, *other in both_ways[has_details][is_top].tolist():
            companions[place].append(other)
        return companions

    def _detail(self, name: int, companions: list[list[int]]) -> dict[str, Any]:
        """Return one name's evidence, its posts over time and its near misses."""
        source = self._source
        mentions = self._mentions_of[name]
        own = mentions[~source.reposts[source.post[mentions]]]
        series = self._timeline.tally(np.unique(source.post[own]))
        busy = np.flatnonzero(series)
        first = int(busy[0]) if len(busy) else 0
        return evidence(source, own if len(own) else mentions, self._times) | {
            "from": first,
            "series": np.trim_zeros(series).tolist(),
            "with": companions,
            "rejected": self._rejected(name),
        }

    def _rejected(self, name: int) -> list[dict[str, Any]]:
        missed, index = self._source.near_misses, self._near_misses_of
        if missed is None or index is None:
            return []
        return rejected_examples(missed, index[name][~missed.reposts[missed.post[index[name]]]], self._times)

    def _comparison(self) -> dict[str, Any]:
        """Return the posts of the leading names in each segment and period."""
        source, line = self._source, self._timeline
        on_page = (name for name in self._counts.name.tolist() if self._place[name] >= 0)
        listed = (name for name in on_page if source.names[name].tier != PATTERN_TIER)

        def compared(name: int) -> list[Any]:
            posts = np.unique(source.post[self._mentions_of[name]])
            return [self._place[name], posts_by_segment(source, line, posts[~source.reposts[posts]])]

        return {
            "columns": [clipped(name, _LABEL_LENGTH) for name in source.columns.by],
            "segments": [[clipped(value, _LABEL_LENGTH) for value in values] for values in source.columns.segments]
            or [[]],
            "posts": posts_by_segment(source, line, np.flatnonzero(~source.reposts)),
            "names": _within(_COMPARED_BYTES, map(compared, islice(listed, _MOST_COMPARED))),
        }


class _Index:
    """Finds the spans of a name."""

    def __init__(self, spans: Mentions) -> None:
        self._by_name = np.argsort(spans.name, kind="stable")
        self._starts = np.concatenate([[0], np.bincount(spans.name, minlength=len(spans.names)).cumsum()])

    def __getitem__(self, name: int) -> Numbers:
        return self._by_name[self._starts[name] : self._starts[name + 1]]


def _by_priority(counts: Counts, featured: list[int]) -> Numbers:
    """Return the rows in the order in which they get space on the page.

    The `featured` names come first. Then the types take turns, and a catalog's kinds get more turns.
    """
    names = [counts.source.names[name] for name in counts.name.tolist()]
    numbers: dict[str, int] = {}
    types = np.array([numbers.setdefault(name.type, len(numbers)) for name in names], np.int64)
    turn = places_in_group(types) * np.array([_TURN_INTERVALS[name.tier] for name in names], np.int64)
    turn[np.isin(counts.name, featured)] = -1
    return np.argsort(turn, kind="stable")[:_MOST_NAMES]


def _listed(rank: int, cells: list[Any]) -> list[Any]:
    """Return a row's cells, its rank and its line in the CSV download, which the code of `count` formats."""
    line = delimited_rows(
        [[clipped(cell, _CSV_CELL_LENGTH) if isinstance(cell, str) else cell for cell in cells]]
    ).decode()
    return [*(clipped(cell) if isinstance(cell, str) else cell for cell in cells), rank, line]
