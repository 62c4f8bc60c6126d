"""One web page that holds its own data, style and script."""

import base64
import hashlib
import html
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
from namedrop.reports.mentions import NOBODY, UNDATED, Mentions, Numbers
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
    """JSON that cannot end its script element."""
    return to_json(value).replace(b"<", rb"\u003c")


def _within(budget: int, values: Iterable[Any]) -> list[Any]:
    kept = []
    for value in values:
        if (budget := budget - len(_embedded(value)) - 1) < 0:
            break
        kept.append(value)
    return kept


class _Report:
    """The page knows a name by its place in the list that it gets, which is in order of claim to room."""

    def __init__(self, source: Mentions, zone: tzinfo, unit: str | None) -> None:
        self._source, self._zone = source, zone
        # The user's columns filter the comparison only, so the table has one row for each name.
        self._counts = count(replace(source, columns=UserColumns(), segments=np.zeros_like(source.segments)), zone)
        self._times = on_local_clocks(source.times, zone)
        self._timeline = timeline(self._times, unit)
        self._totals = self._timeline.tally(np.flatnonzero(~source.reposts))
        tiers = np.array([name.tier for name in source.names], np.int64)
        named = first_in_post(source) & ~source.reposts[source.post] & (tiers[source.name] < 2)
        self._posts, self._names = source.post[named], source.name[named]
        self._pairs = together(self._posts, self._names)
        self._mentions_of = _Index(source)
        self._near_misses_of = _Index(source.near_misses) if source.near_misses else None
        self._place = np.full(len(tiers), -1)

    def data(self) -> dict[str, Any]:
        source, counts, line = self._source, self._counts, self._timeline
        all_rises = rising(self._names, line.place[self._posts], self._totals, line.recent)
        rises = all_rises[:_MOST_RISING]
        pairs = [pair for pair in np.stack([each[:_MOST_LISTED] for each in self._pairs], 1).tolist() if pair[2] > 1]
        rows = _by_claim(counts, [rise.name for rise in rises] + [name for pair in pairs for name in pair[:2]])
        names = _within(_NAME_BYTES, map(_listed, rows.tolist(), counts.rows(rows)))
        listed = counts.name[rows[: len(names)]]
        self._place[listed] = np.arange(len(listed))
        ours, charted = ~source.reposts, self._times[line.place >= 0]
        types: dict[str, int] = {}
        for name in counts.name.tolist():
            types[source.names[name].type] = types.get(source.names[name].type, 0) + 1
        return {
            "format": FORMAT_VERSION,
            "zone": str(self._zone),
            "unit": line.unit,
            "periods": period_labels(line.periods, line.unit),
            "days": period_labels(periods_of(np.sort(charted)[[0, -1]] if len(charted) else charted, "day"), "day"),
            "recent": line.recent,
            "unsure": UNSURE,
            "patternTypes": PATTERN_TYPES,
            "totals": {
                "posts": int(ours.sum()),
                "reposts": int(source.reposts.sum()),
                "authors": len(np.unique(source.authors[ours & (source.authors != NOBODY)])),
                "naming": len(np.unique(self._posts)),
                "names": len(counts.name),
                "rising": len(all_rises),
                "undated": int((ours & (source.times == UNDATED)).sum()),
                "offChart": int((ours & (source.times != UNDATED) & (line.place < 0)).sum()),
                "repeated": source.repeated,
                "deleted": source.deleted,
            },
            "posts": self._totals,
            "naming": line.tally(np.unique(self._posts)),
            "types": [[clipped(kind), size] for kind, size in list(types.items())[:_MOST_TYPES]],
            "rising": [[self._place[rise.name], *rise[1:]] for rise in rises],
            "together": [[self._place[one], self._place[other], posts] for one, other, posts in pairs],
            "csvHeader": delimited_rows([counts.header]).decode(),
            "columns": counts.header,
            "compare": self._comparison(),
            "names": names,
            "details": _within(_DETAIL_BYTES, map(self._detail, listed[:_MOST_DETAILS].tolist(), self._companions())),
        }

    def _companions(self) -> list[list[list[int]]]:
        """For each name that may get details, the listed names that share the most posts with it."""
        low, high, posts = self._place[self._pairs[0]], self._place[self._pairs[1]], self._pairs[2]
        both_ways = np.stack([low, high, posts, high, low, posts], 1)[(low >= 0) & (high >= 0)].reshape(-1, 3)
        companions: list[list[list[int]]] = [[] for _ in range(_MOST_DETAILS)]
        near = both_ways[both_ways[:, 0] < _MOST_DETAILS]
        for place, *other in near[places_in_group(near[:, 0]) < _MOST_LISTED].tolist():
            companions[place].append(other)
        return companions

    def _detail(self, name: int, companions: list[list[int]]) -> dict[str, Any]:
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
        source, line = self._source, self._timeline
        listed = (name for name in self._counts.name.tolist() if self._place[name] >= 0 and source.names[name].tier < 2)

        def compared(name: int) -> list[Any]:
            posts = np.unique(source.post[self._mentions_of[name]])
            return [self._place[name], posts_by_segment(source, line, posts[~source.reposts[posts]])]

        return {
            "columns": [clipped(name, 60) for name in source.columns.by],
            "segments": [[clipped(value, 60) for value in values] for values in source.columns.segments] or [[]],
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


def _by_claim(counts: Counts, featured: list[int]) -> Numbers:
    """Rows in the order in which they get room. Types take turns, and a catalog's kinds get more of them."""
    names = [counts.source.names[name] for name in counts.name.tolist()]
    numbers: dict[str, int] = {}
    types = np.array([numbers.setdefault(name.type, len(numbers)) for name in names], np.int64)
    claim = places_in_group(types) * np.array([(1, 5, 100)[name.tier] for name in names], np.int64)
    claim[np.isin(counts.name, featured)] = -1
    return np.argsort(claim, kind="stable")[:_MOST_NAMES]


def _listed(rank: int, cells: list[Any]) -> list[Any]:
    """The download's line is made here, by the code that `count` uses."""
    line = delimited_rows([[clipped(cell, 2_000) if isinstance(cell, str) else cell for cell in cells]]).decode()
    return [*(clipped(cell) if isinstance(cell, str) else cell for cell in cells), rank, line]
